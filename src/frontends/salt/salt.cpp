#include "frontends/salt/salt.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>

#include "frontends/salt/findings.hpp"
#include "frontends/salt/modules.hpp"
#include "model/facts.hpp"
#include "read/glob.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::salt {
namespace {

using Shape = FrontEndOption::Shape;
constexpr auto caller = FrontEndOption::Scope::caller;

// A bare `top.sls` is no marker, since a tree of states has one too.
constexpr auto top_files = std::to_array<std::string_view>({"top.sls"});
constexpr auto markers = std::to_array<std::string_view>({"pillar/top.sls"});
constexpr auto options = std::to_array<FrontEndOption>({
    {"pillar", "--pillar", "DIR", Shape::texts, "A root of the pillar; the first that has a file wins"},
    {"states", "--states", "DIR", Shape::texts, "A root of the states (default: salt)"},
    {"modules", "--settings", "NAME", Shape::texts, "Put this module's settings at the key NAME"},
    {"environment", "--environment", "NAME", Shape::text, "Read only this environment, as pillarenv"},
    {"merge_lists", "--merge-lists", "", Shape::flag, "As pillar_merge_lists"},
    {"merge_strategy", "--merge-strategy", "NAME", Shape::text, "As pillar_source_merging_strategy",
     merge_strategies},
    {"master_config", "--master-config", "FILE", Shape::text,
     "Take nodegroups, merging and Jinja's options from it"},
    {"skip", "--skip", "NAME", Shape::texts, "Go on without the files of this name or glob"},
    {"salt_call", "--salt-call", "PATH", Shape::text, "Render templates with this Salt", "", caller},
    {"trust_templates", "--trust-templates", "", Shape::flag, "Let templates run any code", "", caller},
    {.key = "nodegroups", .shape = Shape::data},
    {.key = "ext_pillar", .shape = Shape::data},
});

/// The ids that the top file names.
class NamedMinions final : public HostNames {
 public:
  using HostNames::HostNames;

  [[nodiscard]] std::string_view advice_on_others() const override {
    return "for a minion that the top file does not name, give `--fact id=NAME` or --hosts";
  }
};

class SaltProject final : public Layered {
 public:
  explicit SaltProject(const Opening& opening)
      : Layered({Dialect::salt, Rules::merging}),
        master_(opening),
        files_(master_),
        tops_(files_),
        modules_(files_, opening.options),
        has_inventory_(opening.inputs.inventory || opening.options.written("hosts") != nullptr),
        lacks_grains_(!has_inventory_ && opening.inputs.fact_files.empty()),
        is_report_(opening.inputs.infers_hosts) {}

  [[nodiscard]] std::unique_ptr<HostSource> own_hosts() const override {
    std::vector<std::string> ids = named_ids();
    return ids.empty() ? nullptr : std::make_unique<NamedMinions>(std::move(ids));
  }

  [[nodiscard]] std::vector<std::string> patterns() const override {
    std::set<std::string> globs;
    for (const std::string& name : master_.pillar.names()) {
      if (!name.ends_with(".sls")) continue;
      for (const NamedFile& root : master_.pillar.folders())
        globs.insert(join_path(escape_glob(fold_path(join_path(root.file.name, folder_of(name)))), "*.sls"));
    }
    return {globs.begin(), globs.end()};
  }

  /// Without an inventory, a minion that the top file does not name may load any file.
  [[nodiscard]] std::optional<std::vector<LevelPath>> levels() const override {
    if (has_inventory_) return std::nullopt;
    std::vector<LevelPath> paths;
    for (std::string& glob : patterns()) paths.push_back({.end = std::move(glob), .is_elsewhere = true});
    return paths;
  }

  [[nodiscard]] DocumentPtr read_unloaded(const FileName& file) const override {
    return files_.read_if_plain(file);
  }

  [[nodiscard]] bool is_vendored(const std::string& /*path*/) const override { return !sees_all(); }
  [[nodiscard]] bool is_decided_by_selection() const override { return !master_.trusts_templates; }
  [[nodiscard]] bool finds_unused_files() const override { return true; }

  [[nodiscard]] std::vector<Diagnostic> findings(const HostSource& hosts) const override {
    if (sees_all()) return find_unused(files_, tops_, hosts);
    warnings().add({.title = format("{}, so lint calls no line dead and no file unused",
                                    has_inventory_ ? "files are skipped" : "there is no inventory"),
                    .severity = Severity::notice});
    return {};
  }

  void audit(const Host& host, const Selection& selection, MergeAudit& audit) const override {
    Layered::audit(host, selection, audit);
    for (const auto& file : caveats_of(selection).pinned) audit.keep(*file);
  }

