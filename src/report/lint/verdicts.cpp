#include "report/lint/verdicts.hpp"

#include <algorithm>

#include "merge/directives.hpp"
#include "value/format.hpp"

namespace lamina::audit {
namespace {

bool is_anchor(const Node& node) { return node.has(anchored) && !node.has(aliased); }

bool defines_anchor(const Node& node) {
  if (!node.has(holds_marks) || node.has(aliased)) return false;
  if (is_anchor(node)) return true;
  if (node.is_mapping()) {
    return std::any_of(node.entries().begin(), node.entries().end(), [](const Entry& entry) {
      return is_anchor(*entry.key) || defines_anchor(*entry.value);
    });
  }
  const auto any_in = [](std::span<const Node* const> items) {
    return std::any_of(items.begin(), items.end(), [](const Node* item) { return defines_anchor(*item); });
  };
  return (node.is_list() || node.kind == Kind::include_list) &&
         (any_in(node.items()) || any_in(steering_of(node).all.omits));
}

/// For an entry's value: only in flow style can a key or an item follow on the line of the entry's key.
bool is_in_braces(const Node& value) {
  if (value.is_mapping())
    return value.size > 0 && value.entries().front().key->origin.line == value.origin.line;
  const auto omits = steering_of(value).all.omits;
  return !omits.empty() && omits.front()->origin.line == value.origin.line;
}

/// What must go along with a mapping's only entry, since a blank `key:` would be a null.
struct Parents {
  const Node* outermost = nullptr;  ///< the key of the highest one
  bool matter = false;              ///< one has a tag or an anchor, or hides something
  bool reach_list = false;          ///< one is a list's item
  bool are_new = false;             ///< one would be missing from the result without them
  bool give_place = false;          ///< one would stand elsewhere in the result without them
  const Node* braced = nullptr;     ///< the key of the nearest one, if that can stay as `{}`

  [[nodiscard]] bool can_go() const { return !matter && !reach_list; }
};

/// Goes through one file as it was written.
class FileJudge {
 public:
  FileJudge(const Ledger& ledger, const FileRecord& file, bool has_hosts, Verdicts& verdicts)
      : ledger_(ledger), file_(file), has_hosts_(has_hosts), verdicts_(verdicts) {}

  /// `emptied` are the parents that go if the node loses all that it holds.
  void visit(const Node& node, Parents emptied) {
    if (node.has(aliased)) return;
    emptied.matter = emptied.matter || node.has(anchored | secret | omitted) || node.steering() != nullptr ||
                     !node.tag().empty();
    if (node.is_mapping()) {
      for (const Entry& entry : node.entries())
        visit_entry(node, entry, node.size == 1 ? emptied : Parents{});
    } else if (node.is_list()) {
      visit_list(node, emptied);
    }
  }

 private:
  void visit_list(const Node& list, const Parents& emptied) {
    const auto omits = steering_of(list).all.omits;
    Parents of_item = list.size == 1 ? emptied : Parents{};
    of_item.reach_list = true;
    of_item.braced = nullptr;
    path_.emplace_back();
    for (std::size_t index = 0; index < list.size; ++index) {
      path_.back().index = index;
      visit(*list.items()[index], of_item);
    }
    path_.pop_back();
    for (const Node* omit : omits) {
      const Tally* tally = file_.find(omit->origin);
      if (tally != nullptr && tally->is_never_hit(is_omit) && !file_.is_pinned)
        judge_omit(list, *omit, *tally);
    }
  }

  void visit_entry(const Node& mapping, const Entry& entry, Parents parents) {
    static const Tally unused;
    const Tally* found = file_.find(entry.key->origin);
    const Tally& tally = found != nullptr ? *found : unused;
    // A lookup's items may go with their last branch.
    if (tally.has(is_branch) && tally.uses == 0) parents.reach_list = false;
    path_.push_back({std::string(name_of(*entry.key))});
    entry_ = {&entry, &tally, parents};
    if (tally.is_never_hit(is_when) && !defines_anchor(mapping)) {
      add(rule::unused_branch, entry.key->origin,
          "no host meets this `when`; correct it, or delete the layer");
    } else if (!file_.is_pinned) {
      judge_entry();
    }
    if (parents.outermost == nullptr) parents.outermost = entry.key;
    if (tally.has(is_branch)) parents.reach_list = false;
    parents.matter =
        parents.matter || tally.has(needed | shields) || entry.key->has(anchored | has_merge_key);
    parents.are_new = parents.are_new || tally.has(creates);
    parents.give_place = parents.give_place || tally.has(gives_place);
    parents.braced = is_in_braces(*entry.value) ? entry.key : nullptr;
    visit(*entry.value, parents);
    path_.pop_back();
  }

