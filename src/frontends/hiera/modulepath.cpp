#include "frontends/hiera/modulepath.hpp"

#include <optional>

#include "frontends/hiera/syntax.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::hiera {
namespace {

/// The first `modulepath = VALUE` of an `environment.conf`, and its place. Only the main section counts.
std::optional<std::string_view> find_modulepath(const Source& source, Origin& origin) {
  bool in_main = true;
  std::uint32_t number = 0;
  for (std::string_view line : split(source.text, '\n')) {
    ++number;
    line = strip(line);
    if (line.starts_with('[')) in_main = line == "[main]";
    const std::size_t equals = line.find('=');
    if (!in_main || equals == std::string_view::npos || strip(line.substr(0, equals)) != "modulepath")
      continue;
    line = strip(line.substr(equals + 1));
    if (line.starts_with('"') || line.starts_with('\'')) line.remove_prefix(1);
    if (line.ends_with('"') || line.ends_with('\'')) line.remove_suffix(1);
    origin = {&source, number, 1};
    return line;
  }
  return std::nullopt;
}

std::string with_setting(std::string_view path, std::string_view setting, std::string_view value) {
  return replaced(replaced(path, format("${}", setting), value), format("${{{}}}", setting), value);
}

}  // namespace

Modulepath read_modulepath(const Source& settings, Warnings& warnings) {
  Modulepath result;
  const std::optional<std::string_view> value = find_modulepath(settings, result.origin);
  if (!value) return result;
  result.globs.clear();
  for (const std::string_view written : split(*value, ':')) {
    if (with_setting(written, "basemodulepath", "").empty()) continue;
    // Puppet leaves `$environment` as it is here.
    std::string path = with_setting(written, "environmentpath", "$codedir/environments");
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