  /// Several files may give a module's `config`, each for a reason of its own.
  [[nodiscard]] std::vector<Step> history(const Host& host, const Selection& selection,
                                          const KeyPath& key) const override {
    std::vector<Step> steps = Layered::history(host, selection, key);
    const std::vector<Layer>& layers = selection.layers;
    for (Step& step : steps) {
      const KeyPath& from = layers[step.layer].from;
      if (from.size() != 2 || from.back().key != "config") continue;
      const auto giver = std::ranges::find_if(
          layers, [&](const Layer& layer) { return layer.file->source.get() == step.origin.source; });
      if (giver != layers.end() && giver->from.empty()) step.layer = giver - layers.begin();
    }
    return steps;
  }

  [[nodiscard]] bool knows_only_names() const override { return !has_inventory_; }

  [[nodiscard]] bool has_open_rules() const override {
    if (has_inventory_) return false;
    const auto is_open = [](const TopFile::Rule& rule) { return rule.target.is_open(); };
    const std::shared_ptr<const TopFile> top = top_for_nobody();
    return std::ranges::any_of(top->rules, is_open) ||
           std::ranges::any_of(rulebooks(), &Rulebook::is_template);
  }

  [[nodiscard]] std::vector<std::string> sample_names() const override {
    if (has_inventory_) return {};
    const std::shared_ptr<const TopFile> top = top_for_nobody();
    std::vector<std::string> ids;
    for (const TopFile::Rule& rule : top->rules)
      std::ranges::copy(rule.target.sample_ids(), std::back_inserter(ids));
    return ids;
  }

  [[nodiscard]] std::vector<FileGroup> files_read_in_part(const Host& host) const override {
    Chooser chooser(host, master_.rules, false);
    const bool lacks_id = chooser.facts.find("id") == nullptr;
    const Selection selection = select_by_name(chooser, lacks_id, lacks_id ? Reach::open : Reach::own);
    return caveats_of(selection).read_in_part;
  }

  [[nodiscard]] std::vector<UnseenLayer> unseen_layers() const override {
    if (has_inventory_) return {};
    std::vector<UnseenLayer> layers;
    for (const std::string& sls : master_.pillar.sls_names()) {
      if (std::ranges::any_of(master_.skipped, [&](auto& glob) { return matches_text(glob, sls); })) continue;
      const std::string path = replaced(sls, ".", "/");
      std::optional<FileName> file = master_.pillar.find(path + ".sls");
      if (!file) file = master_.pillar.find(path + "/init.sls");
      if (file) layers.push_back({file->name});
    }
    return layers;
  }

  [[nodiscard]] std::vector<Rulebook> rulebooks() const override {
    std::vector<Rulebook> books;
    if (master_.config != nullptr) books.push_back({master_.config});
    if (has_inventory_) return books;
    const std::shared_ptr<const TopFile> top = top_for_nobody();
    for (const DocumentPtr& file : top->documents)
      books.push_back({file, files_.read_if_plain({file->source->name, file->source->path}) == nullptr});
    for (const auto& [name, file] : files_that_lack_grains()) books.push_back({file, true});
    return books;
  }

 private:
  [[nodiscard]] std::vector<std::string> named_ids() const {
    const std::shared_ptr<const TopFile> top = top_for_nobody();
    std::vector<std::string> ids;
    for (const TopFile::Rule& rule : top->rules)
      ids.insert(ids.end(), rule.target.ids().begin(), rule.target.ids().end());
    return ids;
  }

  /// The templates that ask a minion for more than its id, with what they read. Their other branches are
  /// unseen.
  [[nodiscard]] std::map<std::string, DocumentPtr> files_that_lack_grains() const {
    std::vector<std::string> ids = named_ids();
    ids.emplace_back();  // one that no target names
    const HostNames minions(std::move(ids));
    std::map<std::string, DocumentPtr> files;
    for (std::size_t index = 0; index < minions.size(); ++index) {
      const Host minion = minions.host(index);
      Chooser chooser(minion, master_.rules, false);
      choose_layers(chooser, false);
      for (const DocumentPtr& file : caveats_of(chooser.selection).askers) files[file->source->name] = file;
    }
    return files;
  }

  [[nodiscard]] std::shared_ptr<const TopFile> top_for_nobody() const {
    const auto arena = std::make_shared<Arena>();
    const Host nobody{.facts = {make_mapping(*arena, {}), arena}};
    Chooser chooser(nobody, master_.rules, false);
    try {
      return tops_.of(chooser);
    } catch (Failure& failure) {
      failure.diagnostics.front().notes.emplace_back(
          "with no inventory (--hosts), the top file must name the hosts");
      throw;
    }
  }

  /// A report goes on as if the host lacked the grain.
  void check_is_known(const Target& target, const Node& grains) const {
    const Diagnostic* doubt = target.doubt_with_only(grains);
    if (doubt == nullptr) return;
    if (!is_report_) fail(*doubt);
    // Without its place, it is said once for each grain.
    warnings().add({.title = doubt->title, .hint = doubt->hint, .severity = Severity::notice});
  }

  [[nodiscard]] Warnings& warnings() const { return master_.loader.workspace().warnings(); }