  void judge_entry() {
    const Tally& tally = *entry_.tally;
    const Node& value = *entry_.written->value;
    const Origin& at = entry_.written->key->origin;
    if (tally.has(is_branch)) {
      if (tally.has(hit) || tally.uses > 0 || !is_deletable()) return;
      return add(
          rule::unused_branch, at,
          format("no host selects the branch `{}`; correct its name, or {}", path_.back().key, deletion()));
    }
    if (tally.is_idle() && tally.has(removal)) {
      judge_removal(value, at);
    } else if (tally.is_idle() && !tally.has(only_omits) &&
               !(tally.has(respelled) && ledger_.reads_spelling) && is_deletable()) {
      add(rule::no_effect, at,
          format("`{}` already has this value{}, from {}; {}", key(), everywhere(), locate(tally.below),
                 deletion()));
      note_dead(at, tally.below);
    }
    const bool is_leaf = !value.is_mapping() || value.size == 0 || value.has(aliased);
    const bool exposes = tally.has(shields) || (tally.has(covers) && tally.has(needs_bare)) ||
                         (tally.has(spends_retain) && ledger_.retain_would_reach);
    if (tally.is_overridden() && is_leaf && !exposes && is_deletable()) {
      const bool moves_key = tally.has(gives_place) || (entry_.parents.give_place && entry_.parents.can_go());
      add(rule::never_wins, at,
          format("`{}` is overridden{}, by {}; {}{}", key(), everywhere(), locate(tally.above), deletion(),
                 moves_key ? ", unless the order of keys matters" : ""));
      note_dead(at, tally.above, moves_key);
    }
  }

  void judge_removal(const Node& value, const Origin& at) {
    const bool is_tag = value.kind == Kind::deletion;
    const std::string fault = format("this {} removes nothing{}, as `{}` is not set below it",
                                     is_tag ? "!delete" : "null", anywhere(), key());
    if (entry_.parents.are_new && entry_.parents.braced == nullptr) {
      doubt(at, fault + ", and it makes an empty mapping; correct the key, or write `{}` if that is meant");
    } else if (is_deletable()) {
      add(rule::no_target, at,
          format("{}; correct the key{}, or {}", fault, is_tag ? "" : ", write `!!null` to set a null",
                 deletion()));
      note_dead(at);
    }
  }

  void judge_omit(const Node& list, const Node& omit, const Tally& tally) {
    if (defines_anchor(omit)) return;
    const std::string fault = format("this !omit removes nothing from `{}`{}", key(), anywhere());
    if (tally.has(appends)) {
      return doubt(omit.origin,
                   fault + ", but it makes its list append; correct it, or tag the list !append instead");
    }
    if (list.size > 0 || steering_of(list).all.omits.size() > 1) {
      add(rule::no_target, omit.origin, fault + "; correct it, or delete it");
      return note_dead(omit.origin);
    }
    // Without its only item, the list would replace the one below: the whole entry must go.
    const Directive& tags = steering_of(list).all;
    const bool is_tagged = tags.retain || tags.list_tag != ListTag::none;
    const bool is_entry = entry_.written != nullptr && entry_.written->value == &list;
    if (is_entry && entry_.tally->is_idle() && is_deletable()) {
      add(rule::no_target, omit.origin,
          format("{}; correct it, or {}", fault, deletion(format("`{}`", path_.back().key))));
      note_dead(entry_.written->key->origin);
    } else if (is_entry && is_in_braces(list) && !list.has(anchored) &&
               (is_tagged || !entry_.tally->has(only_omits))) {
      add(rule::no_target, omit.origin, fault + "; correct it or its key, or delete it, which leaves `[]`");
      note_dead(omit.origin);
    } else if (is_entry && !entry_.tally->is_idle()) {
      doubt(omit.origin,
            fault + ", but its list may count as `[]`; correct it, or write the list that you mean");
    }
  }

