#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontends/ansible/host_pattern.hpp"
#include "merge/loader.hpp"

namespace lamina::ansible {

inline constexpr std::string_view priority_variable = "ansible_group_priority";

/// Variables that one place in an inventory source gives to a group or a host.
struct Inline {
  const Node* variables;  ///< a mapping
  std::size_t file;       ///< index among Groups::files
};

struct Group {
  struct Parent {
    std::size_t index;
    Place place;
  };

  std::string name;
  std::vector<Parent> parents;
  std::vector<Inline> variables;  ///< lowest first
  std::size_t depth = 0;          ///< the longest way from `all`
  std::int64_t priority = 1;
};

struct Member {
  std::string name;
  std::vector<std::size_t> groups;  ///< that name it
  std::vector<Inline> variables;    ///< lowest first
};

/// A group that a host is in, and the child of it through which it is, if any.
struct Membership {
  std::size_t group;
  std::optional<std::size_t> child;
};

/// The groups and hosts of all the sources. The readers fill it, and after `finish` any thread may use it.
class Groups {
 public:
  static constexpr std::size_t all = 0;
  static constexpr std::size_t ungrouped = 1;

  explicit Groups(bool corrects_names);

  /// What is added next comes from this file.
  void start_file(DocumentPtr file) { files_.push_back(std::move(file)); }
  /// Gives the index of the group, which may be known already.
  std::size_t add_group(std::string_view name);
  void add_child(std::size_t parent, std::size_t child, const Origin& origin);
  /// `variables` is a mapping, or null.
  void add_hosts(std::size_t group, const HostPattern& pattern, const Node* variables, const Origin& origin);
  void add_variables(std::size_t group, const Node& variables);
  /// Puts the hosts in order, and gives each group its depth. Fails if the groups form a cycle.
  void finish();

  [[nodiscard]] std::optional<std::size_t> find_group(std::string_view name) const;
  [[nodiscard]] const Member* find_host(std::string_view name) const;
  /// These groups and all above them, in the order in which their variables apply. `all` is the first.
  [[nodiscard]] std::vector<Membership> with_ancestors(std::span<const std::size_t> direct) const;
  [[nodiscard]] std::vector<std::string> names_of_groups(const Member& host) const;

  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] const std::vector<Member>& hosts() const { return hosts_; }
  [[nodiscard]] const std::vector<DocumentPtr>& files() const { return files_; }
  /// Of the variables that no file holds as they are.
  [[nodiscard]] const std::shared_ptr<Arena>& arena() const { return arena_; }

 private:
  void set_depths();
  [[noreturn]] void reject_cycle(const std::vector<std::size_t>& parents_left) const;

  bool corrects_names_;
  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>(Arena::Use::shared);
  std::vector<DocumentPtr> files_;
  std::vector<Group> groups_;
  std::vector<Member> hosts_;
  std::map<std::string, std::size_t, std::less<>> group_indexes_;
  std::unordered_map<std::string, std::size_t> host_indexes_;  ///< until `finish`
  std::size_t memberships_ = 0;
};

}  // namespace lamina::ansible
