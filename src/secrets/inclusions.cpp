#include "secrets/inclusions.hpp"

#include "read/paths.hpp"
#include "value/limits.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_sites_of_an_include = 100;

/// Finds each `!include` of a file as it was written, once for each alias of it.
class IncludeWalk {
 public:
  struct Found {
    const Node* include;
    KeyPath path;
    bool is_tagged;
  };

  /// False if aliases make the walk too long.
  bool visit(const Node& node, bool is_tagged, bool is_merged, std::size_t depth) {
    if (++work_ > 2 * limits::values || depth > 2 * limits::nesting) return false;
    if (!node.has(holds_uncomposed)) return true;
    is_tagged = is_tagged || node.has(secret);
    if (node.kind >= Kind::include) add(node, is_tagged, is_merged);
    if (!node.is_collection()) return true;

    const auto omits = steering_of(node).all.omits;
    for (std::size_t at = 0; at < node.size + omits.size(); ++at) {
      const Node* key = node.is_mapping() ? node.entries()[at].key : nullptr;
      const bool merges = key != nullptr ? key->has(has_merge_key) : is_merged;
      if (!merges) keys_.push_back(key);
      if (!visit(at < node.size ? *node.child(at) : *omits[at - node.size], is_tagged, merges, depth + 1))
        return false;
      if (!merges) keys_.pop_back();
    }
    return true;
  }

  std::vector<Found> found;

 private:
  void add(const Node& include, bool is_tagged, bool is_merged) {
    const PathStep any_item{{}, 0};
    KeyPath path;
    for (const Node* key : keys_) {
      path.push_back(key != nullptr ? PathStep{std::string(key->text())} : any_item);
      work_ += 1 + path.back().key.size() / sizeof(PathStep);
    }
    if (!is_merged && (include.kind == Kind::include_list || is_glob(include.text())))
      path.push_back(any_item);
    found.push_back({&include, std::move(path), is_tagged});
  }

  std::vector<const Node*> keys_;  ///< null for a list's item
  std::size_t work_ = 0;
};

}  // namespace

void Inclusions::add(const Document& includer) {
  const std::string& name = includer.source->name;
  IncludeWalk walk;
  const bool is_complete = walk.visit(*includer.written, false, false, 0);
  // An alias shares the data of its anchor, at whose place the files were read.
  std::map<std::pair<std::uint32_t, std::uint32_t>, const void*> data_at;
  std::map<const void*, std::set<Site>> by_data;
  for (auto& [include, path, is_tagged] : walk.found) {
    data_at[{include->origin.line, include->origin.column}] = include->data;
    by_data[include->data].insert({name, std::move(path), is_tagged});
  }
  for (const Document::Include& include : includer.includes) {
    // The value of a `--set` has the place of its key, which is earlier.
    const auto after = data_at.upper_bound({include.at.line, include.at.column});
    const std::set<Site>& sites = by_data[after != data_at.begin() ? std::prev(after)->second : nullptr];
    std::set<Site>& known = sites_[include.document->source->name];
    if (is_complete && sites.size() <= most_sites_of_an_include) {
      known.insert(sites.begin(), sites.end());
    } else {
      known.insert({name, {}, true});  // too many places to tell, so any may be secret
    }
  }
}

const std::set<Inclusions::Site>& Inclusions::of(const std::string& name) const {
  static const std::set<Site> nowhere;
  const auto found = sites_.find(name);
  return found != sites_.end() ? found->second : nowhere;
}

}  // namespace lamina
