#include "report/diff/causes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "read/equality.hpp"
#include "value/expression.hpp"
#include "value/hash.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_changes_traced = 256;
constexpr std::size_t most_traced_for_a_key = 8;
constexpr std::size_t most_keys_followed = 32;  // for one change

/// One written thing that bears on a key: a value, a deletion, a list item or an `!omit`.
struct Contribution {
  Origin origin;
  bool omits;
  std::uint64_t value;
  bool counts;  ///< not replaced by a later step

  /// Without the line, which any edit above it moves.
  [[nodiscard]] std::uint64_t identity() const {
    return mixed_hash(mixed_hash(value, omits ? 1 : 0), origin.source->name);
  }
};

std::string_view file_of_value(const Node& value) {
  return value.origin.source != nullptr ? std::string_view(value.origin.source->name) : "";
}

std::size_t times_within(const Node& tree, const Node& value) {
  if (file_of_value(tree) == file_of_value(value) && equivalent(tree, value)) return 1;
  std::size_t times = 0;
  for (std::size_t at = 0; tree.is_collection() && at < tree.size; ++at)
    times += times_within(*tree.child(at), value);
  return times;
}

/// One host on one side.
class TracedHost {
 public:
  TracedHost(const Fleet& fleet, std::size_t index)
      : model_(fleet.model()),
        host_(fleet.host(index)),
        selection_(model_.select(host_)),
        result_(model_.render_selected(host_, selection_)) {}

  [[nodiscard]] const Node* find(const Reference& target) const {
    return find_path(target.is_fact ? *host_.facts.root : *result_.root, target.path);
  }

  /// The file that `!text` read this value from, if any.
  [[nodiscard]] const Source* text_file_of(const Node* value) const {
    if (value == nullptr || value->kind != Kind::string) return nullptr;
    for (const Document* document : with_includes(selection_.files)) {
      const bool is_this =
          document->root->data == value->data && document->source->text.starts_with(value->text());
      if (is_this) return document->source.get();
    }
    return nullptr;
  }

  [[nodiscard]] std::vector<Contribution> contributions(const KeyPath& key) const {
    std::vector<Step> steps = model_.history(host_, selection_, key);
    std::reverse(steps.begin(), steps.end());
    std::vector<Contribution> found;
    bool counts = true;
    for (const Step& step : steps) {
      const Node* value = step.parent ? nullptr : step.value;
      const bool omits = step.action == Action::omit;
      if (value != nullptr && value->is_list() && value->size != 0) {
        for (const Node* item : value->items())
          found.push_back({item->origin, omits, fingerprint(*item), counts});
      } else {
        found.push_back({step.origin, omits, value != nullptr ? fingerprint(*value) : 0, counts});
      }
      counts = counts && step.action != Action::set && step.action != Action::remove;
    }
    std::erase_if(found, [](const Contribution& one) { return one.origin.source == nullptr; });
    return found;
  }

  /// How often a key's history has this value in this value's file.
  [[nodiscard]] std::size_t times_written(const KeyPath& key, const Node& value) const {
    std::size_t times = 0;
    for (const Step& step : model_.history(host_, selection_, key)) {
      if (step.value != nullptr) times += times_within(*step.value, value);
    }
    return times;
  }

 private:
  const ProjectModel& model_;
  Host host_;
  Selection selection_;
  Tree result_;
};

/// The places of what counts on one side and is not written on the other.
std::vector<ChangeSite> unmatched_sites(const std::vector<Contribution>& own,
                                        const std::vector<Contribution>& other, bool on_old_side) {
  std::unordered_map<std::uint64_t, std::size_t> written(other.size());
  for (const Contribution& one : other) ++written[one.identity()];
  std::vector<ChangeSite> sites;
  for (const Contribution& one : own) {
    if (const auto match = written.find(one.identity()); match != written.end() && match->second > 0) {
      --match->second;
    } else if (one.counts) {
      sites.push_back({one.origin.source->name, one.origin.line, on_old_side});
    }
  }
  return sites;
}

class CauseSearch {
 public:
  CauseSearch(const TracedHost& before, const TracedHost& after) : before_(before), after_(after) {}

  void follow(const Reference& target) {
    const Node* old_value = before_.find(target);
    const Node* new_value = after_.find(target);
    if (old_value != nullptr && new_value != nullptr && equivalent(*old_value, *new_value)) return;
    if (followed_.size() == most_keys_followed || !followed_.insert(to_string(target)).second) return;
    if (compare_text_files(before_.text_file_of(old_value), after_.text_file_of(new_value))) return;
    if (!target.is_fact && compare_histories(target.path, new_value)) return;
    if (new_value == nullptr) return;
    if (new_value->is_computed() || new_value->is_list()) {
      follow_references(*new_value);
    } else if (new_value->origin.source != nullptr && followed_.size() > 1) {
      add({new_value->origin.source->name, new_value->origin.line});
    }
  }

