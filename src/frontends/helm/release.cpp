#include "frontends/helm/release.hpp"

#include <algorithm>

#include "frontends/helm/coalesce.hpp"
#include "frontends/helm/versions.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"

namespace lamina::helm {
namespace {

// Aliases multiply at each level.
constexpr std::size_t most_parts = 10'000;

KeyPath joined(KeyPath path, const KeyPath& more) {
  path.insert(path.end(), more.begin(), more.end());
  return path;
}

class Enabler {
 public:
  Enabler(Release& release, Selection& selection) : release_(release), selection_(selection) {}

  /// With all its subcharts, under their own names.
  Part part_of(const Chart& chart, std::string_view key) {
    if (++count_ > most_parts) fail(format("a release has more than the limit of {} charts", most_parts));
    Part part{.chart = &chart, .key = key};
    if (chart.values != nullptr && chart.values->root->is_mapping()) part.defaults = chart.values->root;
    for (const auto& subchart : chart.subcharts) part.parts.push_back(part_of(*subchart, subchart->name));
    if (!chart.dependencies) return part;
    for (const Dependency& dependency : *chart.dependencies)
      part.dependencies.emplace_back(dependency.name, &dependency);
    return part;
  }

  /// Helm does not look below a chart that lists no dependencies. It coalesces each level's defaults at the
  /// root, so a subchart's own `tags` count for its subcharts.
  void enable(Part& part, const Node& given, const KeyPath& at) {
    if (!part.chart->dependencies) return;
    const std::vector<Dependency>& dependencies = *part.chart->dependencies;
    std::erase_if(part.parts, [&](const Part& inner) {
      return std::ranges::any_of(dependencies, [&](const Dependency& listed) {
        return listed.name == inner.chart->name && meets_range(inner.chart->version, listed.range);
      });
    });
    for (const Dependency& dependency : dependencies) {
      if (dependency.chart != nullptr) part.parts.push_back(part_of(*dependency.chart, dependency.key));
    }
    const Node& values = *coalesce(*selection_.arena, part, given);
    part.dependencies.clear();
    for (const Dependency& dependency : dependencies) {
      std::string why_off = find_switch(dependency, values, at);
      const KeyPath path = joined(at, {{dependency.key}});
      if (why_off.empty()) {
        part.dependencies.emplace_back(dependency.key, &dependency);
        selection_.pins.push_back({"the dependency " + to_string(path), dependency.range});
      } else {
        std::erase_if(part.parts, [&](const Part& inner) { return inner.key == dependency.key; });
      }
      if (dependency.is_missing && why_off.empty()) why_off = "it is not downloaded";
      if (!why_off.empty())
        selection_.skipped.push_back(
            {"the chart " + to_string(path), std::move(why_off), dependency.imports.empty() ? path : at});
    }
    for (Part& inner : part.parts) enable(inner, values, joined(at, {{std::string(inner.key)}}));
  }

  void number(Part& part) {
    for (Part& inner : part.parts) {
      inner.at = joined(part.at, {{std::string(inner.key)}});
      number(inner);
    }
    part.layer = release_.parts.size();
    release_.parts.push_back(&part);
    if (!part.chart->dependencies) return;
    for (const Dependency& dependency : *part.chart->dependencies) {
      if (!dependency.is_missing) continue;
      release_.unknown.push_back(joined(part.at, {{dependency.key}}));
      for (const Dependency::Import& import : dependency.imports)
        release_.unknown.push_back(joined(part.at, import.parent));
    }
  }

 private:
  /// Why a dependency is disabled, or nothing. The first condition that is a boolean decides, and else any
  /// tag that is true.
  std::string find_switch(const Dependency& dependency, const Node& values, const KeyPath& at) {
    const std::size_t first = release_.switches.size();
    for (const KeyPath& condition : dependency.conditions) release_.switches.push_back(joined(at, condition));
    for (const std::string& tag : dependency.tags) release_.switches.push_back({{"tags"}, {tag}});
    std::string why_off;
    for (std::size_t index = 0; first + index < release_.switches.size(); ++index) {
      const KeyPath& path = release_.switches[first + index];
      const Node* value = find_path(values, path);
      if (value == nullptr || value->kind != Kind::boolean) continue;
      if (is_true(*value)) return {};
      add_listed(why_off, format("{} is false ({})", to_string(path), to_string(value->origin)));
      if (index < dependency.conditions.size()) break;
    }
    return why_off;
  }

  Release& release_;
  Selection& selection_;
  std::size_t count_ = 0;
};

/// Each chart's defaults take in its subcharts' and what it imports, from the innermost outward.
Part with_imports(Arena& arena, const Part& part, std::span<const Node* const> layers) {
  Part result{.chart = part.chart, .key = part.key, .dependencies = part.dependencies};
  for (const Part& inner : part.parts) result.parts.push_back(with_imports(arena, inner, layers));
  if (part.layer < layers.size()) result.defaults = find_path(*layers[part.layer], part.at);
  if (!part.dependencies.empty()) result.defaults = import_values(arena, result);
  return result;
}

}  // namespace

Release::Release(const Chart& chart, const Node& given, Selection& selection) : top{&chart} {
  Enabler enabler(*this, selection);
  top = enabler.part_of(chart, chart.name);
  enabler.enable(top, given, {});
  enabler.number(top);
}

const Node* Release::values(Arena& arena, std::span<const Node* const> layers, std::size_t count) const {
  layers = layers.first(count);
  const Node* given = merge_given(arena, layers.subspan(std::min(count, parts.size())));
  return coalesce(arena, with_imports(arena, top, layers), *given);
}

std::vector<const Node*> values_of(std::span<const Layer> layers) {
  std::vector<const Node*> values;
  values.reserve(layers.size());
  for (const Layer& layer : layers) values.push_back(layer.operand.value);
  return values;
}

const Node* merge_given(Arena& arena, std::span<const Node* const> layers) {
  Fold fold(arena);
  for (const Node* layer : layers) fold.add({layer, Rules::merging});
  return layers.empty() ? make_mapping(arena, {}) : fold.result();
}

std::span<const Node* const> stages_of(const Selection& selection) {
  auto& release = static_cast<Release&>(*selection.state);
  std::vector<const Node*>& stages = release.stages;
  if (stages.size() == selection.layers.size()) return stages;
  const std::vector<const Node*> layers = values_of(selection.layers);
  while (stages.size() < layers.size()) {
    try {
      stages.push_back(release.values(*selection.arena, layers, stages.size() + 1));
    } catch (const Failure&) {
      stages.push_back(stages.empty() ? make_mapping(*selection.arena, {}) : stages.back());
    }
  }
  return stages;
}

}  // namespace lamina::helm
