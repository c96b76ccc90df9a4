#include "secrets/secrets.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "secrets/outline.hpp"
#include "secrets/redaction.hpp"
#include "secrets/survey.hpp"
#include "secrets/unloaded.hpp"

namespace lamina {
struct Secrets::Knowledge {
  bool show = false;
  SecretMap map;
  SecretSurvey survey{map};
  Outlines outlines;
  UnloadedFiles unloaded{outlines, map.stray_names};
  std::mutex mutex;
  std::atomic<bool> is_finished = true;
};

Secrets::Secrets(bool show) : knowledge_(std::make_unique<Knowledge>()) { knowledge_->show = show; }

Secrets::~Secrets() = default;

void Secrets::learn(const Host& host, const Selection& selection, const Workspace* workspace) {
  if (knowledge_->show) return;
  const std::lock_guard lock(knowledge_->mutex);
  knowledge_->is_finished = false;
  knowledge_->survey.add(host, selection);
  for (const Diagnostic& error : selection.errors) knowledge_->unloaded.add(error, workspace);
}

void Secrets::learn(const Fleet& fleet, const Schedule& schedule) {
  if (knowledge_->show) return;
  for_each_index(fleet.size(), schedule, [&](std::size_t index) {
    Host host;
    try {
      host = fleet.host(index);
    } catch (const Failure&) {
      return;  // without facts it has no layers
    }
    learn(host, fleet.model().select(host), &fleet.workspace());
  });
}

const SecretMap* Secrets::map() const {
  if (knowledge_->show) return nullptr;
  if (!knowledge_->is_finished) {
    const std::lock_guard lock(knowledge_->mutex);
    if (!knowledge_->is_finished) knowledge_->survey.finish();
    knowledge_->is_finished = true;
  }
  return &knowledge_->map;
}

Cursor Secrets::locate(std::span<const PathStep> path, bool is_fact, const Node* root) const {
  return map() != nullptr ? map()->locate(path, is_fact, root) : Cursor{};
}

Outlines& Secrets::outlines() const { return knowledge_->outlines; }

const Node* Secrets::redact(Arena& arena, std::span<const PathStep> path, const Node& value,
                            const Node* root) const {
  return redact_value(arena, map(), root, locate(path, false, root), value);
}

const Node* Secrets::redact_earlier(Arena& arena, std::span<const PathStep> path, const Node& value,
                                    const Node* root) const {
  Cursor cursor = locate(path, false, root);
  cursor.join(locate(path, false, nullptr));
  return redact_value(arena, map(), root, cursor, value);
}

const Node* Secrets::redact(Arena& arena, const Reference& source, const Node& value,
                            const Node* root) const {
  return redact_value(arena, map(), root, locate(source.path, source.is_fact, root), value);
}

const Node* Secrets::redact_key(Arena& arena, const Node& key, std::size_t position, const Node* root) const {
  return lamina::redact_key(arena, map(), root, key, position);
}

}  // namespace lamina
