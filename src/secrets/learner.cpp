#include "secrets/learner.hpp"

#include <algorithm>

#include "read/paths.hpp"
#include "secrets/links.hpp"
#include "secrets/rules.hpp"

namespace lamina {

using Stop = LayerWalk::Stop;

class SecretLearner::Study {
 public:
  explicit Study(std::vector<const Fleet*> fleets) {
    std::erase(fleets, nullptr);
    for (const Fleet* fleet : fleets) {
      has_added[fleet].resize(fleet->size());
      known->has_patterns |= !fleet->secret_patterns().hide.empty() || !fleet->secret_patterns().show.empty();
    }
    known->fleets = std::move(fleets);
  }

  void add(const Knowledge::Reader& reader, const Host& host, const Selection& selection) {
    reader_ = reader;
    if (const Node* facts = host.facts.root) {
      if (facts->origin.source != nullptr)
        known->readers.emplace_back(mixed_hash(0, facts->origin.source->name), reader);
      if (facts->has(Flag::holds_marks)) {
        add_tree(*facts, true, host.facts.arena);
        for (const Node* merged : host.merged_facts) add_tree(*merged, true, host.facts.arena);
        // The anchor of an alias may stand among the facts of a host that is not picked.
        if (const Node* all = host.inventory; all != nullptr && all->is_collection() && is_new(all))
          for (std::size_t at = 0; at < all->size; ++at) link(*all->child(at), true, host.facts.arena);
      }
    }
    for (const std::string_view key : selection.secret_keys) {
      known->mark(known->below(known->configuration, key), Secrecy::tagged);
      known->tagged_keys.emplace(key);
    }
    for (const auto& [written, name] : selection.interpolated_keys) {
      if (judge_name(name) >= Secrecy::suspect && judge_name(written) < Secrecy::named)
        known->stray_keys.emplace(written);
    }
    std::size_t values = 0;
    for (const Layer& layer : selection.layers) {
      // Aliases may make a small file slow to go through.
      if (!(known->is_complete &= (values += layer.operand.value->values) <= 2 * limits::values)) return;
      add_tree(*layer.operand.value, false, selection.arena);
      // An anchor may stand in a part of the file that is no layer.
      if (!layer.from.empty() && layer.file != nullptr && layer.file->root->has(Flag::holds_marks) &&
          is_new(layer.file->root))
        link(*layer.file->root, false, layer.file);
    }
    for (const Node* tree : selection.untaken) add_tree(*tree, false, selection.arena);
    for (const DocumentPtr& file : selection.files) {
      if (file->source->is_template && is_new(reader.first, file->source->name))
        seek_copies(file->source->text, find_secrets(file->source->text));
    }
    for (const Diagnostic& error : selection.errors) {
      for (const auto* places : {&error.places, &error.included_from})
        for (const Place& place : *places) add_unloaded(place.source.get(), 0);
    }
  }

  std::mutex mutex;
  std::shared_ptr<Knowledge> known = std::make_shared<Knowledge>();
  std::vector<LinkedTree> linked;
  std::map<const Fleet*, std::vector<bool>> has_added;

 private:
  bool is_new(const void* owner, std::string_view text = {}, std::uint64_t context = 0) {
    return seen_.insert(mixed_hash(mixed_hash(std::hash<const void*>{}(owner), context), text)).second;
  }

  void link(const Node& root, bool is_fact, const std::shared_ptr<const void>& owner) {
    linked.push_back({&root, is_fact, &reader_.first->model(), owner});
  }

  void add_tree(const Node& root, bool is_fact, const std::shared_ptr<const void>& owner) {
    bool has_links = false;
    const Source* file = nullptr;
    const bool is_done = walk_.run(root, is_fact, [&](const Stop& stop) {
      const Node& node = stop.node;
      if (std::exchange(file, node.origin.source) != file && file != nullptr && !is_fact &&
          (node.arena == 0 || is_new(reader_.first, file->name, stop.path_hash + node.origin.line)))
        known->readers.emplace_back(mixed_hash(0, file->name), reader_);
      if (file != nullptr && file->is_template && node.is_scalar())
        seek_copies(node.text(), walk_.position_of(stop).secrets_of(node));
      has_links |= node.has(Flag::anchored);
      if (!has_links && may_refer(stop)) {
        const Position& position = walk_.position_of(stop);
        has_links |= is_new(nullptr, node.text(),
                            mixed_hash(stop.path_hash + stop.label() + position.hash(), position.arguments));
      }
      if (known->is_complete) mark_place(stop);
    });
    known->is_complete &= is_done;
    if (has_links) link(root, is_fact, owner);
  }

  void mark_place(const Stop& stop) {
    const Node& node = stop.node;
    // A `<<` source that is tagged makes its own keys secret, not those of the mapping that takes it in.
    const bool is_in_source = stop.depth > 1 && stop.above->is_source();
    if ((stop.depth == 0 || !stop.is_source()) &&
        (node.has(Flag::secret) || (is_in_source && stop.above->node.has(Flag::secret)))) {
      known->mark(marks_of(stop), Secrecy::tagged, stop.label());
      if (stop.key != nullptr) known->tagged_keys.emplace(stop.key->text());
    }
    if (node.is_mapping()) {
      for (const Entry& entry : node.entries()) mark_pair(stop, entry);
    } else if (const Directive& tags = steering_of(node).all;
               tags.list_tag >= ListTag::merge && tags.field != "name") {
      marks_of(stop).items_change = true;
    } else if (stop.index && node.kind == Kind::string && node.text().starts_with('-') &&
               judge_name(node.text()) >= Secrecy::suspect) {
      marks_of(stop).by_neighbour = Secrecy::named;
      marks_of(stop).neighbours.set(0);
    }
  }

