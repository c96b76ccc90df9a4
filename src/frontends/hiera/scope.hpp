#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/hiera/environment.hpp"
#include "value/build.hpp"
#include "value/expression.hpp"

namespace lamina::hiera {

/// The variables that Puppet gives a host: each fact, `facts`, `trusted`, `environment` and `server_facts`.
class Scope {
 public:
  struct Variable {
    const Node* value = nullptr;  ///< null if there is none
    Reference source;             ///< the fact that it is
    bool is_defined = true;       ///< the first part of its name is, at least
  };

  /// Each fact that is asked for is added to `questions`, unless that is null.
  Scope(Arena& arena, const Host& host, const Environment& environment,
        std::vector<Selection::Question>* questions);

  /// `role`, `::role` or `facts.os.family`.
  Variable find(std::string_view name, const Origin& origin);

  [[nodiscard]] bool lacks_facts() const { return host_.lacks_facts; }

  /// Sets the variable of a `mapped_paths`; a null value unsets it.
  void set_local(std::string_view name, const Node* value) {
    local_name_ = name;
    local_ = value;
  }

 private:
  Variable read(KeyPath path, const Origin& origin);
  /// One of Puppet's own variables, or null for another name.
  const Node* make_built_in(std::string_view name);
  const Node* server_facts();
  const Node* trusted();
  /// Empty if it is not known.
  [[nodiscard]] std::string_view certname() const;
  Draft given_mapping(std::string_view name);
  const Node* sanitized(const Node& fact);

  Arena& arena_;
  const Host& host_;
  const Node* record_;  ///< PuppetDB's, or null
  std::string_view environment_;
  std::vector<Selection::Question>* questions_;
  std::string_view local_name_;
  const Node* local_ = nullptr;
  Draft built_ins_;  ///< those that have been asked for
  std::map<std::string, Variable, std::less<>> known_;
};

}  // namespace lamina::hiera
