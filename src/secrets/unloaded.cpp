#include "secrets/unloaded.hpp"

#include "read/paths.hpp"

namespace lamina {

void UnloadedFiles::add(const Diagnostic& error, const Workspace* workspace) {
  for (const auto* places : {&error.places, &error.included_from}) {
    for (const Place& place : *places) {
      if (place.source != nullptr) add(*place.source, workspace, 0);
    }
  }
}

void UnloadedFiles::add(const Source& source, const Workspace* workspace, std::size_t depth) {
  if (depth > limits::chain ||
      !seen_.emplace(workspace, source.path.empty() ? source.name : source.path).second)
    return;
  if (source.text.find("!secret") == std::string::npos && source.text.find("!include") == std::string::npos)
    return;
  const Outline& outline = outlines_.of(source);
  names_.insert(outline.tagged_names.begin(), outline.tagged_names.end());
  if (workspace == nullptr) return;
  for (const Outline::Item& item : outline.items) {
    const bool is_listed = item.parent != Outline::none && outline.items[item.parent].is_include;
    if ((item.is_include || is_listed) && !item.text.empty())
      add_included(item.text, source, *workspace, depth + 1);
  }
}

/// Both places where a dialect might look are tried.
void UnloadedFiles::add_included(std::string_view name, const Source& includer, const Workspace& workspace,
                                 std::size_t depth) {
  const std::string path = expand_home(name);
  for (const FileName& beside : {FileName{includer.name, includer.path}, FileName{}}) {
    try {
      for (const FileName& file :
           is_glob(name) ? workspace.glob(path, beside, {}) : std::vector{workspace.locate(path, beside)}) {
        if (seen_.contains({&workspace, file.path}) || workspace.files().kind(file.path) != FileKind::file)
          continue;
        if (const auto source = workspace.read(file, {}, most_outlined_bytes))
          add(*source, &workspace, depth);
      }
    } catch (const Failure&) {
      continue;  // It has no values to show, either.
    }
  }
}

}  // namespace lamina
