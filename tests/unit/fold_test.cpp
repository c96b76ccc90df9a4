#include "merge/fold.hpp"

#include <map>

#include "trees.hpp"

namespace lamina {
namespace {

class Folds : public TreeTest {
 protected:
  std::string merged(const std::string& lower, const std::string& higher, Rules rules) {
    Fold fold(arena, yaml(lower));
    fold.add({yaml(higher), rules});
    return shown(fold.result());
  }
};

TEST_F(Folds, EachSetOfRules) {
  const std::map<Rules, std::string> expected = {
      {Rules::include, "{m: {a: 1, b: 2}, l: [1, 2], s: null}"},
      {Rules::anchor, "{m: {b: 2}, l: [2], s: null}"},
      {Rules::patch, "{m: {a: 1, b: 2}, l: [2]}"},
      {Rules::appending_patch, "{m: {a: 1, b: 2}, l: [1, 2]}"},
      {Rules::merging, "{m: {a: 1, b: 2}, l: [2], s: null}"},
      {Rules::merging_union, "{m: {a: 1, b: 2}, l: [1, 2], s: null}"},
      {Rules::replacing, "{m: {b: 2}, l: [2], s: null}"}};
  for (const auto& [rules, result] : expected) {
    EXPECT_EQ(merged("{m: {a: 1}, l: [1], s: 1}", "{m: {b: 2}, l: [2], s: null}", rules), result)
        << static_cast<int>(rules);
  }
}

TEST_F(Folds, WhatCouldBeAMistakeFails) {
  EXPECT_THROW(merged("k: [1]", "k: {a: 1}", Rules::include), Failure);
  EXPECT_THROW(merged("k: [1]", "k: [2]", Rules::wary_patch), Failure);
  EXPECT_EQ(merged("k: [1]", "k: {a: 1}", Rules::patch), "{k: {a: 1}}");
  EXPECT_EQ(merged("k: [1]", "k: !append [2]", Rules::wary_patch), "{k: [1, 2]}");
}

TEST_F(Folds, TagsSteerAPatch) {
  EXPECT_EQ(merged("k: [1]", "k: !prepend [2]", Rules::patch), "{k: [2, 1]}");
  EXPECT_EQ(merged("k: [1, 2, 1]", "k: [!omit 1, 3]", Rules::patch), "{k: [2, 3]}");
  EXPECT_EQ(merged("k: {a: 1}", "k: !retain {b: 2}", Rules::patch), "{k: {b: 2}}");
  EXPECT_EQ(merged("{k: 1, j: 2}", "k: !delete", Rules::patch), "{j: 2}");
  EXPECT_EQ(merged("k: [{id: 1}, {id: 2}]", "k: !merge:id [{id: 1, a: 1}, {id: 3}]", Rules::patch),
            "{k: [{id: 1, a: 1}, {id: 2}, {id: 3}]}");
}

TEST_F(Folds, AResultIsLeftAloneByLaterOperands) {
  Fold fold(arena);
  EXPECT_EQ(fold.result(), nullptr);
  const Node* first = yaml("{k: {a: 1}, same: [0]}");
  fold.add({first, Rules::base});
  fold.add({yaml("k: {b: 2}"), Rules::patch});
  const Node* early = fold.result();
  fold.add({yaml("k: {a: null, c: 3}"), Rules::patch});
  EXPECT_EQ(shown(fold.result()), "{k: {b: 2, c: 3}, same: [0]}");
  EXPECT_EQ(shown(early), "{k: {a: 1, b: 2}, same: [0]}");
  EXPECT_EQ(shown(first), "{k: {a: 1}, same: [0]}");
  EXPECT_EQ(fold.result()->find("same"), first->find("same"));
}

TEST_F(Folds, ManyOperandsTakeLinearWorkAndMemory) {
  constexpr std::size_t count = 500;
  Fold fold(arena);
  for (std::size_t at = 0; at < count; ++at)
    fold.add({yaml("k: {key" + std::to_string(at) + ": 1}\nl: !append [1]"), Rules::patch});
  EXPECT_EQ(fold.result()->values, 3 + 2 * count);
  EXPECT_LT(fold.work(), 20 * count);
  EXPECT_LT(arena.bytes(), 1000 * count);
}

TEST_F(Folds, AnObserverSeesEachMeeting) {
  struct Log final : MergeObserver {
    void met(Path path, const Node* /*lower*/, const Node& /*higher*/, Action action) override {
      std::string keys;
      for (const Node* key : path) keys += "/" + std::string(key->text());
      actions[keys] = action;
    }
    std::map<std::string, Action> actions;
  } log;
  Fold fold(arena, yaml("{m: {a: 1, b: 1}, l: [1], untouched: 1}"), {.observer = &log});
  fold.add({yaml("{m: {a: 2, b: null}, l: !append [2]}"), Rules::patch});
  const std::map<std::string, Action> expected = {{"", Action::merge},
                                                  {"/m", Action::merge},
                                                  {"/m/a", Action::set},
                                                  {"/m/b", Action::remove},
                                                  {"/l", Action::append}};
  EXPECT_EQ(log.actions, expected);
}

}  // namespace
}  // namespace lamina
