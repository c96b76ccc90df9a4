#include "value/key_pattern.hpp"

#include <gtest/gtest.h>

#include "read/parse.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

bool pattern_fits(std::string_view pattern, std::string_view path) {
  return KeyPattern(pattern).matches(parse_key_path(path));
}

TEST(KeyPattern, AStarStaysInsideOneKey) {
  EXPECT_TRUE(pattern_fits("db.*_pin*", "db.door_pin"));
  EXPECT_FALSE(pattern_fits("db.*", "db.a.b"));
  EXPECT_FALSE(pattern_fits("db.*", "db[0]"));
  EXPECT_FALSE(pattern_fits("ab*ba", "aba"));
  EXPECT_TRUE(pattern_fits("l[*].a", "l[7].a"));
}

TEST(KeyPattern, TwoStarsTakeAnyNumberOfSteps) {
  EXPECT_TRUE(pattern_fits("**.pin", "pin"));
  EXPECT_TRUE(pattern_fits("**.pin", "a[1].b.pin"));
  EXPECT_FALSE(pattern_fits("**.pin", "pin.a"));
}

TEST(KeyPattern, AQuotedStarIsLiteral) {
  EXPECT_FALSE(KeyPattern(R"(a."*")").has_wildcard());
  EXPECT_FALSE(pattern_fits(R"(a."*")", "a.b"));
  EXPECT_TRUE(pattern_fits(R"(a."*")", "a.*"));
  EXPECT_THROW(KeyPattern("a[*"), Failure);
}

TEST(KeyPattern, FindsEachValueOnce) {
  Source source;
  source.text = "{a: {a: 1, b: [{a: 2}]}, c: 3}";
  Arena arena;
  std::string found;
  KeyPattern("**.**.a").find_all(*parse(arena, source, {}),
                                 [&](const KeyPath& path, const Node&) { found += to_string(path) + ' '; });
  EXPECT_EQ(found, "a a.a a.b[0].a ");
}

}  // namespace
}  // namespace lamina
