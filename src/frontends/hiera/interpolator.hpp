#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontends/hiera/budget.hpp"
#include "frontends/hiera/scope.hpp"

namespace lamina::hiera {

/// Fills in `%{...}` for one host.
class Interpolator {
 public:
  /// The value of a dotted key, or null.
  using FindKey = std::function<const Node*(std::string_view key, const Origin& origin)>;

  /// Marks a key or a variable as being worked on. Fails if it already is, or if the chain is too long.
  class Visit {
   public:
    Visit(Interpolator& owner, std::string_view name, const Origin& origin, bool is_variable = false);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { owner_.chain_.pop_back(); }

   private:
    Interpolator& owner_;
  };

  /// A text of `hiera.yaml`, filled in.
  struct Path {
    std::string text;
    std::vector<Scope::Variable> variables;  ///< those that the host has
    bool is_complete = true;                 ///< it has them all
  };

  Interpolator(Arena& arena, Budget& budget, Scope& scope, bool is_strict, FindKey find_key)
      : arena_(arena),
        budget_(budget),
        scope_(scope),
        is_strict_(is_strict),
        find_key_(std::move(find_key)) {}

  /// Data, keys included. What holds no `%{` is shared. A result says in its Extra what it was made from.
  const Node* value(const Node& node);
  /// Only variables are allowed there, and an undefined one is empty.
  Path path(std::string_view text, const Origin& origin);
  /// The same, for a datadir or an option, which is as strict as data.
  Path setting(std::string_view text, const Origin& origin);

  /// How often an `alias` has stayed as written, because a level that is not known may hold its key. It is
  /// then text, which may not suit what is done with it.
  [[nodiscard]] std::size_t open_aliases() const { return open_aliases_; }
  void count_open_alias() { ++open_aliases_; }

  /// Each key that has been interpolated so far, as written and as it came out.
  [[nodiscard]] const std::set<std::pair<std::string_view, std::string_view>>& keys() const { return keys_; }

  /// Runs `work`, and gives the length of the longest chain that it added.
  template <typename Work>
  std::size_t measure(const Work& work) {
    const std::size_t outer = std::exchange(longest_, chain_.size());
    work();
    return std::exchange(longest_, std::max(outer, longest_)) - chain_.size();
  }
  /// Counts a chain that was followed earlier, so that the limit does not depend on the order of keys.
  void extend_chain(std::size_t length, const Origin& origin);

 private:
  struct Link {
    std::string_view name;
    Origin origin;
    bool is_variable;
  };
  struct Product;

  const Node* string(const Node& node);
  const Node* key(const Node& node);
  /// Gives the value instead, if the text is an `alias`.
  const Node* fill(std::string_view text, const Origin& origin, Product& product);
  /// Puppet interpolates what it has found once more.
  void append_found(const Node* found, const Origin& origin, Product& product);

  Arena& arena_;
  Budget& budget_;
  Scope& scope_;
  bool is_strict_;
  FindKey find_key_;
  Path* in_path_ = nullptr;
  std::size_t open_aliases_ = 0;
  std::set<std::pair<std::string_view, std::string_view>> keys_;
  std::vector<Link> chain_;
  std::size_t longest_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace lamina::hiera
