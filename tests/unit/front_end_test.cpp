// A toy front end, which gets every command from the interface alone.
#include <gtest/gtest.h>

#include <array>
#include <atomic>

#include "lamina/cancelled.hpp"
#include "model/front_end.hpp"
#include "model/layered.hpp"
#include "present/diagnostics.hpp"
#include "read/overlay.hpp"
#include "session/grammar.hpp"

namespace lamina {
namespace {

/// `toy.yaml` lies below a file for each host, in the folder that an option names.
class ToyProject final : public Layered {
 public:
  explicit ToyProject(const Opening& opening)
      : Layered({.rules = Rules::merging}),
        loader_(opening.loader),
        folder_(opening.options.text("boxes").value_or("boxes")) {}

  [[nodiscard]] std::unique_ptr<HostSource> own_hosts() const override {
    std::vector<std::string> names;
    for (const FolderEntry& entry : loader_.workspace().list(loader_.workspace().locate(folder_), {}))
      names.push_back(entry.name);
    return std::make_unique<HostNames>(std::move(names));
  }

 private:
  void choose(Chooser& chooser) const override {
    const auto add = [&](const std::string& name, const std::string& reason) {
      chooser.attempt(
          [&] { chooser.add_file(loader_.require(loader_.workspace().locate(name), {}, {}), reason); });
    };
    add("toy.yaml", "");
    add(join_path(folder_, chooser.host.name), "it is the box's own");
  }

  const Loader& loader_;
  std::string folder_;
};

constexpr auto toy_markers = std::to_array<std::string_view>({"toy.yaml"});
constexpr std::array toy_options{FrontEndOption{"boxes", "--boxes", "DIR"}};
constexpr FrontEnd toy{.name = "toy",
                       .markers = toy_markers,
                       .options = toy_options,
                       .open = [](const Opening& opening) -> std::unique_ptr<ProjectModel> {
                         return std::make_unique<ToyProject>(opening);
                       }};
constexpr std::array only_toy{&toy};

class Toy : public testing::Test, private Console {
 protected:
  Status run(std::string_view command, const std::vector<std::string>& operands = {},
             const std::vector<GivenOption>& options = {}) {
    Request request{.command = find_command(command), .is_cancelled = is_cancelled};
    request.output = usual_output(request.command);
    request.inputs.front_ends = only_toy;
    request.inputs.file_system = overlay(nullptr, files);
    request.inputs.directory = "/old";
    take_operands(operands, request);
    for (const auto& [key, value] : options) give_option(request, key, value);
    printed.clear();
    return Session(request, *this).run();
  }

  [[nodiscard]] testing::AssertionResult shows(std::string_view text) const {
    return printed.find(text) != std::string::npos ? testing::AssertionSuccess()
                                                   : testing::AssertionFailure() << printed;
  }

  FileTexts files{{"/old/toy.yaml", "port: 22\nmotd: hello\npassword: hunter2\n"},
                  {"/old/boxes/a", "port: 2222\nmotd: null\n"},
                  {"/old/boxes/b", "port: 22\n"}};
  CancelCheck is_cancelled;
  std::string printed;

 private:
  bool print(std::string_view text) override {
    printed += text;
    return true;
  }
  void show(std::span<const Diagnostic> diagnostics) override { printed += to_text(diagnostics); }
  void remark(std::string_view /*text*/) override {}
};

TEST_F(Toy, Renders) {
  EXPECT_EQ(run("render", {}, {{"host", "a"}}), Status::success);
  EXPECT_EQ(printed, "port: 2222\nmotd: null\npassword: hunter2\n");
}

TEST_F(Toy, Explains) {
  EXPECT_EQ(run("explain", {"port"}, {{"host", "a"}}), Status::success);
  EXPECT_TRUE(shows("toy.yaml:1"));
  EXPECT_TRUE(shows("boxes/a:1"));
  EXPECT_TRUE(shows("because it is the box's own"));
}

TEST_F(Toy, QueriesWithSecretsHidden) {
  EXPECT_EQ(run("query", {"port"}), Status::success);
  EXPECT_TRUE(shows("port has 2 values on 2 hosts"));
  EXPECT_EQ(run("query", {"password"}), Status::success);
  EXPECT_TRUE(shows("<hidden>"));
  EXPECT_FALSE(shows("hunter2"));
}

TEST_F(Toy, Diffs) {
  for (const auto& [path, text] : FileTexts(files)) files["/new" + path.substr(4)] = text;
  files["/new/boxes/a"] = "port: 2200\nmotd: null\n";
  EXPECT_EQ(run("diff", {"/old", "/new"}), Status::answer);
  EXPECT_TRUE(shows("port: 2222 -> 2200"));
  EXPECT_TRUE(shows("1 of 2 hosts"));
}

TEST_F(Toy, Lints) {
  EXPECT_EQ(run("lint"), Status::answer);
  EXPECT_TRUE(shows("boxes/b:1:1: no-effect"));
  EXPECT_FALSE(shows("boxes/a:"));
}

TEST_F(Toy, TakesItsOptionFromTheProjectFileOrTheCaller) {
  files["/old/lamina.yaml"] = "as: toy\nboxes: crates\nlint: {ignore: [no-effect]}\n";
  files["/old/crates/c"] = "port: 22\n";
  EXPECT_EQ(run("hosts"), Status::success);
  EXPECT_EQ(printed, "c\n");
  EXPECT_EQ(run("lint"), Status::success);
  EXPECT_EQ(run("hosts", {}, {{"boxes", "boxes"}}), Status::success);
  EXPECT_EQ(printed, "a\nb\n");
  EXPECT_EQ(run("hosts", {}, {{"boxs", "boxes"}}), Status::error);
  EXPECT_TRUE(shows("did you mean `boxes`?"));
}

TEST_F(Toy, StopsWhenCancelled) {
  std::atomic<int> asked = 0;
  is_cancelled = [&] { return ++asked > 3; };
  EXPECT_THROW(run("render", {}, {{"all", ""}}), Cancelled);
  EXPECT_EQ(printed, "");
}

}  // namespace
}  // namespace lamina
