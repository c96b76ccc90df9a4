#include "frontends/helm/chart.hpp"

#include <algorithm>

#include "frontends/helm/versions.hpp"
#include "model/shapes.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::helm {
namespace {

// Links and `file://` can make a chart its own subchart.
constexpr std::size_t deepest_subchart = 20;
constexpr std::size_t most_charts = 2000;

std::string text_at(const Node& mapping, std::string_view key) {
  const Node* text = given(mapping, key);
  if (text == nullptr) return {};
  expect_shape(text->is_scalar(), *text, format("`{}`", key), "a string");
  return std::string(text->text());
}

std::span<const Node* const> list_at(const Node& mapping, std::string_view key) {
  const Node* list = given(mapping, key);
  if (list == nullptr) return {};
  expect_shape(list->is_list(), *list, format("`{}`", key), "a list");
  return list->items();
}

KeyPath dotted(std::string_view text) {
  KeyPath path;
  for (const std::string_view key : split(text, '.')) path.push_back({std::string(key)});
  return path;
}

Dependency read_dependency(const Node& item) {
  expect_shape(item.is_mapping(), item, "a dependency", "a mapping");
  Dependency dependency{.name = text_at(item, "name"),
                        .key = text_at(item, "alias"),
                        .range = text_at(item, "version"),
                        .repository = text_at(item, "repository"),
                        .origin = item.origin};
  if (dependency.key.empty()) dependency.key = dependency.name;
  const std::string conditions = text_at(item, "condition");
  for (const std::string_view condition : split(trimmed(conditions), ',')) {
    if (!condition.empty()) dependency.conditions.push_back(dotted(condition));
  }
  for (const Node* tag : list_at(item, "tags")) {
    expect_shape(tag->is_scalar(), *tag, "a tag", "a name");
    dependency.tags.emplace_back(tag->text());
  }
  for (const Node* import : list_at(item, "import-values")) {
    if (import->kind == Kind::string)
      dependency.imports.push_back({dotted(format("exports.{}", import->text())), {}, import->origin});
    if (!import->is_mapping()) continue;
    const std::string parent = given(*import, "parent") != nullptr ? text_at(*import, "parent") : "<nil>";
    dependency.imports.push_back(
        {dotted(text_at(*import, "child")), parent == "." ? KeyPath{} : dotted(parent), import->origin});
  }
  return dependency;
}

class ChartReader {
 public:
  ChartReader(const Loader& loader, ChartFolder::Reading& reading) : loader_(loader), reading_(reading) {}

  std::unique_ptr<const Chart> read(const ChartFolder& folder, const Origin& asked_at, std::size_t depth) {
    if (depth > deepest_subchart || ++count_ > most_charts) {
      fail(format("a chart's subcharts pass the limit of {} levels or {} charts", deepest_subchart,
                  most_charts),
           {asked_at}, "does a chart depend on itself?");
    }
    const DocumentPtr metadata = load(folder, "Chart.yaml");
    if (metadata == nullptr)
      fail(format("{} is no chart: it has no Chart.yaml", folder.name().name), {asked_at});
    auto chart =
        std::make_unique<Chart>(Chart{folder, text_at(*metadata->root, "name"),
                                      text_at(*metadata->root, "version"), load(folder, "values.yaml")});
    if (chart->name.empty() || chart->version.empty())
      fail("a chart needs a `name` and a `version`", {metadata->root->origin});
    read_dependencies(*metadata->root, *chart);
    if (const DocumentPtr requirements = load(folder, "requirements.yaml"))
      read_dependencies(*requirements->root, *chart);

    const std::vector<FolderEntry> entries = folder.list();
    if (std::ranges::find(entries, "charts", &FolderEntry::name) != entries.end())
      read_subcharts(folder.folder("charts"), *chart, depth + 1);
    if (auto& dependencies = chart->dependencies) resolve(*dependencies, *chart, depth + 1);
    return chart;
  }

 private:
  DocumentPtr load(const ChartFolder& folder, std::string_view name) {
    DocumentPtr document = folder.load(name);
    if (document != nullptr) reading_.files.push_back(document);
    return document;
  }

  static void read_dependencies(const Node& file, Chart& chart) {
    if (given(file, "dependencies") == nullptr) return;
    std::vector<Dependency>& all = chart.dependencies.emplace();
    for (const Node* item : list_at(file, "dependencies")) {
      if (all.size() == most_charts)
        fail(format("a chart has more than the limit of {} dependencies", most_charts), {item->origin});
      Dependency dependency = read_dependency(*item);
      if (const auto first = std::ranges::find(all, dependency.key, &Dependency::key); first != all.end()) {
        fail(format("two dependencies are called `{}`", dependency.key), {dependency.origin, first->origin},
             "give one an `alias`");
      }
      all.push_back(std::move(dependency));
    }
  }

