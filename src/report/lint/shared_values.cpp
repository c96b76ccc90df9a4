#include "report/lint/shared_values.hpp"

#include <algorithm>
#include <set>

#include "read/equality.hpp"
#include "report/lint/rules.hpp"
#include "value/format.hpp"
#include "value/hash.hpp"
#include "value/steering.hpp"

namespace lamina::audit {
namespace {

using OwnValue =
    std::function<void(std::uint64_t hash, std::span<const Node* const> keys, const Node& value)>;

void for_each_own_value(const Node& mapping, Rules rules, std::uint64_t hash, std::vector<const Node*>& keys,
                        const OwnValue& visit) {
  for (const auto& [key, value] : mapping.entries()) {
    // What tags and nulls do depends on the layers below.
    if (value->steering() != nullptr || value->is_null() || value->kind == Kind::deletion) continue;
    const std::uint64_t here = mixed_hash(hash, key->hash);
    keys.push_back(key);
    if (value->is_mapping() && rules != Rules::replacing) {
      for_each_own_value(*value, rules, here, keys, visit);
    } else if (key->origin.source == mapping.origin.source && !value->has(holds_steering)) {
      visit(here ^ fingerprint(*value), keys, *value);
    }
    keys.pop_back();
  }
}

bool is_own_layer(const Layer& layer, std::string_view host) {
  return layer.file != nullptr && is_named_for(layer.file->source->name, host);
}

void for_each_own_value(const Selection& selection, std::string_view host, const OwnValue& visit) {
  std::vector<const Node*> keys;
  for (const Layer& layer : selection.layers) {
    if (is_own_layer(layer, host) && layer.from.empty() && layer.under.empty() &&
        layer.operand.value->is_mapping())
      for_each_own_value(*layer.operand.value, layer.is_converted ? Rules::replacing : layer.operand.rules, 0,
                         keys, visit);
  }
}

/// The files that a host's value could move to, each with the number of layers up to and including it.
template <typename Visit>
void for_each_shared_layer(const Selection& selection, std::string_view host, const Visit& visit) {
  for (std::size_t at = 0; at < selection.layers.size(); ++at) {
    const Layer& layer = selection.layers[at];
    const bool is_whole_file = layer.file != nullptr && !layer.file->source->path.empty() &&
                               layer.from.empty() && layer.under.empty() &&
                               (layer.is_converted || layer.operand.value == layer.file->root);
    if (is_whole_file && !layer.file->source->is_generated && !is_own_layer(layer, host))
      visit(layer.file->source->name, at + 1);
  }
  for (const auto& [name, layers_below] : selection.vacancies) {
    if (!is_named_for(name, host)) visit(name, layers_below);
  }
}

/// Whether a layer sets this key, or replaces a parent of it.
bool touches(const Node& layer, std::span<const Node* const> keys) {
  const Node* node = &layer;
  for (const Node* key : keys) {
    if (!node->is_mapping() || node->steering() != nullptr) return true;
    if ((node = node->find(*key)) == nullptr) return false;
  }
  return true;
}

struct Movable {
  Diagnostic finding;
  std::size_t position = 0;  ///< of the layer, for the first host
};

/// Those of the values that would still win from `layer`, and that it does not give already.
std::map<std::uint64_t, Movable> find_movable(const Fleet& fleet, const std::string& layer,
                                              std::span<const std::size_t> hosts,
                                              std::set<std::uint64_t> values) {
  std::map<std::uint64_t, Movable> movable;
  for (auto index = hosts.begin(); index != hosts.end() && !values.empty(); ++index) {
    const Host host = fleet.host(*index);
    const Selection selection = fleet.model().select(host);
    std::size_t position = 0;
    for_each_shared_layer(selection, host.name, [&](const std::string& name, std::size_t count) {
      if (name == layer) position = count;
    });
    for_each_own_value(
        selection, host.name, [&](std::uint64_t hash, std::span<const Node* const> keys, const Node& value) {
          if (!values.contains(hash)) return;
          KeyPath path;
          for (const Node* key : keys) path.push_back({std::string(name_of(*key))});
          const Node* below = nullptr;
          bool is_covered = !selection.unreadable.empty();
          for (std::size_t at = 0; at < selection.layers.size(); ++at) {
            const Node& other = *selection.layers[at].operand.value;
            if (is_own_layer(selection.layers[at], host.name) || !touches(other, keys)) continue;
            is_covered = is_covered || at >= position;
            below = find_path(other, path);
          }
          if (is_covered || (below != nullptr && equivalent(*below, value))) {
            values.erase(hash);
            movable.erase(hash);
            return;
          }
          const std::string message =
              format("`{}` has this value in the own file of all {} that would get it from {}; move it there",
                     to_string(path), counted(hosts.size(), "host"), layer);
          movable.try_emplace(
              hash, Movable{make_finding(rule::shared_value, keys.back()->origin, message), position});
        });
  }
  return movable;
}

}  // namespace

bool is_named_for(std::string_view file, std::string_view host) {
  for (auto at = host.empty() ? std::string_view::npos : file.find(host); at != std::string_view::npos;
       at = file.find(host, at + 1)) {
    const std::string_view rest = file.substr(at + host.size());
    const bool is_extension = rest.starts_with('.') && rest.find_first_of("./", 1) == std::string_view::npos;
    if ((at == 0 || file[at - 1] == '/') && (rest.empty() || rest.starts_with('/') || is_extension))
      return true;
  }
  return false;
}

void SharedValues::Audience::join(std::span<const std::size_t> more_hosts,
                                  const std::vector<std::uint64_t>& their_values) {
  if (hosts.empty()) values = their_values;
  std::erase_if(values,
                [&](std::uint64_t value) { return !std::ranges::binary_search(their_values, value); });
  hosts.insert(hosts.end(), more_hosts.begin(), more_hosts.end());
}

void SharedValues::add(std::size_t host, std::string_view name, const Selection& selection) {
  std::vector<std::uint64_t> values;
  for_each_own_value(selection, name, [&](std::uint64_t hash, auto, const Node&) { values.push_back(hash); });
  std::sort(values.begin(), values.end());
  for_each_shared_layer(selection, name, [&](const std::string& layer, std::size_t /*position*/) {
    Audience& audience = by_layer_[layer];
    if (audience.hosts.empty() || audience.hosts.back() != host) audience.join({&host, 1}, values);
  });
}

void SharedValues::take(SharedValues& other) {
  for (const auto& [layer, audience] : std::exchange(other.by_layer_, {}))
    by_layer_[layer].join(audience.hosts, audience.values);
}

std::vector<Diagnostic> SharedValues::find(const Fleet& fleet) const {
  struct Choice {
    std::vector<std::size_t> hosts;
    Movable move;
  };
  std::map<std::uint64_t, std::vector<Choice>> choices;
  for (const auto& [layer, audience] : by_layer_) {
    if (audience.hosts.size() < 2 || audience.values.empty()) continue;
    if (fleet.model().is_vendored(fleet.workspace().locate(layer).path)) continue;
    std::vector<std::size_t> hosts = audience.hosts;
    std::sort(hosts.begin(), hosts.end());
    for (auto& [hash, move] :
         find_movable(fleet, layer, hosts, {audience.values.begin(), audience.values.end()}))
      choices[hash].push_back({hosts, std::move(move)});
  }
  // Each host's value moves once: to the layer with the most hosts, and of those to the lowest.
  std::vector<Diagnostic> findings;
  for (auto& [hash, rivals] : choices) {
    std::stable_sort(rivals.begin(), rivals.end(), [](const Choice& one, const Choice& other) {
      return std::pair(other.hosts.size(), one.move.position) <
             std::pair(one.hosts.size(), other.move.position);
    });
    std::set<std::size_t> moved;
    for (Choice& choice : rivals) {
      if (std::ranges::any_of(choice.hosts, [&](std::size_t host) { return moved.contains(host); })) continue;
      moved.insert(choice.hosts.begin(), choice.hosts.end());
      findings.push_back(std::move(choice.move.finding));
    }
  }
  return findings;
}

}  // namespace lamina::audit
