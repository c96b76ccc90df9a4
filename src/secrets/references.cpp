#include "secrets/references.hpp"

#include <algorithm>

#include "value/build.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_template = 2000;

KeyPath without_indexes(KeyPath path) {
  for (PathStep& step : path) step = step.index ? PathStep{{}, 0} : step;
  return path;
}

}  // namespace

bool SecretReferences::may_refer(const Node& node) {
  if (node.kind != Kind::string) return node.kind == Kind::ref || node.kind == Kind::format;
  return node.size <= longest_template && node.text().find('{') != std::string_view::npos;
}

bool SecretReferences::add(const LayerWalk& walk, const LayerWalk::Stop& stop, const ProjectModel& model) {
  const Secrecy by_name = walk.position_of(stop).secrecy();
  const std::uint64_t place =
      mixed_hash(stop.is_item ? stop.above->path_hash : stop.path_hash, static_cast<std::uint64_t>(by_name));
  if (!seen_.insert(mixed_hash(place, std::hash<std::string_view>{}(stop.node.text()))).second) return false;
  KeyPath path;
  for (const LayerWalk::Stop* at = &stop; at != nullptr; at = at->above) {
    if (at->key != nullptr) path.push_back({std::string(at->key->text())});
    if (at->is_item) path.push_back({{}, 0});
  }
  std::ranges::reverse(path);
  by_path_.emplace(std::move(path),
                   Written{stop.node.kind, std::string(stop.node.text()), by_name, stop.is_in_list, &model});
  return true;
}

std::vector<Reference> SecretReferences::Written::reads(Secrecy place) const {
  Arena arena;
  if (kind == Kind::ref) {
    if (place < Secrecy::suspect) return {};
    return {copied_reference(*make_scalar(arena, kind, text)).value_or(Reference{})};
  }
  std::vector<Reference> read;
  for (const auto [begin, end] : find_secret_placeholders(text, std::min(place, Secrecy::named))) {
    const std::string_view placeholder = std::string_view(text).substr(begin, end - begin);
    std::optional<Reference> source;
    try {
      source = kind == Kind::string
                   ? model->reads(*make_string(arena, placeholder))
                   : copied_reference(*make_scalar(arena, Kind::ref, placeholder.substr(2, end - begin - 3)));
    } catch (const Failure&) {
      continue;  // It only looks like a placeholder.
    }
    // A fact that is only a part of a password, such as the host's name, is no secret.
    if (source && (!source->is_fact || place < Secrecy::suspect || placeholder == text))
      read.push_back(std::move(*source));
  }
  return read;
}

std::vector<std::pair<Reference, Secrecy>> SecretReferences::secret_targets(
    const Knowledge& knowledge) const {
  std::vector<std::pair<Reference, Secrecy>> targets;
  std::set<std::tuple<bool, KeyPath, Secrecy>> known;
  const auto add = [&](const Written& written, Secrecy place, std::span<const PathStep> below) {
    for (Reference& target : written.reads(place)) {
      target.path.insert(target.path.end(), below.begin(), below.end());
      const Secrecy secrecy = place < Secrecy::suspect ? Secrecy::named : std::min(place, Secrecy::contents);
      if (target.path.size() <= limits::chain && known.size() < limits::values / 8 &&
          known.emplace(target.is_fact, target.path, secrecy).second)
        targets.emplace_back(std::move(target), secrecy);
    }
  };
  for (const auto& [path, written] : by_path_) {
    Position position = knowledge.top(false);
    for (const PathStep& step : written.is_in_list
                                    ? std::span(path.begin(), std::ranges::find(path, PathStep{{}, 0}))
                                    : std::span(path))
      position = knowledge.at_step(position, step, nullptr);
    // A name is judged better with its tree at hand, as it was when the reference was added.
    position.guessed = written.by_name;
    if (!position.is_shown || position.certain != Secrecy::none) add(written, position.secrecy(), {});
  }
  for (std::size_t next = 0; next < targets.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
    if (targets[next].first.is_fact) continue;
    const KeyPath path = without_indexes(targets[next].first.path);
    const Secrecy secrecy = targets[next].second;
    // The target may itself be a reference, or hold some, or be a part of a copy.
    for (auto inner = by_path_.lower_bound(path);
         inner != by_path_.end() && inner->first.size() >= path.size() &&
         std::equal(path.begin(), path.end(), inner->first.begin());
         ++inner) {
      if (inner->first.size() == path.size() || !describes_secret(inner->first.back().key, {}))
        add(inner->second, secrecy, {});
    }
    for (KeyPath parent = path; !parent.empty();) {
      parent.pop_back();
      for (auto [copy, end] = by_path_.equal_range(parent); copy != end; ++copy)
        add(copy->second, secrecy, std::span(path).subspan(parent.size()));
    }
  }
  return targets;
}

}  // namespace lamina
