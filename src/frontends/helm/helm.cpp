#include "frontends/helm/helm.hpp"

#include <array>

#include "frontends/helm/dead_lines.hpp"
#include "frontends/helm/history.hpp"
#include "frontends/helm/misspelled_keys.hpp"
#include "frontends/helm/set_options.hpp"
#include "model/rule_layers.hpp"
#include "value/format.hpp"

namespace lamina::helm {
namespace {

using Shape = FrontEndOption::Shape;

constexpr auto signs = std::to_array<std::string_view>({"Chart.yaml"});
constexpr auto plain_files =
    std::to_array<std::string_view>({"Chart.yaml", "requirements.yaml", "values.schema.json"});
constexpr auto options = std::to_array<FrontEndOption>({
    {"chart", "--chart", "PATH", Shape::text, "A chart's folder or .tgz, in place of the project's"},
    {"values", "-f,--values", "FILE", Shape::texts, "A values file, over the project's layers", "",
     FrontEndOption::Scope::caller},
    {.key = "layers", .shape = Shape::data},
});

class HelmProject final : public ProjectModel {
 public:
  explicit HelmProject(const Opening& opening)
      : loader_(opening.loader), charts_(loader_), set_options_(opening.inputs.assignments) {
    std::span<const Input> files = opening.inputs.files;
    chart_ = opening.options.file("chart");
    if (chart_ && chart_->asked_at.source != nullptr) {
      const Node* written = opening.options.written("chart");
      chart_rule_ = read_layer_rules(*make_list(arena_, {&written, 1})).front();
    } else if (!chart_ && !files.empty()) {
      if (files.front().data.root != nullptr) fail("the first input must name a chart, but it is data");
      chart_ = {opening.named_by_user(files.front().name)};
      files = files.subspan(1);
    } else if (!chart_ && loader_.workspace().exists(loader_.workspace().locate("Chart.yaml"))) {
      chart_ = {loader_.workspace().locate(".")};
    } else if (!chart_) {
      fail("no chart is named, and there is no Chart.yaml here", {},
           "write `chart: PATH` in the project file, or give --chart PATH");
    }
    if (const Node* layers = opening.options.written("layers"))
      layers_.emplace(opening, *layers, helm_syntax);
    for (const Input& input : files) {
      values_.push_back(input.data.root != nullptr ? Values{document_of(input.name, input.data)}
                                                   : Values{nullptr, opening.named_by_user(input.name)});
    }
    for (NamedFile& file : opening.options.files("values"))
      values_.push_back({nullptr, std::move(file.file)});
  }

  [[nodiscard]] Tree render(const Host& host) const override {
    return render_selected(host, choose(host, false));
  }

  [[nodiscard]] Tree render_selected(const Host& /*host*/, const Selection& selection) const override {
    if (!selection.errors.empty()) throw Failure(selection.errors);
    return {
        release_of(selection).values(*selection.arena, values_of(selection.layers), selection.layers.size()),
        selection.arena};
  }

  [[nodiscard]] Selection select(const Host& host) const override { return choose(host, true); }

  [[nodiscard]] std::vector<Step> history(const Host& /*host*/, const Selection& selection,
                                          const KeyPath& key) const override {
    return trace_release(selection, key);
  }

  void audit(const Host& host, const Selection& selection, MergeAudit& audit) const override {
    static_cast<void>(render_selected(host, selection));
    keep_for_unknown_hosts(host, selection, audit);
    // What the caller names overrides a file in this run only.
    audit_release(selection, values_.empty() && set_options_.empty(), audit);
    misspelled_keys_.add(selection);
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::helm; }

  [[nodiscard]] FactsFormat facts_format() const override {
    FactsFormat facts = ProjectModel::facts_format();
    facts.syntax = {};  // Helm never reads them
    return facts;
  }

  [[nodiscard]] std::vector<std::string> patterns() const override {
    return layers_ ? layers_->patterns() : std::vector<std::string>{};
  }

  /// Nothing can be told of a release whose chart is not known.
  [[nodiscard]] std::optional<std::vector<LevelPath>> levels() const override {
    if (!layers_ || (chart_rule_ && !level_of(*chart_rule_).parts.empty())) return std::nullopt;
    return layers_->levels();
  }

