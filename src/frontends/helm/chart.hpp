#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontends/helm/chart_folder.hpp"
#include "value/key_path.hpp"

namespace lamina::helm {

struct Chart;

/// An item of `dependencies`.
struct Dependency {
  struct Import {
    KeyPath child;
    KeyPath parent;
    Origin origin;
  };

  std::string name;
  std::string key;  ///< its alias, or else its name
  std::string range;
  std::string repository;
  std::vector<KeyPath> conditions;
  std::vector<std::string> tags;
  std::vector<Import> imports;
  Origin origin;
  const Chart* chart = nullptr;  ///< the subchart of its name, if one is in range
  bool is_missing = false;       ///< no subchart has its name
};

struct Chart {
  ChartFolder folder;
  std::string name;
  std::string version;
  DocumentPtr values;  ///< null if it has no values.yaml
  /// Helm tells an empty list from none.
  std::optional<std::vector<Dependency>> dependencies;
  std::vector<std::unique_ptr<const Chart>> subcharts;
};

/// Reads each chart once, with its subcharts. Any thread may use it.
class Charts {
 public:
  struct Opened {
    std::unique_ptr<const Chart> chart;
    std::vector<DocumentPtr> files;
    std::vector<Diagnostic> errors;  ///< if there is no chart
  };

  explicit Charts(const Loader& loader) : loader_(loader) {}

  [[nodiscard]] const Opened& open(const FileName& chart, const Origin& asked_at) const;
  /// Null if it has none. Only `check` needs it.
  [[nodiscard]] DocumentPtr schema_of(const Chart& chart) const;
  /// Whether a chart that has been opened was read from it.
  [[nodiscard]] bool has_file(const std::string& path) const;

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Opened> opened;
  };

  const Loader& loader_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Slot> by_name_;
  mutable std::map<const Chart*, DocumentPtr> schemas_;
  mutable std::set<std::string> paths_;
};

}  // namespace lamina::helm
