#include "frontends/ansible/ini_inventory.hpp"

#include <algorithm>

#include "frontends/ansible/python_literal.hpp"
#include "frontends/ansible/text.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::ansible {
namespace {

constexpr std::string_view ends_of_group_name = ":] \t\v\f";

bool is_blank_or_comment(std::string_view rest) { return strip(rest).empty() || strip(rest)[0] == '#'; }

struct ShellWord {
  std::string text;
  Origin origin;
};

/// As Python's `shlex.split` with comments.
std::vector<ShellWord> shell_words(const Line& line) {
  std::vector<ShellWord> words;
  Line rest = line;  // from the start of the last word
  bool is_in_word = false;
  char quote = '\0';
  for (std::size_t at = 0; at < line.text.size(); ++at) {
    const char c = line.text[at];
    if (quote == '\0' && c == '#') break;
    if (quote == '\0' && (c == ' ' || c == '\t')) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) {
      rest = {line.text.substr(at), rest.origin_of(line.text.substr(at))};
      words.push_back({"", rest.origin});
    }
    if (c == '\\' && quote != '\'') {
      if (++at == line.text.size())
        fail("a host's line cannot end in a backslash", {line.origin}, "write all its variables on one line");
      if (quote == '"' && line.text[at] != '"' && line.text[at] != '\\') words.back().text += c;
      words.back().text += line.text[at];
    } else if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
      quote = quote == '\0' ? c : '\0';
    } else {
      words.back().text += c;
    }
  }
  if (quote != '\0') fail("a quote on this line is never closed", {rest.origin});
  return words;
}

class IniReader {
 public:
  IniReader(Arena& arena, Groups& groups) : arena_(arena), groups_(groups) {}

  /// Gives a list of the mappings of variables, in the file's order.
  const Node* read(const Source& source) {
    for (const Line& line : content_lines(source)) {
      if (read_heading(line)) continue;
      if (line.text.starts_with('[') && line.text.ends_with(']')) {
        fail("this is no valid heading of a section", {line.origin},
             "write `[name]`, `[name:children]` or `[name:vars]`, without spaces");
      }
      (this->*read_line_)(line);
    }
    end_variables();
    reject_undeclared();
    return make_list(arena_, mappings_, {&source, 1, 1});
  }

 private:
  bool read_heading(const Line& line) {
    const std::size_t close = line.text.find(']');
    const std::size_t name_end = line.text.find_first_of(ends_of_group_name);
    if (line.text[0] != '[' || close == std::string_view::npos || name_end == 1) return false;
    const std::string_view kind = line.text.substr(name_end, close - name_end);
    const bool has_kind =
        kind.size() > 1 && kind[0] == ':' && std::all_of(kind.begin() + 1, kind.end(), is_name_byte);
    if (!(kind.empty() || has_kind) || !is_blank_or_comment(line.text.substr(close + 1))) return false;
    if (has_kind && kind != ":hosts" && kind != ":children" && kind != ":vars")
      fail("a section is `[name]`, `[name:children]` or `[name:vars]`", {line.origin_of(kind)});

    end_variables();
    read_line_ = kind == ":vars"       ? &IniReader::read_variable
                 : kind == ":children" ? &IniReader::read_child
                                       : &IniReader::read_host;
    group_ = mention(line.text.substr(1, name_end - 1), line.origin);
    if (kind != ":vars") undeclared_.erase(group_);
    return true;
  }

  std::size_t mention(std::string_view name, const Origin& origin) {
    const std::size_t known = groups_.groups().size();
    const std::size_t group = groups_.add_group(name);
    if (group == known) undeclared_.emplace(group, origin);
    return group;
  }

  void read_child(const Line& line) {
    const std::string_view name = line.text.substr(0, line.text.find_first_of(ends_of_group_name));
    if (name.empty() || !is_blank_or_comment(line.text.substr(name.size())))
      fail("expected the name of one group", {line.origin}, "a `:children` section lists groups, one a line");
    groups_.add_child(group_, mention(name, line.origin), line.origin);
  }

  void read_host(const Line& line) {
    const std::vector<ShellWord> words = shell_words(line);
    const std::string& pattern = words.front().text;
    if (pattern == "---" || pattern.ends_with(':'))
      fail("expected a host, but this looks like YAML", {line.origin},
           "a YAML inventory's name must end in .yml, .yaml or .json");
    Draft variables(arena_, Kind::mapping, line.origin, words.size() - 1);
    for (const auto& [text, origin] : std::span(words).subspan(1)) {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos) {
        fail("expected `key=value` after the host", {origin},
             "quote a value that holds a space, write no space around `=`, and start a comment with `#`");
      }
      const std::string_view word = text;
      variables.set(make_key(arena_, word.substr(0, equals), origin),
                    read_python_literal(arena_, word.substr(equals + 1), origin));
    }
    groups_.add_hosts(group_, expand_host_pattern(pattern, line.origin),
                      words.size() > 1 ? mappings_.emplace_back(variables.seal()) : nullptr, line.origin);
  }

  void read_variable(const Line& line) {
    const std::size_t equals = line.text.find('=');
    if (equals == std::string_view::npos)
      fail("expected `key=value`", {line.origin},
           "a `:vars` section has one variable a line, with `=` and not `:`");
    const Node* key = make_key(arena_, strip(line.text.substr(0, equals)), line.origin);
    if (variables_ && variables_->find(*key) != nullptr) end_variables();
    if (!variables_) variables_.emplace(arena_, Kind::mapping, line.origin);
    variables_->add(key, read_python_literal(arena_, strip(line.text.substr(equals + 1)), line.origin));
  }

  void end_variables() {
    if (variables_) groups_.add_variables(group_, *mappings_.emplace_back(variables_->seal()));
    variables_.reset();
  }

  void reject_undeclared() const {
    if (undeclared_.empty()) return;
    std::vector<std::string_view> declared;
    for (const Group& group : groups_.groups()) {
      if (!undeclared_.contains(&group - groups_.groups().data())) declared.emplace_back(group.name);
    }
    const std::string& name = groups_.groups()[undeclared_.begin()->first].name;
    const std::string suggestion = did_you_mean(name, declared);
    fail(format("the group `{}` is not declared in this file or an earlier one", name),
         {undeclared_.begin()->second},
         suggestion.empty() ? format("add a section `[{}]`, which may be empty", name) : suggestion);
  }

  Arena& arena_;
  Groups& groups_;
  std::size_t group_ = Groups::ungrouped;
  void (IniReader::*read_line_)(const Line&) = &IniReader::read_host;
  std::optional<Draft> variables_;  ///< of a `:vars` section, since its start or its last repeated key
  std::vector<const Node*> mappings_;
  std::map<std::size_t, Origin> undeclared_;
};

}  // namespace

void read_ini_inventory(std::shared_ptr<const Source> source, Groups& groups) {
  const auto arena = std::make_shared<Arena>(Arena::Use::shared);
  arena->keep(source);
  const auto document = std::make_shared<Document>(Document{std::move(source), arena});
  groups.start_file(document);
  document->written = document->root = IniReader(*arena, groups).read(*document->source);
}

}  // namespace lamina::ansible
