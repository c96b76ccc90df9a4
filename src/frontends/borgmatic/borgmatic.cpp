#include "frontends/borgmatic/borgmatic.hpp"

#include <array>
#include <mutex>

#include "frontends/borgmatic/constants.hpp"
#include "frontends/borgmatic/installed_schema.hpp"
#include "frontends/borgmatic/jobs.hpp"
#include "frontends/borgmatic/upgrade.hpp"
#include "model/layered.hpp"
#include "value/format.hpp"

namespace lamina::borgmatic {
namespace {

constexpr auto signs = std::to_array<std::string_view>({"borgmatic.d", "borgmatic/config.yaml"});
constexpr auto options = std::to_array<FrontEndOption>({
    {"jobs", "--job", "GLOB", FrontEndOption::Shape::texts,
     "Jobs or folders of them, from the project's folder"},
    {"lamina_loader", "--lamina-loader", "", FrontEndOption::Shape::flag,
     "Read the jobs as lamina-borgmatic does"},
});

Syntax syntax_of(const Opening& opening) {
  if (opening.options.flag("lamina_loader")) return {.dialect = Dialect::borgmatic};
  return {.dialect = Dialect::borgmatic, .notation = Syntax::Notation::yaml, .follows_borgmatic = true};
}

class BorgmaticProject final : public Layered {
 public:
  explicit BorgmaticProject(const Opening& opening)
      : Layered({Dialect::borgmatic, Rules::base}),
        loader_(opening.loader),
        syntax_(syntax_of(opening)),
        directory_(directory_of(opening.inputs)),
        jobs_(find_jobs(opening)) {}

  [[nodiscard]] std::unique_ptr<HostSource> own_hosts() const override {
    std::vector<std::string> names;
    names.reserve(jobs_.by_name.size());
    for (const auto& [name, job] : jobs_.by_name) names.push_back(name);
    return std::make_unique<HostNames>(std::move(names));
  }

  [[nodiscard]] FactsFormat facts_format() const override {
    FactsFormat facts = Layered::facts_format();
    facts.names_are_paths = true;
    return facts;
  }

  [[nodiscard]] Picks usual_picks() const override {
    return jobs_.is_lone ? Picks::the_only_one : Picks::all;
  }
  [[nodiscard]] std::vector<std::string> patterns() const override { return jobs_.patterns; }
  [[nodiscard]] bool is_decided_by_selection() const override { return true; }

  [[nodiscard]] std::vector<Step> history(const Host& host, const Selection& selection,
                                          const KeyPath& key) const override {
    const auto as_written = [&](const KeyPath& path) { return Layered::history(host, selection, path); };
    try {
      return trace_through(upgraded(host, selection), key, as_written);
    } catch (const Failure&) {
      return as_written(key);
    }
  }

  [[nodiscard]] std::optional<Reference> reads(const Node& placeholder) const override {
    const std::string_view text = placeholder.text();
    if (!text.starts_with('{')) return std::nullopt;
    return Reference{{{"constants"}, {std::string(text.substr(1, text.size() - 2))}}};
  }

  void audit(const Host& host, const Selection& selection, MergeAudit& audit) const override {
    Layered::audit(host, selection, audit);
    for (const Move& move : upgraded(host, selection).moves) {
      if (move.replaced != nullptr) audit.overrides(*move.value, *move.replaced);
    }
  }

  [[nodiscard]] std::vector<SchemaUse> schemas(const Host& /*host*/,
                                               const Selection& /*selection*/) const override {
    const std::scoped_lock lock(mutex_);
    if (!schema_) schema_ = find_installed_schema(loader_.workspace().warnings());
    return *schema_ != nullptr ? std::vector{SchemaUse{*schema_}} : std::vector<SchemaUse>{};
  }

 private:
  void choose(Chooser& chooser) const override {
    chooser.attempt([&] {
      const auto job = jobs_.by_name.find(chooser.host.name);
      if (job == jobs_.by_name.end()) fail(format("there is no job `{}`", chooser.host.name));
      const auto& [file, asked_at, data] = job->second;
      const DocumentPtr document = data != nullptr ? data : loader_.require(file, syntax_, asked_at);
      chooser.note_read(document);
      const Node& root = *document->root;
      if (!root.is_mapping()) {
        fail(format("a job must be a mapping of options, but {} {}", file.name,
                    root.is_blank() ? "is empty" : format("holds {}", describe(root))),
             {root.origin}, "borgmatic takes each file for a job, so keep included files in another folder");
      }
      chooser.add({.operand = {&root, Rules::base}, .file = document});
      if (chooser.explains && root.find("constants") != nullptr)
        note_copied_constants(root, chooser.selection);
      reject_idle_tags(root);
    });
  }

  const Node* finish(Arena& arena, const Node& folded, const Host& host,
                     const Selection& selection) const override {
    return last_steps(arena, folded, host, selection).root;
  }

  [[nodiscard]] Upgraded upgraded(const Host& host, const Selection& selection) const {
    if (!selection.errors.empty()) throw Failure(selection.errors);
    Fold fold(*selection.arena);
    fold.add(selection.layers.front().operand);
    return last_steps(*selection.arena, *fold.result(), host, selection);
  }

  Upgraded last_steps(Arena& arena, const Node& folded, const Host& host, const Selection& selection) const {
    const Node& loaded = *Layered::finish(arena, folded, host, selection);
    return upgrade(arena, *apply_constants(arena, loaded, *selection.layers.front().operand.value),
                   directory_);
  }

  const Loader& loader_;
  Syntax syntax_;
  std::string directory_;
  Jobs jobs_;
  mutable std::mutex mutex_;
  mutable std::optional<DocumentPtr> schema_;
};

std::unique_ptr<ProjectModel> open_borgmatic(const Opening& opening) {
  return std::make_unique<BorgmaticProject>(opening);
}

}  // namespace

constinit const FrontEnd front_end{
    .name = "borgmatic", .signs = signs, .options = options, .takes_files = true, .open = open_borgmatic};

}  // namespace lamina::borgmatic
