#include <gtest/gtest.h>

#include "lamina/lamina.hpp"

namespace {

lamina::Project project_with_port(const std::string& port) {
  lamina::ProjectOptions options{.files = {"app.yaml"}};
  options.common.overlay = {{"app.yaml", "size: 1\nport: " + port},
                            {"schema.yaml", "properties: {port: {type: integer}}"}};
  return lamina::Project("", options);
}

TEST(Check, GivesViolationsAsData) {
  EXPECT_TRUE(project_with_port("80").check("schema.yaml").items().empty());
  const lamina::Value violations = project_with_port("eighty").check("schema.yaml");
  EXPECT_EQ(violations.at("[0].keyword").as_string(), "type");
  EXPECT_EQ(violations.at("[0].line").as_int(), 2);
}

TEST(Check, NeedsASchema) { EXPECT_THROW(static_cast<void>(project_with_port("80").check()), lamina::Error); }

TEST(Check, InfersASchema) {
  EXPECT_EQ(project_with_port("80").schema().at("properties.port.type").as_string(), "integer");
}

}  // namespace
