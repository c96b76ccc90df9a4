#include "frontends/salt/pillar.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "frontends/salt/aliases.hpp"
#include "model/shapes.hpp"
#include "read/glob.hpp"
#include "read/python.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace lamina::salt {
namespace {

/// Why a file is read.
struct Asking {
  std::string_view sls;
  Origin at;
  const std::string& reason;
  const Node* defaults = nullptr;
};

/// One item of an `include`.
struct Inclusion {
  const Node* name;
  KeyPath key;
};

/// Salt keeps an item's `defaults` for the plain names after it, and for the files that those include.
Inclusion read_inclusion(const Node& item, const Node*& defaults) {
  constexpr std::string_view shape = "a name, or `NAME: {key: KEY, defaults: {...}}`";
  if (item.kind == Kind::string) return {&item};
  expect_shape(item.is_mapping() && item.size > 0, item, "an included file", shape);
  const auto& [name, options] = item.entries().front();
  expect_shape(name->kind == Kind::string && options->is_mapping(), *options, "an included file", shape);
  defaults = given(*options, "defaults");
  if (defaults != nullptr) expect_shape(defaults->is_mapping(), *defaults, "`defaults`", "a mapping");
  Inclusion inclusion{name};
  const Node* key = options->find("key");
  if (!is_truthy(key)) return inclusion;
  expect_shape(key->kind == Kind::string, *key, "`key`", "a string");
  for (const std::string_view step : split(key->text(), ':')) inclusion.key.push_back({std::string(step)});
  return inclusion;
}

Diagnostic other_environment_error(const TopFile::Rule& rule) {
  return {format("this target matches, so Salt would also merge the pillar of the environment `{}`",
                 name_of(*rule.other_environment)),
          {rule.written->origin},
          std::string(environment_hint)};
}

bool is_same_part(const Layer& one, const Layer& other) {
  return one.under == other.under &&
         find_path(*one.operand.value, one.under) == find_path(*other.operand.value, other.under);
}

/// A file's own values and those of its includes, in the order in which Salt merges them.
struct Gathering {
  Parts parts;
  std::size_t operands = 0;
  std::string first;  ///< the first operand's name, if it is what Salt remembers of that file
  Parts second;
};

class Compilation {
 public:
  Compilation(const SlsFiles& files, const TopFile& top, Chooser& chooser)
      : files_(files), master_(files.master), top_(top), chooser_(chooser), selection_(chooser.selection) {}

  Parts run(std::span<const TopFile::Rule* const> rules) {
    Parts pillar;
    std::unordered_set<std::string_view> named;
    for (const TopFile::Rule* rule : rules) {
      if (rule->other_environment != nullptr) {
        if (!rule->names.empty()) selection_.errors.push_back(other_environment_error(*rule));
        continue;
      }
      for (const Node* name : rule->names) {
        if (!named.insert(name->text()).second) continue;
        chooser_.attempt([&] {
          std::vector<std::string> matches =
              has_wildcard(name->text()) ? available(name->text(), name->origin) : std::vector<std::string>{};
          if (matches.empty()) matches.emplace_back(name->text());
          for (const std::string& sls : matches) append(pillar, read({sls, name->origin, rule->reason}, 0));
        });
      }
    }
    add_changes_through_aliases(selection_, pillar, chooser_.explains);
    return pillar;
  }

