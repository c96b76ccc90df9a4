#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/inputs.hpp"

namespace lamina::audit {

/// The common rules, and those of all the front ends.
std::vector<std::string_view> known_rules(const Inputs& inputs);

/// Which findings the user wants: the command line, the project file and comments each turn some off.
class ActiveRules {
 public:
  explicit ActiveRules(const Inputs& inputs);

  /// Fails if there is no such rule.
  void ignore(std::string_view name, const Origin& named_at = {});
  /// The project file's `lint: {ignore: [RULE, {rule: RULE, files: GLOB}]}`.
  void ignore_as_set(const Node& setting);

  [[nodiscard]] bool has(std::string_view rule) const { return !ignored_.contains(rule); }
  /// Whether `rule` is on at this place. A comment that names no rule gets a warning in the workspace.
  bool has(std::string_view rule, const Place& place, const Workspace& workspace);

 private:
  /// The rules that a file's comments turn off, by line.
  using Comments = std::multimap<std::uint32_t, std::string>;

  void check_name(std::string_view name, const Origin& named_at) const;
  [[nodiscard]] Comments read_comments(const Source& source, Warnings& warnings) const;

  std::vector<std::string_view> known_;
  std::set<std::string, std::less<>> ignored_;
  std::vector<std::pair<std::string, std::string>> ignored_in_files_;  ///< a rule and a glob
  std::map<std::string, Comments, std::less<>> comments_;              ///< by file
};

}  // namespace lamina::audit
