#include <latch>
#include <stdexcept>

#include "merge/document_cache.hpp"
#include "model/prefix_cache.hpp"
#include "os/thread.hpp"
#include "trees.hpp"
#include "write/text_cache.hpp"

namespace lamina {
namespace {

class DocumentCaches : public testing::Test {
 protected:
  DocumentPtr get(const std::string& key, std::size_t bytes = 0) {
    return cache.get(key, [&] {
      ++loads;
      return DocumentCache::Outcome{.document = std::make_shared<Document>(), .bytes = bytes};
    });
  }

  DocumentCache cache;
  std::atomic<int> loads = 0;
};

TEST_F(DocumentCaches, ThreadsShareOneLoad) {
  DocumentPtr theirs;
  os::Thread other([&] { theirs = get("a"); });
  const DocumentPtr ours = get("a");
  other.join();
  EXPECT_EQ(ours, theirs);
  EXPECT_EQ(loads, 1);
  EXPECT_NE(get("b"), ours);
}

TEST_F(DocumentCaches, AFailedOutcomeIsRememberedButAnExceptionIsNot) {
  const auto broken = [] { return DocumentCache::Outcome{.failure = Failure({{.title = "broken"}})}; };
  EXPECT_THROW(cache.get("a", broken), Failure);
  EXPECT_THROW(get("a"), Failure);
  EXPECT_THROW(cache.get("b", []() -> DocumentCache::Outcome { throw std::bad_alloc(); }), std::bad_alloc);
  EXPECT_NE(get("b"), nullptr);
}

TEST_F(DocumentCaches, ThreadsThatWantEachOthersFilesDoNotWaitForEver) {
  std::latch both_are_loading(2);
  const auto include = [&](const std::string& own, const std::string& other) {
    return cache.get(own, [&] {
      both_are_loading.arrive_and_wait();
      return DocumentCache::Outcome{.document = get(other)};
    });
  };
  os::Thread other([&] { EXPECT_NE(include("b", "a"), nullptr); });
  EXPECT_NE(include("a", "b"), nullptr);
  other.join();
}

TEST_F(DocumentCaches, OnlyWhatIsNeitherHeldNorAskedForIsForgotten) {
  const DocumentPtr held = get("held");
  const std::weak_ptr<const Document> busy = get("busy");
  const std::weak_ptr<const Document> idle = get("idle");
  for (int at = 0; at < 1000; ++at) {
    get(std::to_string(at), limits::mebibyte);
    get("busy");
  }
  EXPECT_EQ(get("held"), held);
  EXPECT_FALSE(busy.expired());
  EXPECT_TRUE(idle.expired());
}

class PrefixCaches : public TreeTest {
 protected:
  Layer layer(Arena::Use use = Arena::Use::shared) { return {.operand = {yaml("k: 1", use), Rules::patch}}; }
  PrefixCache::Advice advise(const std::vector<Layer>& layers) { return cache.advise(layers); }

  PrefixCache cache;
  Layer common = layer();
  Layer site = layer();
  Tree fold{yaml("folded"), std::make_shared<Arena>()};
};

TEST_F(PrefixCaches, WhatTwoHostsShareIsKeptForTheThird) {
  EXPECT_EQ(advise({common, site, layer()}).worth_keeping, 0U);
  const PrefixCache::Advice second = advise({common, site, layer()});
  EXPECT_EQ(second.start.root, nullptr);
  ASSERT_EQ(second.worth_keeping, 2U);
  cache.keep(second.ticket, fold);
  const PrefixCache::Advice third = advise({common, site, layer()});
  EXPECT_EQ(third.start.root, fold.root);
  EXPECT_EQ(third.length, 2U);
}

TEST_F(PrefixCaches, OrderAndRulesArePartOfAPrefix) {
  advise({common, site});
  cache.keep(advise({common, site}).ticket, fold);
  EXPECT_EQ(advise({site, common}).length, 0U);
  site.operand.rules = Rules::appending_patch;
  EXPECT_EQ(advise({common, site}).length, 0U);
}

TEST_F(PrefixCaches, APrefixEndsAtALayerWhoseAddressMayBeUsedAgain) {
  const Layer own = layer(Arena::Use::once);
  advise({common, own, site});
  EXPECT_EQ(advise({common, own, site}).worth_keeping, 1U);
}

TEST_F(PrefixCaches, AFullOneKeepsNoMore) {
  const auto large = std::make_shared<Arena>();
  large->allocate(128 * limits::mebibyte);
  advise({common});
  cache.keep(advise({common}).ticket, {fold.root, large});
  for (int host = 0; host < 1000; ++host) ASSERT_EQ(advise({site}).worth_keeping, 0U);
}

class TextCaches : public TreeTest {
 protected:
  /// How many of ten documents had to write the node.
  int writes(const Node& node, std::size_t indent) {
    const std::string text = std::string(indent, ' ') + shown(&node);
    int count = 0;
    for (int document = 0; document < 10; ++document) {
      Buffer out;
      cache_.start_document();
      cache_.put(out, node, indent, [&] {
        ++count;
        out.put(text);
      });
      EXPECT_EQ(out.text(), text);
    }
    return count;
  }

 private:
  TextCache cache_;
};

TEST_F(TextCaches, SharedTextIsRememberedForEachIndent) {
  const Node& shared = *yaml("[1, 2]");
  EXPECT_EQ(writes(shared, 0), 3);
  EXPECT_EQ(writes(shared, 2), 2);
  EXPECT_EQ(writes(shared, 0), 0);
}

TEST_F(TextCaches, AHostsOwnTextIsNot) { EXPECT_EQ(writes(*yaml("[1, 2]", Arena::Use::once), 0), 10); }

TEST_F(TextCaches, AnAddressThatAnotherArenaUsesAgainIsNoHit) {
  Node node = *yaml("[1]");
  writes(node, 0);
  node = *yaml("[2]");
  EXPECT_EQ(writes(node, 0), 2);
}

}  // namespace
}  // namespace lamina
