#include "secrets/learner.hpp"

#include <algorithm>
#include <mutex>

#include "secrets/layer_walk.hpp"
#include "secrets/references.hpp"
#include "secrets/unloaded.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

using Stop = LayerWalk::Stop;

/// Past this many, all is taken for secret.
constexpr std::size_t most_marked_paths = 250'000;
constexpr std::size_t bytes_of_a_marked_path = 256;
constexpr std::size_t most_labels_of_an_item = 64;

MarkedPath& item_marks(MarkedPath& list) {
  if (list.item == nullptr) list.item = std::make_unique<MarkedPath>();
  return *list.item;
}

/// Notes, too, by what the items on the way are recognised in other layers.
void mark(MarkedPath& marks, Secrecy secrecy, const Stop& stop) {
  marks.secrecy = std::max(marks.secrecy, secrecy);
  for (const Stop* at = &stop; at->is_in_list && !marks.takes_any_item; at = at->above) {
    if (!at->is_item) continue;
    const Node& item = at->node;
    // An item that is added to others ends up at another index.
    const Directive& tags = steering_of(at->above->node).all;
    if (at->index && (!tags.adds() || tags.retain)) marks.labels.insert(label_of(*at->index));
    if (!item.is_collection()) marks.labels.insert(label_of(item));
    marks.takes_any_item = item.is_mapping() && item.size > most_labels_of_an_item;
    for (std::size_t field = 0; item.is_mapping() && field < item.size; ++field)
      marks.labels.insert(label_of(*item.child(field), item.entries()[field].key->text()));
  }
}

}  // namespace

class SecretLearner::Study {
 public:
  explicit Study(std::vector<const Fleet*> fleets) {
    std::erase(fleets, nullptr);
    for (const Fleet* fleet : fleets) {
      has_added_[fleet].resize(fleet->size());
      known_->has_patterns |=
          !fleet->secret_patterns().hide.empty() || !fleet->secret_patterns().show.empty();
    }
    known_->fleets = std::move(fleets);
  }

  void add(const Fleet& fleet, std::size_t index, const Host& host, const Selection& selection) {
    const std::lock_guard lock(mutex_);
    has_added_.at(&fleet)[index] = true;
    if (const Node* facts = host.facts.root; facts != nullptr && facts->origin.source != nullptr) {
      known_->readers[facts->origin.source->name].push_back({&fleet, index, true});
    }
    reader_ = {&fleet, index, true};
    if (host.facts.root != nullptr && host.facts.root->has(Flag::holds_marks)) {
      add_tree(*host.facts.root, host.facts.arena);
      for (const Node* facts : host.merged_facts) add_tree(*facts, host.facts.arena);
      // The anchor of an alias may stand among the facts of a host that is not picked.
      if (host.inventory != nullptr) add_anchors(*host.inventory, host.facts.arena);
    }
    reader_.is_of_facts = false;
    for (const std::string_view key : selection.secret_keys) {
      known_->configuration.keys[std::string(key)].secrecy = Secrecy::tagged;
      known_->tagged_keys.emplace(key);
    }
    for (const auto& [written, name] : selection.interpolated_keys) {
      if (judge_name(name) >= Secrecy::suspect && judge_name(written) < Secrecy::named)
        known_->stray_keys.emplace(written);
    }
    std::size_t values = 0;
    for (const Layer& layer : selection.layers) {
      // Aliases may make a small file slow to go through.
      if ((values += layer.operand.value->values) > 2 * limits::values) return hide_all_unless(false);
      add_tree(*layer.operand.value, selection.arena);
      // An anchor may stand in a part of the file that is no layer.
      if (!layer.from.empty() && layer.file != nullptr) add_anchors(*layer.file->root, layer.file);
    }
    for (const DocumentPtr& file : selection.files) {
      if (file->source->is_template && templates_.emplace(&fleet, file->source->name).second)
        seek_copies(file->source->text, find_secrets(file->source->text));
    }
    for (const Node* tree : selection.untaken) add_tree(*tree, selection.arena);
    for (const Diagnostic& error : selection.errors)
      unloaded_.add(error, fleet.workspace(), known_->stray_keys);
  }

  void pass_over(const Fleet& fleet, std::size_t index) {
    const std::lock_guard lock(mutex_);
    has_added_.at(&fleet)[index] = true;
  }