  /// Another layer may give the pair its value. One that is no item may have had another name there.
  void mark_pair(const Stop& stop, const Entry& entry) {
    for (auto [at, rows] = std::pair(0U, pairs_with(entry.key->text())); rows.any(); rows.reset(at++)) {
      const auto& [name, value] = secret_rules::pairs[at];
      const Secrecy secrecy = entry.key->text() == name ? judge_neighbour(name, *entry.value) : Secrecy::none;
      if (secrecy == Secrecy::none) continue;
      Marks& marks = known->below(marks_of(stop), value);
      marks.by_neighbour = std::max(marks.by_neighbour, secrecy);
      marks.neighbours.set(at);
      if (stop.item() == nullptr) known->mark(marks, secrecy);
    }
  }

  void seek_copies(std::string_view text, const TextSpans& secrets) {
    // In a template's own text, a secret has its quotes, and what closes the tag may follow.
    static const SecretPattern quoted = R"(^(?|"([^"]*+)["]|'([^']*+)'))";
    for (const TextSpan secret : secrets) {
      known->in_templates.add(secret.of(text));
      for (const std::string_view inner : quoted.find_all(secret.of(text))) known->in_templates.add(inner);
    }
  }

  /// A file that does not load is in no layer, but its tags still count. Any word before a `!secret` is taken
  /// for a key, and any after an `!include` for a file.
  void add_unloaded(const Source* file, std::size_t depth) {
    static const SecretPattern tagged =
        R"((?<![^\s"'{,])([^\s"'{,]{1,200}):?["']?:[\s\[-]{1,200}+(?:&\S++[ ])?!secret)";
    static const SecretPattern included =
        R"((?:!include[\s\[-]{1,200}+|\G["']?(?:,\s*+|\s++-[ ]))["']?([^\s"',\]}]++))";
    if (file == nullptr || depth > limits::chain || !is_new(reader_.first, file->path + file->name, 1))
      return;
    if (file->text.find("!secret") != std::string::npos)
      for (const std::string_view key : tagged.find_all(file->text)) known->stray_keys.emplace(key);
    const Workspace& files = reader_.first->workspace();
    const LazyRegex::Groups names = included.find_all(file->text, file->text.find("!include"));
    for (const std::string_view name : std::set(names.begin(), names.end())) {
      // Both places where a dialect might look are tried.
      for (const FileName& beside : {FileName{file->name, file->path}, FileName{}}) {
        try {
          const std::string path = expand_home(name);
          for (const FileName& other :
               is_glob(name) ? files.glob(path, beside, {}) : std::vector{files.locate(path, beside)}) {
            if (is_new(reader_.first, other.path, 2) && files.files().kind(other.path) == FileKind::file)
              add_unloaded(files.read(other, {}, 8 * limits::mebibyte).get(), depth + 1);
          }
        } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): it has no values to show, either
        }
      }
    }
  }

  Marks& marks_of(const Stop& stop) {
    if (stop.above == nullptr) return stop.is_fact ? known->facts : known->configuration;
    Marks& above = marks_of(*stop.above);
    return stop.is_source() ? above : known->below(above, stop.index ? Marks::item_key : stop.key->text());
  }

  const Knowledge names_only_{};  // What is learnt must not depend on the order of the hosts.
  LayerWalk walk_{names_only_};
  std::unordered_set<std::uint64_t> seen_;
  Knowledge::Reader reader_;
};

SecretLearner::SecretLearner(std::vector<const Fleet*> fleets, bool show)
    : study_(show ? nullptr : std::make_unique<Study>(std::move(fleets))) {}

SecretLearner::~SecretLearner() = default;

void SecretLearner::add(const Fleet& fleet, std::size_t index, const Host& host, const Selection& selection) {
  if (study_ == nullptr) return;
  const std::lock_guard lock(study_->mutex);
  study_->has_added.at(&fleet)[index] = true;
  study_->add({&fleet, index}, host, selection);
}

void SecretLearner::add_twin(const Fleet& fleet, std::size_t index) {
  static const Selection no_layers;
  add(fleet, index, {}, no_layers);
}

Redactor SecretLearner::finish(const Schedule& schedule) && {
  if (study_ == nullptr) return Redactor(nullptr);
  for (const auto& added : std::map(study_->has_added)) {
    if (std::ranges::find(added.second, false) == added.second.end()) continue;
    for_each_index(added.first->size(), {schedule.jobs}, [&](std::size_t index) {
      if (added.second[index]) return;
      try {
        Host host = added.first->host(index);
        host.needs_reasons = false;
        add(*added.first, index, host, added.first->model().select(host));
      } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): without facts it has no layers
      }
    });
  }
  follow_links(*study_->known, study_->linked);
  return Redactor(study_->known);
}

}  // namespace lamina
