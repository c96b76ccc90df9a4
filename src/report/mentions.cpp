#include "report/mentions.hpp"

#include <set>

#include "secrets/text.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_mentions = 100;

class MentionSearch {
 public:
  MentionSearch(const ProjectModel& model, const Secrets& secrets, const Node& root, Explanation& explanation)
      : model_(model), secrets_(secrets), root_(root), explanation_(explanation), listed_{explanation.key} {}

  /// `shown` is the value as it may be printed: a name in a hidden part may be a piece of a password.
  void search(KeyPath& path, const Node& shown, std::size_t depth) {
    for (std::size_t at = 0; shown.is_collection() && at < shown.size; ++at) {
      path.push_back(shown.is_list() ? PathStep{.index = at}
                                     : PathStep{std::string(shown.entries()[at].key->text())});
      search(path, *shown.child(at), depth);
      path.pop_back();
    }
    if (shown.kind != Kind::string) return;
    for (const KeyPath& name : model_.mentions(shown)) add(name, depth, hides_in_place(path, shown));
  }

 private:
  /// What fills a secret's template is as secret, whatever it is called. So this asks what would be hidden
  /// with a password in the place of each expression.
  [[nodiscard]] bool hides_in_place(const KeyPath& path, const Node& text) const {
    std::string filled(text.text());
    for (std::size_t open = filled.find("{{"); open != std::string::npos; open = filled.find("{{", open)) {
      const std::size_t close = filled.find("}}", open);
      filled.replace(open, close == std::string::npos ? close : close + 2 - open, "hunter2Swordfish");
    }
    Arena arena;
    const Node* probe = make_string(arena, filled, text.origin);
    return secrets_.redact_earlier(arena, path, *probe, &root_) != probe;
  }

  /// Of `db.port.lower`, as much as the host has.
  void add(const KeyPath& name, std::size_t depth, bool is_secret) {
    KeyPath path;
    const Node* value = &root_;
    for (auto step = name.begin(); step != name.end() && find_step(*value, *step) != nullptr; ++step)
      value = find_step(*value, path.emplace_back(*step));
    if (path.empty() || explanation_.mentions.size() == most_mentions) return;
    Arena& arena = *explanation_.arena;
    const Node* shown = secrets_.redact(arena, path, *value, &root_);
    if (is_secret) shown = make_string(arena, hidden_text);
    const std::string key = to_string(path);
    if (!listed_.insert(key).second) {
      for (Explanation::Ingredient& earlier : explanation_.mentions) {
        if (is_secret && earlier.name == key) earlier.value = shown;
      }
      return;
    }
    explanation_.mentions.push_back({key, shown, value->origin, depth});
    search(path, *shown, depth + 1);
  }

  const ProjectModel& model_;
  const Secrets& secrets_;
  const Node& root_;
  Explanation& explanation_;
  std::set<std::string> listed_;
};

}  // namespace

void find_mentions(const ProjectModel& model, const Secrets& secrets, const Node& root, const KeyPath& key,
                   Explanation& explanation) {
  KeyPath path = key;
  MentionSearch(model, secrets, root, explanation).search(path, *explanation.value, 0);
}

}  // namespace lamina