 private:
  void append(Parts& parts, Parts more) const {
    check_limits(parts.size() + more.size(), 0, 0, top_.documents.front()->root->origin);
    parts.insert(parts.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  }

  /// The names that fit a glob, among those of the files that there are.
  [[nodiscard]] std::vector<std::string> available(std::string_view glob, const Origin& at) const {
    std::vector<std::string> names;
    if (!has_wildcard(glob)) {
      const auto file = glob.find('/') == std::string_view::npos ? files_.find(glob, at) : nullptr;
      const bool is_listed_so = !glob.ends_with(".init") && glob.find("..") == std::string_view::npos;
      if (file != nullptr && is_listed_so) names.emplace_back(glob);
      return names;
    }
    const std::vector<std::string>& all = master_.pillar.sls_names();
    const std::string_view start = glob.substr(0, glob.find_first_of("*?["));
    for (auto name = std::lower_bound(all.begin(), all.end(), start);
         name != all.end() && name->starts_with(start); ++name) {
      if (matches_text(glob, *name)) names.push_back(*name);
    }
    return names;
  }

  [[noreturn]] void fail_missing(const Asking& asking) const {
    const std::string path = replaced(asking.sls, ".", "/");
    const std::vector<std::string>& all = master_.pillar.sls_names();
    std::string hint = did_you_mean(asking.sls, std::vector<std::string_view>(all.begin(), all.end()));
    fail({.title = format("the pillar has no file for `{}`", asking.sls),
          .places = {asking.at},
          .hint = hint.empty() ? "--skip NAME goes on without it; so does Salt under `- ignore_missing: true`"
                               : hint,
          .notes = {format("tried {0}.sls and {0}/init.sls, in {1}", path, master_.pillar.describe())}});
  }

  /// A file with all that it includes.
  Parts read(const Asking& asking, std::size_t depth) {
    if (std::ranges::any_of(master_.skipped, [&](auto& glob) { return matches_text(glob, asking.sls); })) {
      if (chooser_.explains) selection_.skipped.push_back({std::string(asking.sls), "`skip` names it"});
      return {};
    }
    const std::shared_ptr<const Sls> file = files_.find(asking.sls, asking.at);
    if (file == nullptr) {
      if (!top_.optional.contains(asking.sls)) fail_missing(asking);
      if (chooser_.explains)
        selection_.skipped.push_back(
            {std::string(asking.sls), "there is no such file, and `ignore_missing` allows that"});
      return {};
    }
    if (depth > limits::chain)
      fail(format("a chain of includes is longer than the limit of {}", limits::chain), {asking.at});
    const auto rendered = files_.render(*file, {chooser_.facts, asking.sls, asking.defaults});
    if (Caveats* doubts = doubts_of(selection_);
        doubts != nullptr && doubts->lacks_id && rendered->reads_id && rendered->has_stopped) {
      for (const DocumentPtr& input : rendered->inputs) chooser_.note_read(input);
      doubts->note_read_in_part(rendered->inputs);
      doubts->left_out.push_back(file->source->name);
      read_[std::string(asking.sls)] = {};
      return {};
    }
    const Node& root = *rendered->use(chooser_).root;
    if (is_truthy(&root)) expect_shape(root.is_mapping(), root, "a pillar's file", "a mapping");

    Parts own;
    if (rendered->own != nullptr) {
      std::string reason = chooser_.explains ? asking.reason : "";
      if (chooser_.explains && !rendered->caveat.empty()) reason += "; " + rendered->caveat;
      own.push_back({.operand = {rendered->own, master_.rules},
                     .file = rendered->document,
                     .reason = std::move(reason)});
    }
    read_[std::string(asking.sls)] = own;
    const Node* includes = root.find("include");
    if (includes == nullptr) return own;

    expect_shape(includes->is_list(), *includes, "`include`", "a list");
    Gathering all;
    if (master_.includes_override) all = {own, 1, std::string(asking.sls)};
    Parts& parts = all.parts;
    const Node* defaults = asking.defaults;
    for (const Node* item : includes->items()) {
      chooser_.attempt([&] {
        const Inclusion inclusion = read_inclusion(*item, defaults);
        const std::string reason =
            chooser_.explains ? format("{} includes it, and {}", to_string(item->origin), asking.reason) : "";
        for (const std::string& sls : included_names(*inclusion.name, asking.sls, *file))
          include({sls, item->origin, reason, defaults}, inclusion.key, depth + 1, all);
        drop_repeat(parts);
      });
    }
    if (!master_.includes_override) {
      gather(all, std::move(own), {});
      overwrite_first(all);
    }
    add_changes_through_aliases(selection_, parts, chooser_.explains);
    join_if_needed(selection_, parts, false);
    return std::move(parts);
  }

  /// Salt looks for a name without its leading dots, and then as a relative one, and takes all that it finds.
  [[nodiscard]] std::vector<std::string> included_names(const Node& written, std::string_view includer,
                                                        const Sls& file) const {
    std::string name(written.text());
    std::string from_top = name.substr(std::min(name.find_first_not_of('.'), name.size()));
    std::replace(from_top.begin(), from_top.end(), '/', '.');
    if (name.starts_with('.')) {
      const std::size_t end = file.name.ends_with("/init.sls") ? includer.size() : includer.rfind('.');
      name = end == std::string_view::npos ? name.substr(1) : std::string(includer.substr(0, end)) + name;
    }
    std::vector<std::string> names = available(from_top, written.origin);
    for (std::string& match : available(name, written.origin)) names.push_back(std::move(match));
    if (names.empty()) names.push_back(std::move(name));
    return names;
  }

  /// A file that has been read already gives only its own values, without its includes.
  void include(const Asking& asking, const KeyPath& key, std::size_t depth, Gathering& all) {
    const auto known = read_.find(std::string(asking.sls));
    const bool is_known = known != read_.end();
    Parts more = is_known ? known->second : read(asking, depth);
    if (is_known && more.size() > 1) pin(selection_, more);
    if (more.empty()) return;
    const Parts& remembered = read_.at(std::string(asking.sls));
    const bool is_remembered = key.empty() && std::ranges::equal(more, remembered, is_same_part);
    if (!key.empty()) join_if_needed(selection_, more, true);
    for (Layer& part : more) {
      if (is_known) part.reason = asking.reason;
      if (key.empty()) continue;
      part.operand.value = nest_under(*selection_.arena, key, part.operand.value, {part.file->source.get()});
      part.under.insert(part.under.begin(), key.begin(), key.end());
    }
    gather(all, std::move(more), is_remembered ? asking.sls : "");
    if (master_.includes_override) overwrite_first(all);
  }

  void gather(Gathering& all, Parts more, std::string_view name) const {
    if (more.empty()) return;
    if (++all.operands == 1) all.first = name;
    if (all.operands == 2 && master_.overwrites()) all.second = more;
    append(all.parts, std::move(more));
  }

  /// Salt's `overwrite` changes its lower operand in place, which shows if that file is included again.
  void overwrite_first(Gathering& all) {
    const Parts second = std::exchange(all.second, {});
    if (second.empty() || all.first.empty()) return;
    Arena& arena = *selection_.arena;
    Parts& first = read_[all.first];
    const Node& lower = *fold_layers(arena, first);
    std::vector<Entry> changes;
    for (const Entry& entry : fold_layers(arena, second)->entries()) {
      if (const Node* below = lower.find(*entry.key); below != nullptr && below != entry.value)
        changes.push_back(entry);
    }
    if (!changes.empty())
      first.push_back({.operand = {make_mapping(arena, changes), master_.rules}, .file = second.back().file});
  }

  /// Salt finds most included files twice. Merging the same run of files again changes nothing.
  static void drop_repeat(Parts& parts) {
    for (std::ptrdiff_t length = 1; 2 * length <= std::ssize(parts); ++length) {
      const auto repeat = parts.end() - length;
      if (!std::equal(repeat, parts.end(), repeat - length, is_same_part)) continue;
      parts.erase(repeat, parts.end());
      return;
    }
  }

  const SlsFiles& files_;
  const Master& master_;
  const TopFile& top_;
  Chooser& chooser_;
  Selection& selection_;
  std::unordered_map<std::string, Parts> read_;  ///< each file's own values, by its name
};

}  // namespace

Parts compile_pillar(const SlsFiles& files, const TopFile& top, std::span<const TopFile::Rule* const> rules,
                     Chooser& chooser) {
  return Compilation(files, top, chooser).run(rules);
}

}  // namespace lamina::salt
