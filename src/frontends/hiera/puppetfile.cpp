#include "frontends/hiera/puppetfile.hpp"

#include "frontends/hiera/syntax.hpp"
#include "value/text.hpp"

namespace lamina::hiera {

// It is Ruby, of which the usual form is read: `mod 'owner/name'`, then options on any lines.
std::vector<std::string> read_puppetfile(const Source& puppetfile) {
  std::vector<std::string> names;
  bool is_in_statement = false;
  for (const std::string_view whole : split(puppetfile.text, '\n')) {
    const std::string_view line = strip(whole.substr(0, whole.find('#')));
    const std::size_t open = line.find_first_of("'\"");
    if (line.starts_with("mod") && open != std::string_view::npos &&
        line.find_first_not_of(" \t(", 3) == open) {
      const std::string_view title = split(line.substr(open + 1), line[open]).front();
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

}  // namespace lamina::hiera