  [[nodiscard]] DocumentPtr read_unloaded(const FileName& file) const override {
    return layers_ ? layers_->read_unloaded(file) : nullptr;
  }

  /// A chart serves releases that the project does not know.
  [[nodiscard]] bool is_vendored(const std::string& path) const override { return charts_.has_file(path); }

  [[nodiscard]] std::vector<Diagnostic> findings(const HostSource& /*hosts*/) const override {
    return misspelled_keys_.findings();
  }

  [[nodiscard]] std::vector<SchemaUse> schemas(const Host& /*host*/,
                                               const Selection& selection) const override {
    std::vector<SchemaUse> uses;
    if (selection.state == nullptr) return uses;
    for (const Part* part : release_of(selection).parts) {
      if (DocumentPtr schema = charts_.schema_of(*part->chart)) uses.push_back({std::move(schema), part->at});
    }
    return uses;
  }

 private:
  /// Data that a program gives, or else a file.
  struct Values {
    DocumentPtr data;
    FileName file;
  };

  [[nodiscard]] Selection choose(const Host& host, bool explains) const {
    Chooser chooser(host, Rules::merging, explains);
    Selection& selection = chooser.selection;
    selection.arena->keep(host.facts.arena);
    const Chart* chart = nullptr;
    chooser.attempt([&] { chart = &open_chart(chooser); });
    if (layers_) layers_->choose(chooser);
    for (const Values& values : values_) {
      chooser.attempt([&] {
        chooser.add_file(values.data != nullptr ? values.data
                                                : loader_.require(values.file, helm_syntax, {}));
      });
    }
    chooser.attempt([&] { set_options_.choose(chooser); });
    if (chart != nullptr) chooser.attempt([&] { add_defaults(*chart, selection); });
    return std::move(selection);
  }

  const Chart& open_chart(Chooser& chooser) const {
    NamedFile named = chart_.value();
    if (chart_rule_) {
      const std::vector<LayerPath> paths =
          paths_for_host(*chart_rule_, chooser, Dialect::yaml, loader_.guards_layers());
      if (paths.size() != 1)
        fail(format("a release has one chart, but its facts name {}", paths.size()), {named.asked_at});
      named.file = loader_.workspace().locate(paths.front().path);
    }
    const Charts::Opened& opened = charts_.open(named.file, named.asked_at);
    for (const DocumentPtr& file : opened.files) chooser.note_read(file);
    if (opened.chart == nullptr) throw Failure(opened.errors);
    return *opened.chart;
  }

  /// The user's values decide which subcharts there are, so the lowest layers are chosen last.
  static void add_defaults(const Chart& chart, Selection& selection) {
    Arena& arena = *selection.arena;
    const auto release =
        std::make_shared<Release>(chart, *merge_given(arena, values_of(selection.layers)), selection);
    std::vector<Layer> layers;
    for (const Part* part : release->parts) {
      const Node* defaults = part->defaults != nullptr ? part->defaults : make_mapping(arena, {});
      layers.push_back(
          {.operand = {nest_under(arena, part->at, defaults, defaults->origin), Rules::merging},
           .file = part->chart->values,
           .under = part->at,
           .reason = format("it is a default of the chart {} {}", part->chart->name, part->chart->version)});
    }
    selection.layers.insert(selection.layers.begin(), layers.begin(), layers.end());
    selection.state = release;
  }

  const Loader& loader_;
  Arena arena_;
  Charts charts_;
  std::optional<NamedFile> chart_;
  std::optional<LayerRule> chart_rule_;  ///< if the project file names the chart
  std::optional<RuleLayers> layers_;
  std::vector<Values> values_;
  SetOptions set_options_;
  mutable MisspelledKeys misspelled_keys_;
};

std::unique_ptr<ProjectModel> open_helm(const Opening& opening) {
  return std::make_unique<HelmProject>(opening);
}

}  // namespace

constinit const FrontEnd front_end{.name = "helm",
                                   .signs = signs,
                                   .options = options,
                                   .plain_files = plain_files,
                                   .takes_files = true,
                                   .takes_assignments = true,
                                   .open = open_helm};

}  // namespace lamina::helm