  std::unique_ptr<const Knowledge> finish(const Schedule& schedule) {
    for (const Fleet* fleet : known_->fleets) add_other_hosts(*fleet, schedule);
    for (const auto& [target, secrecy] : references_.secret_targets(*known_)) mark_target(target, secrecy);
    // Any later layer may make an anchor's path secret, so this is last. The second round finds the aliases.
    for (int round = 0; round < 2 && (round == 0 || !known_->anchored_secrets.empty()); ++round) {
      LayerWalk walk(*known_);
      for (const Anchored& tree : anchored_)
        hide_all_unless(
            walk.run(*tree.root, tree.is_fact, [&](const Stop& stop) { judge_anchored(walk, stop); }));
    }
    return std::move(known_);
  }

 private:
  struct Anchored {
    const Node* root;
    bool is_fact;
    std::shared_ptr<const void> owner;
  };

  void add_other_hosts(const Fleet& fleet, const Schedule& schedule) {
    const std::vector<bool> is_done = has_added_.at(&fleet);
    if (std::ranges::find(is_done, false) == is_done.end()) return;
    for_each_index(fleet.size(), {schedule.jobs}, [&](std::size_t index) {
      if (is_done[index]) return;
      try {
        Host host = fleet.host(index);
        host.needs_reasons = false;
        add(fleet, index, host, fleet.model().select(host));
      } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): without facts it has no layers
      }
    });
  }

  void hide_all_unless(bool is_complete) {
    if (!is_complete) known_->configuration.secrecy = known_->facts.secrecy = Secrecy::tagged;
  }

  void add_tree(const Node& root, const std::shared_ptr<const void>& owner) {
    has_anchors_ = false;
    last_source_ = nullptr;
    hide_all_unless(walk_.run(root, reader_.is_of_facts, [&](const Stop& stop) {
      if (marked_ < most_marked_paths) visit(stop);
    }));
    hide_all_unless(marked_ < most_marked_paths);
    if (has_anchors_) anchored_.push_back({&root, reader_.is_of_facts, owner});
  }

  /// Each value of the mapping is a tree of its own.
  void add_anchors(const Node& trees, const std::shared_ptr<const void>& owner) {
    if (!trees.has(Flag::holds_marks) || !trees.is_mapping() || !searched_for_anchors_.insert(&trees).second)
      return;
    if (!reader_.is_of_facts) return anchored_.push_back({&trees, false, owner});
    for (const Entry& host : trees.entries()) anchored_.push_back({host.value, true, owner});
  }

  void visit(const Stop& stop) {
    const Node& node = stop.node;
    has_anchors_ |= node.has(Flag::anchored);
    if (std::exchange(last_source_, node.origin.source) != node.origin.source) add_reader(stop);
    // A `<<` source that is tagged makes its own keys secret, not those of the mapping that takes it in.
    const auto is_source = [](const Stop& at) {
      return at.above != nullptr && at.key == nullptr && !at.is_item;
    };
    if (!is_source(stop) && (node.has(Flag::secret) || (stop.above != nullptr && is_source(*stop.above) &&
                                                        stop.above->node.has(Flag::secret)))) {
      mark(marks_of(stop), Secrecy::tagged, stop);
      if (stop.key != nullptr) known_->tagged_keys.emplace(stop.key->text());
    }
    if (node.is_scalar() && is_from_template(node))
      seek_copies(node.text(), walk_.position_of(stop).secrets_of(node));
    if (node.is_mapping()) {
      if (const auto [field, secrecy] = field_named_by_neighbour(node); !field.empty())
        mark_pair(stop, field, secrecy);
    } else if (steering_of(node).all.list_tag == ListTag::merge) {
      marks_of(stop).merge_fields.emplace(steering_of(node).all.field);
    } else if (stop.is_item && is_secret_flag(node)) {
      marks_of(*stop.above).has_neighbours = true;
    } else if (!reader_.is_of_facts && SecretReferences::may_refer(node)) {
      if (references_.add(walk_, stop, reader_.fleet->model()))
        marked_ += 1 + (node.size + stop.depth * sizeof(PathStep)) / bytes_of_a_marked_path;
    }
  }

  void seek_copies(std::string_view text, const std::vector<TextSpan>& secrets) {
    for (auto [begin, end] : secrets) {
      // In a template's own text, a secret has its quotes, and what closes the tag may follow.
      if (end - begin > 1 && (text[begin] == '"' || text[begin] == '\'')) {
        const std::size_t closing = text.find(text[begin], begin + 1);
        if (closing < end) known_->in_templates.add(text.substr(begin + 1, closing - begin - 1));
      }
      known_->in_templates.add(text.substr(begin, end - begin));
    }
  }

  void add_reader(const Stop& stop) {
    const Origin& origin = stop.node.origin;
    if (origin.source == nullptr || reader_.is_of_facts) return;
    const std::uint64_t use =
        mixed_hash(mixed_hash(stop.path_hash, origin.line), std::hash<const Fleet*>{}(reader_.fleet));
    if (!uses_.insert(mixed_hash(use, std::hash<std::string>{}(origin.source->name))).second) return;
    std::vector<Knowledge::Reader>& readers = known_->readers[origin.source->name];
    if (readers.empty() || readers.back() != reader_) readers.push_back(reader_);
  }

  /// Another layer may give the same pair its value, without a name or with an earlier one.
  void mark_pair(const Stop& pair, std::string_view field, Secrecy secrecy) {
    MarkedPath& marks = marks_of(pair);
    marks.has_neighbours = true;
    const Node* name = pair.node.find("name");
    const bool keeps_its_place =
        !pair.is_in_list || (pair.is_item && !steering_of(pair.above->node).all.field.empty());
    if (keeps_its_place && (name == nullptr || !name->is_deferred()))
      mark(marks.keys[std::string(field)], secrecy, pair);
  }

  MarkedPath& marks_of(const Stop& stop) {
    if (stop.above == nullptr) return reader_.is_of_facts ? known_->facts : known_->configuration;
    if (stop.marks != nullptr) return *stop.marks;
    MarkedPath& above = marks_of(*stop.above);
    if (stop.key == nullptr) return *(stop.marks = stop.is_item ? &item_marks(above) : &above);
    const auto [entry, is_new] = above.keys.try_emplace(std::string(stop.key->text()));
    marked_ += is_new ? 1 : 0;
    return *(stop.marks = &entry->second);
  }

  void mark_target(const Reference& target, Secrecy secrecy) {
    MarkedPath* marks = target.is_fact ? &known_->facts : &known_->configuration;
    for (const PathStep& step : target.path)
      marks = step.index ? &item_marks(*marks) : &marks->keys[step.key];
    marks->secrecy = std::max(marks->secrecy, secrecy);
    marks->takes_any_item = true;  // Which item has an index is known only of a host's result.
  }

  /// Shared defaults do not become secret by being used somewhere below a secret name.
  void judge_anchored(const LayerWalk& walk, const Stop& stop) {
    if (stop.node.is_collection()) return;
    bool is_shared = false;
    for (const Stop* at = &stop; at != nullptr && !is_shared; at = at->above) {
      if (!at->node.has(Flag::anchored)) continue;
      const Secrecy secrecy = walk.position_of(*at).secrecy();
      is_shared = !at->node.has(Flag::aliased) || secrecy > Secrecy::inherited || at->above == nullptr ||
                  at->is_item || secrecy > walk.position_of(*at->above).secrecy();
    }
    if (!is_shared) return;
    const Position& position = walk.position_of(stop);
    if (position.secrecy() == Secrecy::none && position.arguments.empty()) return;
    const auto size_of = [](const std::vector<TextSpan>& spans) {
      return spans.empty() ? 0 : spans[0].end - spans[0].begin;
    };
    if (size_of(position.secrets_of(stop.node)) > size_of(Position().secrets_of(stop.node)))
      known_->add_anchored_secret(stop.node);
  }

  std::mutex mutex_;
  std::unique_ptr<Knowledge> known_ = std::make_unique<Knowledge>();
  std::map<const Fleet*, std::vector<bool>> has_added_;
  const Knowledge names_only_{};  // What is learnt must not depend on the order of the hosts.
  LayerWalk walk_{names_only_};
  SecretReferences references_;
  UnloadedFiles unloaded_;
  std::vector<Anchored> anchored_;
  std::set<const Node*> searched_for_anchors_;
  std::set<std::pair<const Fleet*, std::string>> templates_;
  std::unordered_set<std::uint64_t> uses_;
  std::size_t marked_ = 0;
  // Of the tree that is being walked.
  Knowledge::Reader reader_{};
  const Source* last_source_ = nullptr;
  bool has_anchors_ = false;
};

SecretLearner::SecretLearner(std::vector<const Fleet*> fleets, bool show)
    : study_(show ? nullptr : std::make_unique<Study>(std::move(fleets))) {}

SecretLearner::~SecretLearner() = default;

void SecretLearner::add(const Fleet& fleet, std::size_t index, const Host& host, const Selection& selection) {
  if (study_ != nullptr) study_->add(fleet, index, host, selection);
}

void SecretLearner::add_twin(const Fleet& fleet, std::size_t index) {
  if (study_ != nullptr) study_->pass_over(fleet, index);
}

Redactor SecretLearner::finish(const Schedule& schedule) && {
  return Redactor(study_ != nullptr ? study_->finish(schedule) : nullptr);
}

}  // namespace lamina
