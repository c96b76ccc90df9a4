#include "edit/factor/catalogue.hpp"

#include <algorithm>
#include <cctype>

#include "read/equality.hpp"
#include "value/build.hpp"
#include "value/detach.hpp"

namespace lamina::factoring {
namespace {

/// With fewer, a host's name in a value may be chance.
constexpr std::size_t fewest_hosts_for_format = 3;
constexpr std::size_t shortest_name_for_format = 3;

void gather_leaves(const Node& mapping, std::uint32_t depth, std::vector<Leaf>& leaves) {
  for (const auto& [key, value] : mapping.entries()) {
    if (value->has(secret)) continue;
    if (value->is_mapping() && value->size > 0 && value->tag().empty()) {
      leaves.push_back({depth, key, nullptr, 0});
      gather_leaves(*value, depth + 1, leaves);
    } else if (!holds_secret(*value)) {
      leaves.push_back({depth, key, value, fingerprint(*value)});
    }
  }
}

bool is_word_character(std::string_view text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

/// The text with a placeholder wherever the host's name is a whole word. Empty if it is nowhere.
std::string with_placeholder(std::string_view text, std::string_view host) {
  std::string result;
  std::size_t done = 0;
  for (auto at = text.find(host); at != std::string_view::npos; at = text.find(host, at + host.size())) {
    if (is_word_character(text, at - 1) || is_word_character(text, at + host.size())) continue;
    result.append(text.substr(done, at - done)).append("${fact:id}");
    done = at + host.size();
  }
  return done == 0 || text.find('$') != std::string_view::npos ? "" : result.append(text.substr(done));
}

}  // namespace

std::vector<Leaf> leaves_of(const Node& root) {
  std::vector<Leaf> leaves;
  gather_leaves(root, 0, leaves);
  return leaves;
}

Catalogue::Catalogue() : paths_(1), values_(1) {}

Row Catalogue::add(std::span<const Leaf> leaves, std::string_view host) {
  Row row;
  std::vector<PathId> parents{0};
  for (const Leaf& leaf : leaves) {
    parents.resize(leaf.depth + 1);
    const PathId path = parents.emplace_back(path_below(parents.back(), *leaf.key));
    if (leaf.value == nullptr) continue;
    row.push_back({path, number(*leaf.value, leaf.hash)});
    if (const ValueId format = number_format(*leaf.value, host)) formats_[{rows_, path}] = format;
  }
  ++rows_;
  std::ranges::sort(row, {}, &Cell::path);
  row.shrink_to_fit();
  return row;
}

void Catalogue::apply_formats(std::vector<Row>& rows) const {
  std::map<std::pair<PathId, ValueId>, std::size_t> hosts;
  for (const auto& [where, format] : formats_) ++hosts[{where.second, format}];
  for (const auto& [where, format] : formats_) {
    if (hosts.at({where.second, format}) >= fewest_hosts_for_format)
      std::ranges::lower_bound(rows[where.first], where.second, {}, &Cell::path)->value = format;
  }
}

PathId Catalogue::path_below(PathId parent, const Node& key) {
  const auto known = paths_[parent].children.find(key.text());
  if (known != paths_[parent].children.end()) return known->second;
  DetachedCopies copies;
  paths_.push_back({parent, detach(arena_, key, copies)});
  return paths_[parent].children[paths_.back().key->text()] = static_cast<PathId>(paths_.size() - 1);
}

ValueId Catalogue::number(const Node& value, std::uint64_t hash) {
  if (const auto known = by_hash_.find(hash); known != by_hash_.end()) return known->second;
  if (value.is_list() && value.tag().empty()) {
    std::vector<ValueId> items;
    for (const Node* item : value.items()) items.push_back(number(*item, fingerprint(*item)));
    return by_hash_[hash] = list_of(items);
  }
  DetachedCopies copies;
  values_.push_back({detach(arena_, value, copies)});
  return by_hash_[hash] = static_cast<ValueId>(values_.size() - 1);
}

ValueId Catalogue::number_format(const Node& text, std::string_view host) {
  if (text.kind != Kind::string || !text.tag().empty() || host.size() < shortest_name_for_format) return 0;
  const std::string pattern = with_placeholder(text.text(), host);
  if (pattern.empty()) return 0;
  Arena scratch;
  const Node& format = *make_scalar(scratch, Kind::format, pattern);
  return number(format, fingerprint(format));
}

ValueId Catalogue::list_of(const std::vector<ValueId>& items) {
  const auto [entry, is_new] = lists_.try_emplace(items, static_cast<ValueId>(values_.size()));
  if (is_new) {
    Draft list(arena_, Kind::list, {}, items.size());
    for (const ValueId item : items) list.push_back(node(item));
    values_.push_back({list.seal(), true, items});
  }
  return entry->second;
}

std::string_view Catalogue::top_key(PathId path) const {
  while (paths_[path].parent != 0) path = paths_[path].parent;
  return paths_[path].key->text();
}

const Node* Catalogue::nest(Arena& arena, const std::map<PathId, const Node*>& values) const {
  // A path is numbered after its parent, so going backwards finishes each mapping before it is needed.
  std::map<PathId, std::vector<Entry>> pending{{0, {}}};
  for (const auto& [path, value] : values) pending[path];
  while (true) {
    auto [path, entries] = *pending.rbegin();
    pending.erase(path);
    std::reverse(entries.begin(), entries.end());
    const Node* value = values.contains(path) ? values.at(path) : make_mapping(arena, entries);
    if (path == 0) return value;
    pending[paths_[path].parent].push_back({paths_[path].key, value});
  }
}

}  // namespace lamina::factoring
