#include "frontends/hiera/interpolator.hpp"

#include <algorithm>
#include <array>

#include "frontends/hiera/rebuild.hpp"
#include "frontends/hiera/ruby_text.hpp"
#include "frontends/hiera/syntax.hpp"
#include "frontends/hiera/variables.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"
#include "value/suggest.hpp"

namespace lamina::hiera {
namespace {

void check_function(std::string_view name, const Origin& origin) {
  constexpr std::array<std::string_view, 5> known = {"scope", "lookup", "hiera", "alias", "literal"};
  if (std::ranges::find(known, name) != known.end()) return;
  const std::string near = did_you_mean(name, known);
  fail("`%{...}` calls an unknown function", {origin},
       near.empty() ? "Hiera has lookup, hiera, alias, literal and scope" : near);
}

Reference key_reference(std::string_view key, const Origin& origin) {
  Reference reference{split_key(key, origin)};
  for (PathStep& step : reference.path) {
    if (step.index) step.key.clear();
  }
  return reference;
}

/// The name is not quoted, since it may be a misread part of a secret. The excerpt shows it if it is not.
[[noreturn]] void fail_undefined(const KeyPath& fact, std::string_view written, Origin origin) {
  if (const Source* source = origin.source; source != nullptr && origin.line > 0) {
    const auto from = static_cast<std::size_t>(source->line(origin.line).data() - source->text.data());
    const std::size_t at = from <= source->text.size() ? source->text.find(written, from) : std::string::npos;
    if (at != std::string::npos) origin = origin_at(*source, at);
  }
  const std::optional<std::string> successor = successor_of(fact);
  const bool may_be_named = successor && successor->find(".interfaces.") == std::string::npos;
  fail({.title = "this `%{...}` names a variable that the host does not have",
        .places = {origin},
        .hint = may_be_named ? format("agents no longer send this legacy fact; write `%{{{}}}`", *successor)
                             : "for a plain `%`, write `%{literal('%')}`; if a manifest sets the variable, "
                               "give it as a fact",
        .notes = {"Puppet 8 fails here; `--puppet 7` takes the variable for empty"}});
}

/// Gives a variable a value until the end of a block.
template <typename T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

}  // namespace

/// A string being made, and what it is made from.
struct Interpolator::Product {
  std::string text;
  Expression expression;
  std::vector<const Node*> made_from;

