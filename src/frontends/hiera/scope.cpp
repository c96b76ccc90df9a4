#include "frontends/hiera/scope.hpp"

#include "frontends/hiera/psych.hpp"
#include "frontends/hiera/rebuild.hpp"
#include "frontends/hiera/syntax.hpp"
#include "value/format.hpp"

namespace lamina::hiera {

Scope::Scope(Arena& arena, const Host& host, std::string_view environment,
             std::vector<Selection::Question>* questions)
    : arena_(arena),
      host_(host),
      environment_(environment),
      questions_(questions),
      built_ins_(arena, Kind::mapping) {}

Scope::Variable Scope::find(std::string_view name, const Origin& origin) {
  if (local_ != nullptr) {
    const KeyPath path = split_key(name, origin);
    if (path.front().key == local_name_) return {dig(*local_, std::span(path).subspan(1), origin)};
  }
  auto known = known_.find(name);
  if (known == known_.end()) known = known_.emplace(name, read(split_key(name, origin), origin)).first;
  const Variable& variable = known->second;
  if (questions_ != nullptr)
    questions_->push_back({to_string(variable.source.path), origin, variable.value != nullptr,
                           Selection::Question::Form::variable, "write `%{literal('%')}` for a `%`"});
  return variable;
}

Scope::Variable Scope::read(KeyPath path, const Origin& origin) {
  std::string& root = path.front().key;
  if (root.starts_with("::")) root.erase(0, 2);
  const Node* value = built_ins_.node();
  if (value->find(root) == nullptr) {
    if (const Node* made = make_built_in(root)) {
      built_ins_.add(make_key(arena_, root), made);
    } else if (root.starts_with("settings::") && host_.facts.root->find(root) == nullptr) {
      fail(format("`{}` is a setting of the Puppet server", root), {origin},
           "give its value as a fact of that name");
    } else {
      value = host_.facts.root;
      if (root == "facts") path.erase(path.begin());
    }
  }
  for (PathStep& step : path) {
    if (value == nullptr) break;
    const bool in_list = value->is_list();
    value = dig(value->is_null() ? *sanitized(*value) : *value, {&step, 1}, origin);
    if (in_list) {
      step.key.clear();
    } else {
      step.index.reset();
    }
  }
  return {value != nullptr ? sanitized(*value) : nullptr, {std::move(path), true}};
}

const Node* Scope::make_built_in(std::string_view name) {
  if (name == "environment") return make_string(arena_, environment_);
  if (name == "server_facts") return server_facts();
  if (name == "trusted") return trusted();
  // The top scope is that of the class `main`.
  const bool names_class = (name == "name" || name == "title") && host_.facts.root->find(name) == nullptr;
  return names_class ? make_string(arena_, "main") : nullptr;
}

const Node* Scope::server_facts() {
  Draft facts = given_mapping("server_facts");
  facts.set(make_key(arena_, "environment"), make_string(arena_, environment_));
  return facts.seal();
}

const Node* Scope::trusted() {
  // A certificate's extensions can only come from a fact named `trusted`, as PuppetDB has one.
  Draft trusted = given_mapping("trusted");
  const auto set = [&](std::string_view key, const Node* value) {
    trusted.set(make_key(arena_, key), value);
  };
  const auto set_default = [&](std::string_view key, const Node* value) {
    if (trusted.node()->find(key) == nullptr) set(key, value);
  };
  const Node* claimed = trusted.node()->find("certname");
  const std::string_view certname =
      host_.name.empty() && claimed != nullptr && is_string(*claimed) ? claimed->text() : host_.name;
  const std::size_t dot = std::min(certname.find('.'), certname.size());
  set_default("authenticated", make_string(arena_, "remote"));
  set("certname", make_string(arena_, certname));
  set_default("extensions", make_mapping(arena_, {}));
  set("hostname", make_string(arena_, certname.substr(0, dot)));
  set("domain", make_string(arena_, certname.substr(std::min(dot + 1, certname.size()))));
  set_default("external", make_mapping(arena_, {}));
  return trusted.seal();
}

Draft Scope::given_mapping(std::string_view name) {
  const Node* given = host_.facts.root->find(name);
  return given != nullptr && given->is_mapping() ? Draft(arena_, *given) : Draft(arena_, Kind::mapping);
}

/// Puppet turns a null among facts into an empty string. Ruby saves some strings as `!binary`.
const Node* Scope::sanitized(const Node& fact) {
  if (!fact.is_scalar()) return map_values(arena_, fact, [&](const Node& child) { return sanitized(child); });
  return fact.is_null() ? make_string(arena_, "", fact.origin) : decode_binary(arena_, fact);
}

}  // namespace lamina::hiera