  [[nodiscard]] bool is_deletable() const {
    return (entry_.parents.can_go() || entry_.parents.braced != nullptr) && !entry_.tally->has(needed) &&
           !is_anchor(*entry_.written->key) && !defines_anchor(*entry_.written->value);
  }

  [[nodiscard]] std::string deletion(std::string_view what = "it") const {
    const Parents& parents = entry_.parents;
    if (parents.braced != nullptr && (!parents.can_go() || (parents.are_new && entry_.tally->has(removal))))
      return format("delete {}, which leaves `{}: {{}}`", what, name_of(*parents.braced));
    const Node* parent = parents.outermost;
    if (parent == nullptr) return format("delete {}", what);
    return format("delete {} along with `{}` (line {}), which holds nothing else", what, name_of(*parent),
                  parent->origin.line);
  }

  [[nodiscard]] std::string locate(const Culprit& culprit) const {
    if (culprit.file == nullptr) return "another layer";
    const std::string& name = ledger_.record_of(culprit).name;
    const std::string place = culprit.line == 0 ? name : format("{}:{}", name, culprit.line);
    return culprit.has_others ? place + " and elsewhere" : place;
  }

  [[nodiscard]] std::string key() const { return to_string(path_); }
  [[nodiscard]] const char* everywhere() const { return has_hosts_ ? " on every host that loads it" : ""; }
  [[nodiscard]] const char* anywhere() const { return has_hosts_ ? " on any host" : ""; }

  /// A link may have given the file another name than the one that it was read by.
  [[nodiscard]] Place place_at(const Origin& at) const {
    const Source& read = *file_.document->source;
    return read.name == file_.name ? Origin{&read, at.line, at.column}
                                   : place_in(file_.name, at.line, at.column);
  }

  void add(std::string_view rule, const Origin& at, std::string message) {
    verdicts_.findings.push_back(make_finding(rule, place_at(at), std::move(message)));
  }
  /// For the finding that was added last.
  void note_dead(const Origin& member, const Culprit& culprit = {}, bool moves_key = false) {
    if (!verdicts_.lists_dead_lines) return;
    const Diagnostic& finding = verdicts_.findings.back();
    std::string because_of;
    if (culprit.file != nullptr && !culprit.has_others) {
      const FileRecord& file = ledger_.record_of(culprit);
      because_of = file.document == nullptr              ? file.vendored_path
                   : file.document->source->path.empty() ? ""
                                                         : file.key;
    }
    verdicts_.dead_lines.push_back({finding.rule, finding.places.front(), file_.document, member, path_,
                                    entry_.written != nullptr ? entry_.written->value : nullptr,
                                    std::move(because_of), moves_key});
  }
  void doubt(const Origin& at, std::string message) {
    verdicts_.doubts.push_back(
        {.title = std::move(message), .places = {place_at(at)}, .severity = Severity::warning});
  }

  const Ledger& ledger_;
  const FileRecord& file_;
  bool has_hosts_;
  Verdicts& verdicts_;
  KeyPath path_;
  /// The entry that was entered last.
  struct {
    const Entry* written = nullptr;
    const Tally* tally = nullptr;
    Parents parents;
  } entry_;
};

}  // namespace

Verdicts judge(const Ledger& ledger, bool has_hosts, bool lists_dead_lines) {
  Verdicts verdicts{.lists_dead_lines = lists_dead_lines};
  for (const auto& [path, file] : ledger.records()) {
    if (file.document == nullptr) continue;
    FileJudge(ledger, file, has_hosts, verdicts).visit(*file.document->written, {.matter = file.is_value});
    for (const auto& [key, remark] : file.remarks) {
      const Tally* tally = file.tallies.find(remark.entry);
      if (file.is_pinned || tally == nullptr || tally->uses != remark.uses) continue;
      const Place place = place_in(file.name, key.first >> 32U, static_cast<std::uint32_t>(key.first));
      verdicts.findings.push_back(make_finding(key.second, place, remark.message));
    }
  }
  return verdicts;
}

}  // namespace lamina::audit
