#include "report/mentions.hpp"

#include <algorithm>
#include <set>

namespace lamina {
namespace {

constexpr std::size_t most_mentions = 100;

/// Calls `visit(text)` for each string in `value`, with `path` leading to it.
template <typename Visit>
void for_each_text(KeyPath& path, const Node& value, const Visit& visit) {
  if (value.kind == Kind::string) visit(value);
  for (std::size_t at = 0; value.is_collection() && at < value.size; ++at) {
    path.push_back(value.is_list() ? PathStep{.index = at}
                                   : PathStep{std::string(value.entries()[at].key->text())});
    for_each_text(path, *value.child(at), visit);
    path.pop_back();
  }
}

class MentionSearch {
 public:
  MentionSearch(const ProjectModel& model, const Redactor& secrets, const Node& root,
                Explanation& explanation)
      : model_(model), secrets_(secrets), root_(root), explanation_(explanation), listed_{explanation.key} {}

  /// `shown` is the value as it may be printed: a name in a hidden part may be a piece of a password.
  void search(const Node& shown, std::size_t depth) {
    KeyPath inside;
    for_each_text(inside, shown, [&](const Node& text) {
      for (const KeyPath& path : mentioned_by(text)) add(path, depth);
    });
  }

 private:
  /// Of `db.port.lower`, as much as the host has.
  [[nodiscard]] std::vector<KeyPath> mentioned_by(const Node& text) const {
    std::vector<KeyPath> paths = model_.mentions(text);
    for (KeyPath& path : paths) {
      while (find_path(root_, path) == nullptr) path.pop_back();
    }
    std::erase(paths, KeyPath{});
    return paths;
  }

  void add(const KeyPath& path, std::size_t depth) {
    if (explanation_.mentions.size() == most_mentions || !listed_.insert(to_string(path)).second) return;
    Arena& arena = *explanation_.arena;
    const Node& value = *find_path(root_, path);
    const Shown shown =
        fills_a_secret(path) ? Shown::hidden(arena) : secrets_.redact(arena, path, value, &root_);
    explanation_.mentions.push_back({to_string(path), shown, value.origin, depth});
    search(*shown, depth + 1);
  }

  /// What fills a secret's template, anywhere in the configuration, is as secret, whatever it is called.
  bool fills_a_secret(const KeyPath& path) {
    if (!fillings_) find_fillings();
    return std::ranges::any_of(*fillings_, [&](const KeyPath& filling) {
      const auto [own, other] = std::ranges::mismatch(path, filling);
      return own == path.end() || other == filling.end();
    });
  }

  void find_fillings() {
    fillings_.emplace();
    std::vector<KeyPath> pending;
    const auto note = [&](const Node& text) {
      for (KeyPath& path : mentioned_by(text)) {
        if (fillings_->insert(path).second) pending.push_back(std::move(path));
      }
    };
    KeyPath path;
    for_each_text(path, root_, [&](const Node& text) {
      if (!model_.mentions(text).empty() && hides_in_place(path, text)) note(text);
    });
    while (!pending.empty()) {
      const Node& filling = *find_path(root_, pending.back());
      pending.pop_back();
      for_each_text(path, filling, note);
    }
  }

  /// Whether anything would be hidden with a password in the place of each expression.
  [[nodiscard]] bool hides_in_place(const KeyPath& path, const Node& text) const {
    std::string filled(text.text());
    for (std::size_t open = filled.find("{{"); open != std::string::npos; open = filled.find("{{", open)) {
      const std::size_t close = filled.find("}}", open);
      filled.replace(open, close == std::string::npos ? close : close + 2 - open, "hunter2Swordfish");
    }
    Arena arena;
    const Node* probe = make_string(arena, filled, text.origin);
    return secrets_.redact(arena, path, *probe, &root_, Redactor::Of::earlier) != probe;
  }

  const ProjectModel& model_;
  const Redactor& secrets_;
  const Node& root_;
  Explanation& explanation_;
  std::set<std::string> listed_;
  std::optional<std::set<KeyPath>> fillings_;
};

}  // namespace

void find_mentions(const ProjectModel& model, const Redactor& secrets, const Node& root,
                   Explanation& explanation) {
  MentionSearch(model, secrets, root, explanation).search(*explanation.value, 0);
}

}  // namespace lamina
