#include "model/missing_key.hpp"

#include <algorithm>

namespace lamina {

std::string why_key_is_missing(const ProjectModel& model, const Host& host, const Node& root,
                               const KeyPath& key) {
  if (std::ranges::any_of(key, [](const PathStep& step) { return step.key.find('*') != std::string::npos; }))
    return "`*` is a wildcard only in `lamina query`, outside quotes";
  KeyPath absent = key;
  while (absent.size() > 1 && find_path(root, std::span(absent).first(absent.size() - 1)) == nullptr)
    absent.pop_back();
  try {
    const Selection selection = model.select(host);
    std::string deletion = describe_deletion(model.history(host, selection, absent), absent);
    if (!deletion.empty()) return deletion;
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the missing key is what the caller reports
  }
  return missing_key_hint(root, key);
}

}  // namespace lamina