  /// Minions that the top file does not name, and files that are skipped, may need any line.
  [[nodiscard]] bool sees_all() const { return has_inventory_ && master_.skipped.empty(); }

  void choose(Chooser& chooser) const override {
    if (has_inventory_) return choose_layers(chooser, false);
    // With no hosts at all, a report looks at a minion that no target names.
    chooser.selection =
        select_by_name(chooser, is_report_ && chooser.facts.find("id") == nullptr, Reach::own);
    const Caveats& caveats = caveats_of(chooser.selection);
    if (caveats.lacks_id && !caveats.read_in_part.empty()) {
      warnings().add({.title = format("no minion is named, so `{}` stands for its id", unknown_name),
                      .hint = "give --fact id=NAME, or name an inventory with --hosts",
                      .severity = Severity::notice});
    }
    for (const std::string& file : caveats.left_out) {
      warnings().add({.title = format("{} fails for a minion that is not known, and is left out", file),
                      .severity = Severity::notice});
    }
    if (!lacks_grains_) return;
    for (const std::string& grain : caveats.absent_grains) tell_of_unknown("a template", grain, chooser);
    for (const std::string& grain : caveats.absent_table_grains)
      tell_of_unknown("a lookup table", grain, chooser);
  }

  void tell_of_unknown(std::string_view asker, const std::string& grain, Chooser& chooser) const {
    Diagnostic doubt{.title = format("{} asks for {}, but no inventory gives grains", asker,
                                     grain == "*" ? "all grains" : format("the grain `{}`", grain)),
                     .hint =
                         "name one with --hosts or `hosts:` in lamina.yaml, or give --fact; "
                         "--facts FILE gives all that one minion has",
                     .severity = is_report_ ? Severity::notice : Severity::error};
    if (is_report_) {
      warnings().add(std::move(doubt));
    } else {
      chooser.selection.errors.push_back(std::move(doubt));
    }
  }

  /// The targets whose files a minion takes: those that match, or also those that others may match.
  enum class Reach : std::uint8_t { own, open };

  [[nodiscard]] Selection select_by_name(Chooser& asked, bool lacks_id, Reach reach) const {
    Host minion = asked.host;
    if (lacks_id)
      minion.facts = {with_id(*asked.selection.arena, asked.facts, unknown_name), asked.selection.arena};
    Chooser chooser(minion, asked.rules, asked.explains);
    chooser.selection = std::move(asked.selection);
    Caveats& caveats = caveats_of(chooser.selection);
    caveats.lacks_grains = lacks_grains_;
    caveats.lacks_id = lacks_id;
    choose_layers(chooser, lacks_grains_, reach);
    return std::move(chooser.selection);
  }

  void choose_layers(Chooser& chooser, bool checks_grains, Reach reach = Reach::own) const {
    if (master_.config != nullptr) chooser.note_read(master_.config);
    Parts pillar;
    chooser.attempt([&] { pillar = choose_pillar(chooser, checks_grains, reach); });
    modules_.choose(chooser, std::move(pillar));
  }

  Parts choose_pillar(Chooser& chooser, bool checks_grains, Reach reach) const {
    const std::shared_ptr<const TopFile> top = tops_.of(chooser);
    const Caveats* doubts = doubts_of(chooser.selection);
    // No pattern may fit the made-up id by chance.
    const bool is_anybody = doubts != nullptr && doubts->lacks_id;
    const Node& grains = is_anybody ? *with_id(*chooser.selection.arena, chooser.facts, "") : chooser.facts;
    std::vector<const TopFile::Rule*> matching;
    for (const TopFile::Rule& rule : top->rules) {
      chooser.attempt([&] {
        if ((reach == Reach::open && rule.target.is_open()) || rule.target.matches(grains))
          matching.push_back(&rule);
        if (checks_grains) check_is_known(rule.target, grains);
      });
      if (!chooser.explains) continue;
      for (const std::string& grain : rule.target.grains()) {
        chooser.selection.questions.push_back({grain, rule.written->origin,
                                               chooser.facts.find(grain) != nullptr,
                                               Selection::Question::Form::table});
      }
    }
    Parts pillar = compile_pillar(files_, *top, matching, chooser);
    // Another environment may use the same files.
    if (top->has_other_environments) pin(chooser.selection, pillar);
    return pillar;
  }

  Master master_;
  SlsFiles files_;
  TopFiles tops_;
  Modules modules_;
  bool has_inventory_;
  bool lacks_grains_;
  bool is_report_;
};

bool is_top_file(const Loader& /*loader*/, const FileName& file) { return file.name == "top.sls"; }

std::unique_ptr<ProjectModel> open_salt(const Opening& opening) {
  return std::make_unique<SaltProject>(opening);
}

}  // namespace

constinit const FrontEnd front_end{.name = "salt",
                                   .markers = markers,
                                   .signs = top_files,
                                   .options = options,
                                   .plain_files = top_files,
                                   .claims = is_top_file,
                                   .open = open_salt};

}  // namespace lamina::salt
