#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "lamina/lamina.hpp"

namespace {

using lamina::Value;

/// Each test runs in an empty folder of its own.
class Api : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = testing::TempDir() + "lamina-api-XXXXXX";
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    std::filesystem::current_path(folder_);
  }

  void TearDown() override {
    std::filesystem::current_path(before_);
    std::filesystem::remove_all(folder_);
  }

  static void write(const std::string& name, const std::string& text) { std::ofstream(name) << text; }

  static void write_project() {
    write("lamina.yaml", "hosts: hosts.yaml\nlayers: [common.yaml, '${fact:role}.yaml']");
    write("hosts.yaml", "web1: {role: web}\nweb2: {role: web}\ndb1: {role: db}");
    write("common.yaml", "port: 80\npassword: hunter2");
    write("web.yaml", "port: 80");
    write("db.yaml", "port: 5432");
  }

  template <typename Work>
  static lamina::Error error_of(const Work& work) {
    try {
      work();
    } catch (const lamina::Error& error) {
      return error;
    }
    throw std::logic_error("no error was thrown");
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::string folder_;
};

TEST_F(Api, ValuesHaveTypesSpellingsAndOrigins) {
  write("a.yaml", "db:\n  port: 1\n  hosts: [a, b]\n  ratio: 1.10\n  tls: yes");
  write("b.yaml", "db:\n  port: 0x10");
  const Value db =
      lamina::load({"a.yaml", "b.yaml"}, {.dialect = lamina::Dialect::salt, .set = {"db.user=me"}}).at("db");
  EXPECT_EQ(db.type(), Value::Type::mapping);
  EXPECT_EQ(db.at("port").as_int(), 16);
  EXPECT_EQ(db.at("port").text(), "0x10");
  EXPECT_EQ(db.at("port").origin().file, "b.yaml");
  EXPECT_EQ(db.at("port").origin().line, 2U);
  EXPECT_EQ(db.at("ratio").as_double(), 1.1);
  EXPECT_TRUE(db.at("tls").as_bool());
  EXPECT_EQ(db.at("hosts").items().at(1).as_string(), "b");
  EXPECT_EQ(db.entries().back().first, "user");
  EXPECT_FALSE(db.find("hosts[2]"));
  EXPECT_EQ(db.to_yaml(), "port: 0x10\nhosts:\n  - a\n  - b\nratio: 1.10\ntls: yes\nuser: me\n");
  EXPECT_EQ(Value().to_json(), "null\n");
}

TEST_F(Api, MisusedValuesThrowWithoutShowingThemselves) {
  write("a.yaml", "pin: !secret 99999999999999999999\nport: .inf");
  const Value config = lamina::load({"a.yaml"});
  EXPECT_STREQ(error_of([&] { return config.at("pin").as_string(); }).what(),
               "error: expected a string, saw a number\n  --> a.yaml:1:1");
  EXPECT_EQ(error_of([&] { return config.at("pin").as_int(); }).problems().front().title,
            "this integer does not fit in 64 bits");
  EXPECT_EQ(error_of([&] { return config.at("prot"); }).problems().front().hint, "did you mean `port`?");
  EXPECT_EQ(error_of([&] { return config.to_json(); }).location().line, 2U);
  EXPECT_THROW((void)config.find("a["), lamina::Error);
}

TEST_F(Api, ErrorsHavePlacesAndHideSecrets) {
  write("a.yaml", "a: 1\nb: {password: hunter2, c: !ref nothing}");
  const lamina::Error error = error_of([] { return lamina::load({"a.yaml"}); });
  EXPECT_EQ(error.location().file, "a.yaml");
  EXPECT_EQ(error.location().line, 2U);
  EXPECT_EQ(error.location().column, 24U);
  EXPECT_NE(std::string(error.what()).find("password: <hidden>"), std::string::npos) << error.what();
  EXPECT_EQ(error_of([] { return lamina::load({"b.yaml"}); }).problems().front().cause,
            std::errc::no_such_file_or_directory);
  EXPECT_THROW(lamina::load({}), lamina::Error);
}

TEST_F(Api, SettingsPassOnTheirWarnings) {
  write("settings.yml", "config: {a: 1}\nlookup: {os: {Debian: {a: 2}}}");
  write("pillar.sls", "foo:\n  confg: {a: 3}");
  std::vector<lamina::Problem> warnings;
  const lamina::Options options{.facts = {"os=Debian"},
                                .on_warning = [&](const auto& warning) { warnings.push_back(warning); }};
  EXPECT_EQ(lamina::load_settings("foo", ".", {"pillar.sls"}, options).at("a").as_int(), 2);
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_EQ(warnings.front().location.line, 2U);
}

TEST_F(Api, ProjectsReportAsData) {
  write_project();
  const lamina::Project project(".");
  EXPECT_EQ(project.hosts({"role=web"}), (std::vector<std::string>{"web1", "web2"}));
  EXPECT_EQ(project.render("db1").at("password").as_string(), "hunter2");
  EXPECT_EQ(project.render_all().at("db1.port").origin().file, "db.yaml");
  EXPECT_EQ(project.explain("port", "db1").at("history[1].file").as_string(), "db.yaml");
  EXPECT_EQ(project.query("password").at("[0].value").as_string(), "<hidden>");
  EXPECT_EQ(project.hosts({}, {"db.yaml"}), std::vector<std::string>{"db1"});
  EXPECT_EQ(project.compare("web1", "db1").at("differences[0].right.file").as_string(), "db.yaml");
  EXPECT_EQ(project.lint().at("[0].rule").as_string(), "no-effect");

  std::filesystem::create_directory("old");
  for (const char* name : {"lamina.yaml", "hosts.yaml", "common.yaml", "web.yaml"})
    std::filesystem::copy(name, "old");
  EXPECT_EQ(project.diff("old").at("changes[0].new").as_int(), 5432);
}

TEST_F(Api, HostsAreInferredWithoutAnInventory) {
  write("lamina.yaml", "layers: ['${fact:id}.yaml']");
  write("web1.yaml", "port: 80");
  const lamina::Project project(".", {.common = {.on_warning = [](const auto& /*notice*/) {}}});
  EXPECT_EQ(project.hosts(), std::vector<std::string>{"web1"});
}

TEST_F(Api, AFailingHostStopsNoOther) {
  write_project();
  const lamina::Project project(".");
  EXPECT_EQ(project.render_all().entries().size(), 3U);
  write("web.yaml", "port: [");
  const lamina::Error error = error_of([&] { return project.render_all(); });
  EXPECT_EQ(error.problems().front().hosts, (std::vector<std::string>{"web1", "web2"}));
  EXPECT_EQ(error.partial().value_or(Value()).to_yaml(), "db1:\n  port: 5432\n  password: hunter2\n");
}

}  // namespace
