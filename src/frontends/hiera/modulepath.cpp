#include "frontends/hiera/modulepath.hpp"

#include <algorithm>
#include <optional>

#include "frontends/hiera/syntax.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// The part of `text` before `separator`, which is then taken from `text` with it.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

/// The first `modulepath = VALUE` of an `environment.conf`, and its place. Only the main section counts.
std::optional<std::string_view> find_modulepath(const Source& source, Origin& origin) {
  bool in_main = true;
  std::string_view rest = source.text;
  for (std::uint32_t number = 1; !rest.empty(); ++number) {
    std::string_view line = strip(take_until(rest, '\n'));
    if (line.starts_with('[')) in_main = line == "[main]";
    if (!in_main || strip(take_until(line, '=')) != "modulepath") continue;
    line = strip(line);
    if (line.starts_with('"') || line.starts_with('\'')) line.remove_prefix(1);
    if (line.ends_with('"') || line.ends_with('\'')) line.remove_suffix(1);
    origin = {&source, number, 1};
    return line;
  }
  return std::nullopt;
}

std::string with_setting(std::string path, std::string_view setting, std::string_view value) {
  for (const std::string& spelling : {format("${}", setting), format("${{{}}}", setting)}) {
    for (auto at = path.find(spelling); at != std::string::npos;
         at = path.find(spelling, at + value.size())) {
      path.replace(at, spelling.size(), value);
    }
  }
  return path;
}

}  // namespace

// It is Ruby, of which the usual form is read: `mod 'owner/name'`, and options on that line and the next
// ones.
std::vector<std::string> read_puppetfile(const Source& puppetfile) {
  std::vector<std::string> names;
  bool is_in_statement = false;
  for (std::string_view rest = puppetfile.text; !rest.empty();) {
    std::string_view whole = take_until(rest, '\n');
    const std::string_view line = strip(take_until(whole, '#'));
    const std::size_t open = line.find_first_of("'\"");
    if (line.starts_with("mod") && open != std::string_view::npos &&
        line.find_first_not_of(" \t(", 3) == open) {
      std::string_view quoted = line.substr(open + 1);
      const std::string_view title = take_until(quoted, line[open]);
      names.emplace_back(title.substr(title.find_last_of("/-") + 1));
      is_in_statement = true;
    }
    // That is data or code for another folder, and no module.
    if (is_in_statement && line.find("install_path") != std::string_view::npos) {
      names.pop_back();
      is_in_statement = false;
    }
  }
  return names;
}

Modulepath read_modulepath(const Source& settings, Warnings& warnings) {
  Modulepath result;
  std::optional<std::string_view> rest = find_modulepath(settings, result.origin);
  if (!rest) return result;
  result.globs.clear();
  while (!rest->empty()) {
    std::string path(take_until(*rest, ':'));
    if (with_setting(path, "basemodulepath", "").empty()) continue;
    // Puppet leaves `$environment` as it is here.
    path = with_setting(path, "environmentpath", "$codedir/environments");
    path = with_setting(path, "codedir", "/etc/puppetlabs/code");
    if (path.find('$') == std::string::npos) {
      result.globs.push_back(std::move(path));
    } else {
      warnings.add({format("{} in `modulepath` is skipped: it has a setting that cannot be filled in", path),
                    {result.origin}});
    }
  }
  return result;
}

}  // namespace lamina::hiera