  /// For a field inside a list, unless its own line is what changed.
  void follow_field(const KeyPath& list, const Node& old_value, const Node& new_value) {
    const Node* old_formula = old_value.formula();
    const Node* new_formula = new_value.formula();
    const bool was_rewritten =
        old_formula != nullptr && new_formula != nullptr && old_formula->text() != new_formula->text();
    if (compare_text_files(before_.text_file_of(&old_value), after_.text_file_of(&new_value))) return;
    followed_.insert(to_string(Reference{list}));
    if (old_value.is_computed() && new_value.is_computed() && !was_rewritten)
      return follow_references(new_value);
    const bool has_lost_override =
        file_of_value(old_value) != file_of_value(new_value) && old_value.origin.source != nullptr &&
        after_.times_written(list, new_value) <= before_.times_written(list, new_value);
    if (has_lost_override) add({old_value.origin.source->name, old_value.origin.line, true});
  }

  std::vector<ChangeSite> take() { return std::move(sites_); }

 private:
  bool compare_text_files(const Source* before, const Source* after) {
    if (before == nullptr || after == nullptr || before->name != after->name) return false;
    const std::string& text = after->text;
    const auto first =
        std::mismatch(text.begin(), text.end(), before->text.begin(), before->text.end()).first;
    add({after->name, origin_at(*after, static_cast<std::size_t>(first - text.begin())).line});
    return true;
  }

  bool compare_histories(const KeyPath& key, const Node* new_value) {
    const std::vector<Contribution> old_ones = before_.contributions(key);
    const std::vector<Contribution> new_ones = after_.contributions(key);
    const std::vector<ChangeSite> came = unmatched_sites(new_ones, old_ones, false);
    std::vector<ChangeSite> went = unmatched_sites(old_ones, new_ones, true);
    // What was replaced is no cause of its own. A list can lose items in one file and gain some in another.
    std::set<std::string_view> edited;
    for (const ChangeSite& site : came) edited.insert(site.file);
    std::erase_if(went, [&](const ChangeSite& site) { return edited.contains(site.file); });
    if (!came.empty() && (new_value == nullptr || !new_value->is_list())) went.clear();
    for (const ChangeSite& site : came) add(site);
    for (const ChangeSite& site : went) add(site);
    return !came.empty() || !went.empty();
  }

  void follow_references(const Node& value) {
    if (value.is_computed()) {
      for (const Expression::Part& part : expression_of(value).parts) {
        if (part.reference) follow(*part.reference);
      }
    } else if (value.is_collection()) {
      for (std::size_t at = 0; at < value.size; ++at) follow_references(*value.child(at));
    }
  }

  void add(const ChangeSite& site) {
    if (known_.emplace(site.file, site.line, site.on_old_side).second) sites_.push_back(site);
  }

  const TracedHost& before_;
  const TracedHost& after_;
  std::set<std::string> followed_;
  std::set<std::tuple<std::string, std::uint32_t, bool>> known_;
  std::vector<ChangeSite> sites_;
};

void find_causes_of_details(const TracedHost& before, const TracedHost& after, const KeyPath& key,
                            Change& change) {
  const Node* old_list = before.find({key});
  const Node* new_list = after.find({key});
  if (old_list == nullptr || new_list == nullptr) return;
  std::vector<ChangeSite> of_whole_items = change.causes;
  for (Detail& detail :
       std::span(change.details).first(std::min(change.details.size(), most_changes_traced))) {
    if (detail.new_way.empty()) continue;
    for (const bool is_old : {true, false}) {
      const Node& item =
          *find_step(*(is_old ? old_list : new_list), (is_old ? detail.old_way : detail.new_way).front());
      std::erase(of_whole_items, ChangeSite{std::string(file_of_value(item)), item.origin.line, is_old});
    }
    if (detail.old_value == nullptr || detail.new_value == nullptr || detail.edits_items()) continue;
    CauseSearch search(before, after);
    search.follow_field(key, *find_path(*old_list, detail.old_way), *find_path(*new_list, detail.new_way));
    detail.causes = search.take();
  }
  // The line of an item that goes says less than that of the `!omit` which takes it.
  Detail& own = change.details.front();
  if (own.new_way.empty()) own.causes = std::move(of_whole_items);
}

}  // namespace

void find_causes(const DiffSides& sides, std::vector<Change>& changes, unsigned jobs) {
  std::map<std::uint32_t, std::vector<Change*>> by_host;
  std::size_t traced = 0;
  for (std::size_t at = 0; at < changes.size() && traced < most_changes_traced; ++at) {
    if (at >= most_traced_for_a_key && changes[at - most_traced_for_a_key].key == changes[at].key) continue;
    by_host[changes[at].hosts.front()].push_back(&changes[at]);
    ++traced;
  }
  const std::vector<std::pair<std::uint32_t, std::vector<Change*>>> work(by_host.begin(), by_host.end());
  for_each_index(work.size(), {jobs}, [&](std::size_t index) {
    const HostPair& host = sides.hosts[work[index].first];
    const TracedHost before(*sides.before.fleet, host.before.value());
    const TracedHost after(*sides.after.fleet, host.after.value());
    for (Change* change : work[index].second) {
      CauseSearch search(before, after);
      try {
        const KeyPath key = parse_key_path(change->key);
        search.follow({key});
        change->causes = search.take();
        if (!change->details.empty()) find_causes_of_details(before, after, key, *change);
      } catch (const Failure&) {
        return;  // A history is past a limit, and so may the next be. The changes keep their values' places.
      }
    }
  });
}

}  // namespace lamina
