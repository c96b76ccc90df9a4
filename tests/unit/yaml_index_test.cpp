#include "read/yaml_index.hpp"

#include <gtest/gtest.h>

#include <random>

#include "read/equality.hpp"
#include "read/yaml.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

std::optional<std::vector<YamlMember>> index_of(const Source& source) {
  return index_yaml_mapping(source, Dialect::yaml);
}

TEST(YamlIndex, FindsEachMemberAndItsLine) {
  const auto source = make_source(
      "hosts.yaml", "# Ours.\r\n---\r\na:\r\n  motd: |\r\n    * it's\r\n# b\r\n'b': {c: [\"]\"]}\r\nc:");
  const auto members = index_of(*source).value();
  ASSERT_EQ(members.size(), 3U);
  EXPECT_EQ(members[1].key, "b");
  EXPECT_EQ(members[1].part.line, 7U);
  EXPECT_EQ(source->text.substr(members[2].part.offset, members[2].part.size), "c:");
}

TEST(YamlIndex, LeavesToTheParserWhatReachesAcrossMembers) {
  for (const char* text : {"a: \"x\nb: y\"\n", "a: {x: 1,\nb: 2}\n", "a: &a {}\nb: *a\n",
                           "a: 1\n<<: {b: 1}\n", "a: 1\n---\nb: 1\n", "a: 1\rb: 2\n", "a:\n- b: 1\n",
                           "  a: 1\n", "a: !delete\n", "a: 1\n? b\n: 2\n", "a: it's, x\nk, \"b: 'c\"\nb: d'"})
    EXPECT_FALSE(index_of(*make_source("hosts.yaml", text))) << text;
}

TEST(YamlIndex, AgreesWithTheParserOnRandomText) {
  const std::vector<std::string> pieces{"\nk", "\nk", "\n  k",  "\n    k", "\n  - ", "\n  ", "x",  " ",
                                        "'",   "''",  "\"",     "\\",      "[",      "]",    "{",  "}",
                                        ", ",  ": ",  ":",      " #",      "#",      "|",    "- ", "? ",
                                        "&a ", "*a",  "!!str ", "'q'",     "\"q\"",  "[a]",  "\t"};
  std::mt19937 chance(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a test repeats itself
  std::size_t agreed = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text = "k: ";
    for (std::size_t at = 0, count = chance() % 12; at < count; ++at) {
      text += pieces[chance() % pieces.size()];
      if (text.ends_with('k')) text += std::to_string(at) + ": ";
    }
    const auto source = make_source("hosts.yaml", text);
    const auto members = index_of(*source);
    Arena arena;
    const Node* whole = nullptr;
    try {
      if (members) whole = parse_yaml(arena, *source, {});
    } catch (const Failure&) {
      const auto parse_each = [&] {
        for (const YamlMember& member : *members) parse_yaml(arena, *source, {}, member.part);
      };
      EXPECT_THROW(parse_each(), Failure) << text;
    }
    if (whole == nullptr) continue;
    ASSERT_EQ(whole->size, members->size()) << text;
    for (std::size_t at = 0; at < whole->size; ++at) {
      const Node& alone = *parse_yaml(arena, *source, {}, (*members)[at].part);
      EXPECT_EQ(whole->entries()[at].key->text(), (*members)[at].key) << text;
      EXPECT_EQ(alone.child(0)->origin, whole->child(at)->origin) << text;
      EXPECT_TRUE(equivalent(*alone.child(0), *whole->child(at))) << text;
    }
    ++agreed;
  }
  EXPECT_GT(agreed, 2000U);
}

}  // namespace
}  // namespace lamina
