#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include "model/project_model.hpp"
#include "secrets/map.hpp"

namespace lamina {

/// Fills a SecretMap from hosts' layers, reading each shared file once. For one thread at a time.
class SecretSurvey {
 public:
  explicit SecretSurvey(SecretMap& map) : map_(map) {}

  void add(const Host& host, const Selection& selection);
  /// Stamps the values behind aliases. Any later layer may make an anchor's path secret, so this is last.
  void finish();

 private:
  /// A tree with anchors in it. It has no `top` if it is a whole file, whose keys are no paths.
  struct Anchored {
    const Node* value;
    const Spot* top;
    KeyPath path;
    std::shared_ptr<const void> owner;
  };

  [[nodiscard]] bool is_new(const Node& value, const void* use, const KeyPath& path);
  void add_tree(const Node& value, Spot& top, const KeyPath& path, const std::shared_ptr<const void>& owner);
  void add_facts(const Host& host);
  void add_layer(const Layer& layer, const std::shared_ptr<const void>& owner);
  void add_branches(const Layer& layer);
  void add_file(const DocumentPtr& file);

  SecretMap& map_;
  std::set<std::tuple<std::uint32_t, const Node*, const void*, KeyPath>> seen_;
  std::vector<Anchored> anchored_;
  std::map<const Node*, std::shared_ptr<const void>> inventories_;
};

}  // namespace lamina