  void read_subcharts(const ChartFolder& charts, Chart& chart, std::size_t depth) {
    for (const auto& [name, kind] : charts.list()) {
      if (name.starts_with('_') || name.starts_with('.') || name.ends_with(".prov")) continue;
      if (name.ends_with(".tgz")) {
        chart.subcharts.push_back(read(charts.archive(name, reading_), {}, depth));
      } else if (kind != FileKind::folder) {
        fail(format("Helm takes {} for a subchart, but it is no folder or .tgz", charts.locate(name).name),
             {}, "move it, or name it in .helmignore");
      } else if (const ChartFolder folder = charts.folder(name); !folder.list().empty()) {
        chart.subcharts.push_back(read(folder, {}, depth));
      }
    }
  }

  void resolve(std::vector<Dependency>& dependencies, Chart& chart, std::size_t depth) {
    std::set<std::string_view> missing;
    Diagnostic warning;
    for (Dependency& dependency : dependencies) {
      const auto is_named = [&](const auto& subchart) { return subchart->name == dependency.name; };
      if (std::ranges::none_of(chart.subcharts, is_named)) read_in_place(dependency, chart, depth);
      const auto found = std::ranges::find_if(chart.subcharts, [&](const auto& subchart) {
        return is_named(subchart) && meets_range(subchart->version, dependency.range);
      });
      if (found != chart.subcharts.end()) dependency.chart = found->get();
      dependency.is_missing = std::ranges::none_of(chart.subcharts, is_named);
      if (!dependency.is_missing || !missing.insert(dependency.name).second) continue;
      if (warning.places.empty()) warning.places = {dependency.origin};
      add_listed(warning.title, dependency.name);
    }
    if (missing.empty()) return;
    warning.title = format("{} not downloaded, so {} defaults are left out: {}",
                           missing.size() == 1 ? "a dependency is" : "dependencies are",
                           missing.size() == 1 ? "its" : "their", warning.title);
    if (!chart.folder.is_archived())
      warning.hint = format("run `helm dependency build {}`", chart.folder.name().name);
    loader_.workspace().warnings().add(std::move(warning));
  }

  /// A download would only copy a `file://` dependency.
  void read_in_place(const Dependency& dependency, Chart& chart, std::size_t depth) {
    constexpr std::string_view local = "file://";
    if (!dependency.repository.starts_with(local) || chart.folder.is_archived()) return;
    const FileName folder = chart.folder.locate(std::string_view(dependency.repository).substr(local.size()));
    if (loader_.workspace().files().kind(folder.path) != FileKind::folder) return;
    chart.subcharts.push_back(read({loader_, folder, dependency.origin, reading_}, dependency.origin, depth));
    loader_.workspace().warnings().add(
        {.title = format("the dependency {} is not downloaded, so it is read from {}", dependency.name,
                         folder.name),
         .severity = Severity::notice});
  }

  const Loader& loader_;
  ChartFolder::Reading& reading_;
  std::size_t count_ = 0;
};

}  // namespace

const Charts::Opened& Charts::open(const FileName& chart, const Origin& asked_at) const {
  Slot* slot = nullptr;
  {
    const std::lock_guard lock(mutex_);
    slot = &by_name_[chart.name];
  }
  const std::lock_guard lock(slot->mutex);
  if (slot->opened) return *slot->opened;
  Opened opened;
  ChartFolder::Reading reading;
  try {
    opened.chart = ChartReader(loader_, reading).read({loader_, chart, asked_at, reading}, asked_at, 0);
  } catch (const Failure& failure) {
    opened.errors = failure.diagnostics;
  }
  opened.files = std::move(reading.files);
  const std::lock_guard paths_lock(mutex_);
  for (const DocumentPtr& file : opened.files) paths_.insert(file->source->path);
  return slot->opened.emplace(std::move(opened));
}

DocumentPtr Charts::schema_of(const Chart& chart) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = schemas_.find(&chart); known != schemas_.end()) return known->second;
  DocumentPtr schema = chart.folder.load("values.schema.json", {.dialect = Dialect::helm});
  return schemas_[&chart] = std::move(schema);
}

bool Charts::has_file(const std::string& path) const {
  const std::lock_guard lock(mutex_);
  return paths_.contains(path);
}

}  // namespace lamina::helm
