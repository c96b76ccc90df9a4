#include "frontends/hiera/scope.hpp"

#include <algorithm>
#include <array>

#include "frontends/hiera/psych.hpp"
#include "frontends/hiera/rebuild.hpp"
#include "frontends/hiera/saved_facts.hpp"
#include "frontends/hiera/syntax.hpp"
#include "value/format.hpp"

namespace lamina::hiera {

Scope::Scope(Arena& arena, const Host& host, const Environment& environment,
             std::vector<Selection::Question>* questions)
    : arena_(arena),
      host_(host),
      record_(puppetdb_record(host.record)),
      environment_(environment.name()),
      questions_(questions),
      built_ins_(arena, Kind::mapping) {
  const Node* own = record_ != nullptr && !environment.is_named() ? record_->find("environment") : nullptr;
  if (own != nullptr && is_string(*own)) environment_ = own->text();
}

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
  if (path.front().key.starts_with("::")) path.front().key.erase(0, 2);
  if (path == KeyPath{{"facts"}, {"clientcert"}}) path.erase(path.begin());
  const std::string root = path.front().key;
  const Node* value = built_ins_.node();
  bool is_defined = true;
  if (value->find(root) == nullptr) {
    if (const Node* made = make_built_in(root)) {
      built_ins_.add(make_key(arena_, root), made);
    } else if (root.starts_with("settings::") && host_.facts.root->find(root) == nullptr &&
               !host_.lacks_facts) {
      fail(format("`{}` is a setting of the Puppet server", root), {origin},
           "give its value as a fact of that name");
    } else {
      value = host_.facts.root;
      // Puppet takes the last two, and a regular expression's groups, for defined wherever they are.
      is_defined = value->find(root) != nullptr || root == "facts" || root == "module_name" ||
                   root == "caller_module_name" || root.find_first_not_of("0123456789") == std::string::npos;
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
  return {value != nullptr ? sanitized(*value) : nullptr, {std::move(path), true}, is_defined};
}

const Node* Scope::make_built_in(std::string_view name) {
  if (name == "environment") return make_string(arena_, environment_);
  if (name == "server_facts") return server_facts();
  if (name == "trusted") return trusted();
  // An agent adds this to what Facter gives.
  if (name == "clientcert" && host_.facts.root->find(name) == nullptr && !certname().empty())
    return make_string(arena_, certname());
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
  const std::string_view certname = this->certname();
  if (host_.lacks_facts && certname.empty()) return trusted.seal();
  const std::size_t dot = std::min(certname.find('.'), certname.size());
  set_default("authenticated", make_string(arena_, "remote"));
  set("certname", make_string(arena_, certname));
  set_default("extensions", make_mapping(arena_, {}));
  set("hostname", make_string(arena_, certname.substr(0, dot)));
  set("domain", make_string(arena_, certname.substr(std::min(dot + 1, certname.size()))));
  set_default("external", make_mapping(arena_, {}));
  return trusted.seal();
}

std::string_view Scope::certname() const {
  if (record_ != nullptr) return record_->find("certname")->text();
  const auto fact = [&](std::string_view name) { return find_path(*host_.facts.root, parse_key_path(name)); };
  if (host_.name.empty()) {
    const Node* claimed = fact("trusted.certname");
    return claimed != nullptr && is_string(*claimed) ? claimed->text() : std::string_view();
  }
  // A file that is named by `hostname` does not tell the domain.
  const bool is_short =
      host_.lacks_facts && host_.name.find('.') == std::string::npos &&
      std::ranges::none_of(std::array{"trusted.certname", "clientcert", "fqdn", "networking.fqdn"}, fact);
  return is_short ? std::string_view() : host_.name;
}

Draft Scope::given_mapping(std::string_view name) {
  const Node* given = record_ != nullptr ? record_->find(name) : nullptr;
  if (given == nullptr) given = host_.facts.root->find(name);
  return given != nullptr && given->is_mapping() ? Draft(arena_, *given) : Draft(arena_, Kind::mapping);
}

/// Puppet turns a null among facts into an empty string. Ruby saves some strings as `!binary`.
const Node* Scope::sanitized(const Node& fact) {
  if (!fact.is_scalar()) return map_values(arena_, fact, [&](const Node& child) { return sanitized(child); });
  return fact.is_null() ? make_string(arena_, "", fact.origin) : decode_binary(arena_, fact);
}

}  // namespace lamina::hiera
