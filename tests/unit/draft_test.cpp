#include <array>

#include "trees.hpp"
#include "value/build.hpp"

namespace lamina {
namespace {

using Drafts = TreeTest;

TEST_F(Drafts, ACopyLeavesTheOriginalAloneAndSharesItsValues) {
  const Node* original = yaml("{a: 1, b: [2]}");
  Draft draft(arena, *original);
  draft.set(make_key(arena, "a"), yaml("3"));
  draft.set(make_key(arena, "c"), yaml("4"));
  EXPECT_EQ(shown(draft.seal()), "{a: 3, b: [2], c: 4}");
  EXPECT_EQ(shown(original), "{a: 1, b: [2]}");
  EXPECT_EQ(draft.node()->find("b"), original->find("b"));
}

TEST_F(Drafts, OnlyAnUnsealedOneIsChangedInPlace) {
  Draft draft(arena, Kind::list);
  EXPECT_EQ(Draft(arena, *draft.node()).node(), draft.node());
  const Node* sealed = draft.seal();
  EXPECT_NE(Draft(arena, *sealed).node(), sealed);
}

TEST_F(Drafts, AListGrowsAtBothEndsAndDropsErasedItems) {
  Draft draft(arena, *yaml("[3, 0, 4]"));
  draft.items()[1] = nullptr;
  draft.push_front(yaml("[1, 2]")->items());
  draft.push_back(yaml("5"));
  EXPECT_EQ(shown(draft.seal()), "[1, 2, 3, 4, 5]");
}

TEST_F(Drafts, PrependingTakesLinearMemory) {
  constexpr std::size_t count = 10'000;
  const std::array item{yaml("x")};
  Draft draft(arena, Kind::list);
  for (std::size_t at = 0; at < count; ++at) draft.push_front(item);
  EXPECT_EQ(draft.seal()->size, count);
  EXPECT_LT(arena.bytes(), 32 * count * sizeof(void*));
}

TEST_F(Drafts, KeysAreFoundAtEverySize) {
  Draft draft(arena, Kind::mapping);
  const Node* value = yaml("x");
  for (int size = 1; size <= 200; ++size) {
    draft.add(make_key(arena, std::to_string(size)), value);
    for (int key = 1; key <= size; ++key) ASSERT_EQ(draft.node()->find(std::to_string(key)), value) << size;
    ASSERT_EQ(draft.node()->find("0"), nullptr);
  }
  for (int key = 2; key <= 200; key += 2) draft.find(*make_key(arena, std::to_string(key)))->value = nullptr;
  const Node* sealed = draft.seal();
  EXPECT_EQ(sealed->size, 100U);
  for (int key = 1; key <= 200; ++key) EXPECT_EQ(sealed->find(std::to_string(key)) != nullptr, key % 2 == 1);
}

TEST_F(Drafts, SealingReachesInsideAndCounts) {
  Draft inner(arena, Kind::list);
  inner.push_back(yaml("abc"));
  Draft outer(arena, Kind::mapping);
  outer.add(make_key(arena, "k"), inner.node());
  const Extent extent = measure(*outer.node());
  const Node* sealed = seal(outer.node());
  EXPECT_FALSE(sealed->find("k")->has(draft));
  EXPECT_EQ(sealed->depth, 2);
  EXPECT_EQ(sealed->values, 3U);
  EXPECT_EQ(sealed->bytes, 4U);
  EXPECT_EQ(extent.values, sealed->values);
  EXPECT_EQ(extent.bytes, sealed->bytes);
}

}  // namespace
}  // namespace lamina