  void note(std::string_view literal, Reference source, const Node* value) {
    if (value == nullptr) return;
    expression.parts.push_back({std::string(literal), std::move(source)});
    made_from.push_back(value);
  }
};

Interpolator::Visit::Visit(Interpolator& owner, std::string_view name, const Origin& origin, bool is_variable)
    : owner_(owner) {
  const auto same = [&](const Link& link) { return link.name == name && link.is_variable == is_variable; };
  if (const auto first = std::ranges::find_if(owner.chain_, same); first != owner.chain_.end()) {
    std::string names;
    std::vector<Place> places;
    for (auto link = first; link != owner.chain_.end(); ++link) {
      names += format("{} -> ", link->name);
      const Origin& at = link + 1 == owner.chain_.end() ? origin : (link + 1)->origin;
      if (at.source != nullptr) places.emplace_back(at);
    }
    fail(format("recursive lookup, a cycle: {}{}", names, name), std::move(places));
  }
  owner.extend_chain(1, origin);
  owner.chain_.push_back({name, origin, is_variable});
}

void Interpolator::extend_chain(std::size_t length, const Origin& origin) {
  // The first link is the key that was asked for, and no reference.
  if (chain_.size() + length > limits::chain + 1) {
    fail(format("this chain of lookups is longer than the limit of {}", limits::chain), {origin});
  }
  longest_ = std::max(longest_, chain_.size() + length);
}

const Node* Interpolator::value(const Node& node) {
  if (node.has(Flag::sensitive)) return &node;
  if (node.is_scalar()) return node.kind == Kind::string ? string(node) : &node;
  // Counted across lookups, which share one stack.
  const Override deeper(depth_, depth_ + 1);
  check_limits(0, 0, depth_, node.origin);
  if (node.is_list()) return map_items(arena_, node, [&](const Node& item) { return value(item); });
  return map_entries(arena_, node, [&](const Entry& entry) {
    return Entry{key(*entry.key), value(*entry.value)};
  });
}

Interpolator::Path Interpolator::path(std::string_view text, const Origin& origin) {
  const Override lenient(is_strict_, false);
  return setting(text, origin);
}

Interpolator::Path Interpolator::setting(std::string_view text, const Origin& origin) {
  Path path;
  const Override flag(in_path_, &path);
  Product product;
  fill(text, origin, product);
  path.text = std::move(product.text);
  return path;
}

const Node* Interpolator::key(const Node& node) {
  const Node* result = value(node);
  if (result == &node) return result;
  if (!result->is_scalar() || result->has(Flag::sensitive)) {
    fail(format("a key must be a scalar, and this alias gives {}", describe_type(*result)), {node.origin});
  }
  keys_.emplace(node.text(), result->text());
  return as_key(arena_, *result);
}

const Node* Interpolator::string(const Node& node) {
  if (node.text().find("%{") == std::string_view::npos) return &node;
  Product product;
  const Node* aliased = fill(node.text(), node.origin, product);
  Node* result = aliased != nullptr ? shallow_copy(arena_, *aliased) : make_string(arena_, product.text);
  result->origin = node.origin;
  if (aliased != nullptr) {
    budget_.make(aliased->values, aliased->bytes, node.origin);
  } else if (node.has(Flag::secret) || std::ranges::any_of(product.made_from, [](const Node* source) {
               return holds_secret(*source);
             })) {
    result->flags |= Flag::secret | Flag::holds_marks;
  }
  if (!product.made_from.empty()) {
    result->flags |= Flag::holds_marks;
    Extra& extra = edit_extra(arena_, *result);
    extra.made_from = arena_.copy(std::span<const Node* const>(product.made_from));
    product.expression.parts.shrink_to_fit();
    extra.expression = arena_.make(std::move(product.expression));
  }
  return result;
}

const Node* Interpolator::fill(std::string_view text, const Origin& origin, Product& product) {
  for (std::string_view rest = text; !rest.empty();) {
    const bool is_first = rest.size() == text.size();
    const std::string_view whole = rest;
    const auto [literal, expression] = take_piece(rest);
    const std::string_view written =
        whole.substr(literal.size(), whole.size() - rest.size() - literal.size());
    budget_.work(1, origin);
    budget_.make(0, literal.size(), origin);
    product.text += literal;
    if (!expression && in_path_ == nullptr) product.expression.parts.push_back({std::string(literal)});
    if (!expression || names_nothing(*expression)) continue;

    const FunctionCall call = parse_call(*expression);
    if (call.is_written && in_path_ != nullptr)
      fail("only variables may be interpolated in hiera.yaml", {origin});
    if (call.is_written) check_function(call.function, origin);
    if (call.function == "alias" && !(is_first && literal.empty() && rest.empty())) {
      fail("an `alias` must be the whole string", {origin}, "use `lookup` inside other text");
    }
    // The result keeps the name, as a key path, for reports.
    constexpr std::size_t cost_of_a_step = 160;  // as many bytes take as long
    budget_.make(0, call.argument.size() + count_bytes(call.argument, '.') * cost_of_a_step, origin);
    const bool is_variable = call.function == "scope";
    const Node* found = nullptr;
    if (is_variable) {
      Scope::Variable variable = scope_.find(call.argument, origin);
      found = variable.value;
      if (!variable.is_defined && is_strict_ && !scope_.lacks_facts())
        fail_undefined(variable.source.path, written, origin);
      if (in_path_ == nullptr) {
        product.note(literal, std::move(variable.source), found);
      } else if (found != nullptr) {
        in_path_->variables.push_back(std::move(variable));
      } else {
        in_path_->is_complete = false;
      }
    } else if (call.function == "literal") {
      found = make_string(arena_, call.argument);
    } else {
      found = find_key_(call.argument, origin);
      product.note(literal, key_reference(call.argument, origin), found);
      if (call.function == "alias" && (found != nullptr || !scope_.lacks_facts())) return found;
      if (call.function == "alias") count_open_alias();
    }
    if (found == nullptr && scope_.lacks_facts()) {
      product.text += written;
      continue;
    }
    const Visit visit(*this, call.argument, origin, is_variable);
    append_found(found, origin, product);
  }
  return nullptr;
}

void Interpolator::append_found(const Node* found, const Origin& origin, Product& product) {
  budget_.make(found != nullptr ? found->values : 1, 0, origin);
  if (found == nullptr) return;
  const Node* again = value(*found);
  if (again != found && in_path_ == nullptr) product.made_from.push_back(again);
  // Most of the text is counted before it is made; quotes and escapes can only be counted after.
  budget_.make(0, again->bytes, origin);
  const std::size_t counted = product.text.size() + again->bytes;
  append_text(product.text, *again);
  budget_.make(0, product.text.size() - std::min(counted, product.text.size()), origin);
}

}  // namespace lamina::hiera
