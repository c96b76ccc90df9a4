#include "read/scalar.hpp"

#include <gtest/gtest.h>

#include <map>
#include <string>

namespace lamina {
namespace {

/// The value as JSON has it, but `text` for any string.
std::string reading(std::string_view text, Dialect dialect) {
  const Node node{.kind = classify_plain(text, dialect),
                  .style = Style::plain,
                  .dialect = dialect,
                  .size = static_cast<std::uint32_t>(text.size()),
                  .data = text.data()};
  if (node.is_number()) return json_number(node).value_or("not finite");
  if (node.kind == Kind::boolean) return is_true(node) ? "true" : "false";
  return node.is_null() ? "null" : "text";
}

TEST(Scalars, AnsibleReadsAsPyYaml) {
  const std::map<std::string, std::string> expected = {
      {"yes", "true"},   {"Off", "false"},  {"y", "text"},        {"yEs", "text"},   {"0644", "420"},
      {"-0_10", "-8"},   {"0o644", "text"}, {"089", "text"},      {"0x1F", "31"},    {"22:22", "1342"},
      {"80:80", "text"}, {"1e3", "text"},   {"1.0e+3", "1.0e+3"}, {"1:30.5", "90.5"}};
  for (const auto& [text, value] : expected) EXPECT_EQ(reading(text, Dialect::ansible), value) << text;
  EXPECT_TRUE(is_timestamp("2024-01-02", Dialect::ansible));
}

TEST(Scalars, HelmReadsAsGoYaml) {
  const std::map<std::string, std::string> expected = {{"y", "true"},
                                                       {"N", "false"},
                                                       {"on", "true"},
                                                       {"t", "text"},
                                                       {"yEs", "text"},
                                                       {"0755", "493"},
                                                       {"0o755", "493"},
                                                       {"0X1f", "31"},
                                                       {"-0b11", "-3"},
                                                       {"089", "89"},
                                                       {"1_000", "1000"},
                                                       {"12:30", "text"},
                                                       {"1e3", "1e3"},
                                                       {"-.5", "-0.5"},
                                                       {"._5", "text"},
                                                       {"123e456", "text"},
                                                       {"1.2.3", "text"},
                                                       {"0x", "text"},
                                                       {"0x1ffffffffffffffff", "text"},
                                                       {"2024-01-02", "text"},
                                                       {".inf", "not finite"},
                                                       {"-_", "text"}};
  for (const auto& [text, value] : expected) EXPECT_EQ(reading(text, Dialect::helm), value) << text;
  EXPECT_FALSE(is_timestamp("2024-01-02", Dialect::helm));
}

}  // namespace
}  // namespace lamina
