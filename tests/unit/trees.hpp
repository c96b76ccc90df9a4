#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "merge/loader.hpp"
#include "read/overlay.hpp"
#include "write/writer.hpp"

namespace lamina {

/// For tests that are written in YAML, and read results as YAML on one line.
class TreeTest : public testing::Test {
 protected:
  /// Lives as long as the test.
  const Node* yaml(const std::string& text, Arena::Use use = Arena::Use::shared) {
    const Workspace workspace(overlay(nullptr, {{"/test/a.yaml", text}}), "/test", {});
    return documents_.emplace_back(Loader(workspace).load(workspace.locate("a.yaml"), {}, {}, use))->root;
  }

  static std::string shown(const Node* node) {
    return node != nullptr ? to_flow(*node, Dialect::yaml) : "nothing";
  }

  Arena arena;

 private:
  std::vector<DocumentPtr> documents_;
};

}  // namespace lamina
