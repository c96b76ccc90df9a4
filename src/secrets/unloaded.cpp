#include "secrets/unloaded.hpp"

#include "read/paths.hpp"
#include "read/regex.hpp"
#include "value/limits.hpp"

namespace lamina {

void UnloadedFiles::add(const Diagnostic& error, const Workspace& workspace, Keys& keys) {
  for (const auto* places : {&error.places, &error.included_from}) {
    for (const Place& place : *places) {
      if (place.source != nullptr) add(*place.source, workspace, keys, 0);
    }
  }
}

void UnloadedFiles::add(const Source& source, const Workspace& workspace, Keys& keys, std::size_t depth) {
  static const Regex tagged(R"((?<![^\s"'{,])([^\s"'{,]{1,200}):?["']?:[\s\[-]{1,200}+(?:&\S++ )?!secret)",
                            {}, Regex::bytes);
  static const Regex included(R"((?:!include[\s\[-]{1,200}+|\G["']?(?:,\s*+|\s++- ))["']?([^\s"',\]}]++))",
                              {}, Regex::bytes);
  const std::string_view text = source.text;
  if (depth > limits::chain ||
      !seen_.emplace(&workspace, source.path.empty() ? source.name : source.path).second)
    return;
  std::vector<std::string_view> found;
  const auto past_found = [&] {
    return static_cast<std::size_t>(found[0].data() - text.data()) + found[0].size();
  };
  for (std::size_t at = 0;
       text.find("!secret", at) != std::string_view::npos && tagged.search(text, at, found);
       at = past_found())
    keys.emplace(found[1]);

  std::set<std::string_view> names;
  for (std::size_t at = text.find("!include"); at < text.size() && included.search(text, at, found);
       at = past_found())
    names.insert(found[1]);
  for (const std::string_view name : names) {
    // Both places where a dialect might look are tried.
    for (const FileName& beside : {FileName{source.name, source.path}, FileName{}}) {
      try {
        const std::string path = expand_home(name);
        for (const FileName& file :
             is_glob(name) ? workspace.glob(path, beside, {}) : std::vector{workspace.locate(path, beside)}) {
          if (seen_.contains({&workspace, file.path}) || workspace.files().kind(file.path) != FileKind::file)
            continue;
          if (const auto other = workspace.read(file, {}, 8 * limits::mebibyte))
            add(*other, workspace, keys, depth + 1);
        }
      } catch (const Failure&) {
        continue;  // It has no values to show, either.
      }
    }
  }
}

}  // namespace lamina
