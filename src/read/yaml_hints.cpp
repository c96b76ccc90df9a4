#include "read/yaml_hints.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "read/yaml.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/utf8.hpp"

namespace lamina {
namespace {

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

struct Advice {
  std::string_view said;  ///< part of libyaml's problem or context
  std::string_view hint;
};

constexpr std::string_view anchor_hint =
    "an anchor's name takes only letters, digits, `-` and `_`; quote a value that starts with `&`";
constexpr std::string_view backslash_hint =
    "in double quotes a backslash starts an escape; use single quotes, as in 'C:\\dir'";

/// The first that fits is given.
constexpr std::array advice{
    Advice{"scanning an alias",
           "a value that starts with `*` is an alias unless it is quoted: write '*.pyc'"},
    Advice{"scanning an anchor", anchor_hint},
    Advice{"a tag",
           "a tag needs a space after it, as in `{a: !delete }`; quote a value that starts with `!`"},
    Advice{"tag handle", "quote a value that starts with `!`"},
    Advice{"invalid Unicode character",
           "YAML has no surrogate pairs: write the character itself, or \\U0001F600 for \\ud83d\\ude00; "
           "JSON is read as JSON from a file whose name ends in .json"},
    Advice{"escape", backslash_hint},
    Advice{"hexdecimal", backslash_hint},
    Advice{"incompatible YAML", "the version in a `%YAML` line must be 1.1 or 1.2"},
    Advice{"scanning a quoted scalar", "close the quote"},
    Advice{"mapping values are not allowed",
           "quote a value that holds `: `, or check this line's indentation"},
    Advice{"sequence entries are not allowed",
           "start a list on a line of its own, or quote a value that starts with `-`"},
    Advice{"cannot start any token", "quote a value that starts with `@`, `%` or a backtick"},
    Advice{"could not find expected ':'", "a key needs a colon and then a space"},
    Advice{"scanning a block scalar", "quote a value that starts with `|` or `>`"},
    Advice{"unexpected ':'",
           "inside [ ] or { }, put a space after a key's colon, and quote a value that holds one"},
    Advice{"parsing a flow node", "quote a value that starts with a bracket or a colon, as in '[::1]'"},
    Advice{"parsing a flow", "close the bracket, or quote a value that starts with one"},
};

/// The parser stumbles on the line itself, or on the next that holds something.
bool follows_lone_include(const Origin& origin) {
  constexpr std::uint32_t most_lines = 50;
  bool is_first = true;
  for (std::uint32_t number = origin.line; number > 0 && number + most_lines > origin.line; --number) {
    std::string_view line = origin.source->line(number);
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("!include ")) return true;
    if (!std::exchange(is_first, false)) break;
  }
  return false;
}

std::string yaml_hint(const YamlProblem& problem) {
  const std::string_view line = problem.origin.source->line(problem.origin.line);
  const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
  const std::string_view before = line.substr(0, step_forward(line, 0, problem.origin.column - 1));
  if (mentions(indent, "\t") && (indent == line || before.size() <= indent.size())) {
    return indent == line ? "this line holds only a tab; empty it"
                          : "YAML does not allow a tab in indentation; use spaces";
  }
  if (line.substr(before.size()).starts_with('\t')) return "YAML does not allow a tab here; use spaces";
  if (line.starts_with("```")) return "this is a Markdown code fence; remove its lines";
  for (const Origin& origin : {problem.origin, problem.context_origin}) {
    if (origin.source->line(origin.line).starts_with("<<<<<<<"))
      return "this is a merge conflict's marker; resolve the conflict";
    if (std::string hint = jinja_hint(origin); !hint.empty()) return hint;
  }
  const bool wants_key =
      mentions(problem.problem, "expected ':'") || mentions(problem.problem, "expected key") ||
      mentions(problem.problem, "mapping values") || mentions(problem.problem, "<document start>");
  if (wants_key && follows_lone_include(problem.origin)) return std::string(lone_include_hint);
  // The parser stumbles only at the next key.
  for (std::uint32_t number = problem.origin.line; number > 0 && number + 2 > problem.origin.line; --number) {
    const std::string_view near = problem.origin.source->line(number);
    if (mentions(near, ":\u00A0") || near.starts_with("\u00A0"))
      return format("line {} has a no-break space (U+00A0); replace it with a plain one", number);
  }
  const std::string_view rest = line.substr(before.size());
  if (rest.starts_with(':') && problem.origin.column > longest_simple_key && !mentions(before, ": "))
    return "a key of more than 1024 characters needs `? ` before it, and its colon on the next line";
  if (mentions(problem.context, "scanning a tag") && !rest.empty() && (rest.front() & 0x80) != 0)
    return "a tag takes only ASCII; write other bytes as in a URL, such as %C3%A9, or quote a value that "
           "starts with `!`";
  for (const auto& [said, hint] : advice) {
    if (mentions(problem.problem, said) || mentions(problem.context, said)) return std::string(hint);
  }
  if (before.find_first_of("}]") != std::string_view::npos)
    return "quote a value that starts with `{` or `[`, as in '{name}/x'";
  if (before.find_first_of("\"'") != std::string_view::npos)
    return "text follows a closing quote; quote the whole value";
  return mentions(problem.context, "block") ? "check this line's indentation" : "";
}

}  // namespace

void fail_yaml(const YamlProblem& problem) {
  Diagnostic error{format("invalid YAML: {}", problem.problem), {problem.origin}, yaml_hint(problem)};
  if (!problem.context.empty() && problem.context_origin.line != problem.origin.line) {
    error.places.emplace_back(problem.context_origin, format("{} that starts here", problem.context));
  }
  fail(std::move(error));
}

void fail_after_tag(std::string_view tag, std::string_view rest, const Origin& origin) {
  const std::string_view shown = tag == "!secret" ? "!secret" : "!retain";
  if (rest.starts_with('*')) {
    fail("an alias cannot take a tag", {origin},
         format("quote a value that starts with `*`; tag the anchor, or write `key: {} {{<<: *anchor}}`",
                shown));
  }
  fail("a value takes only one tag", {origin},
       rest.starts_with("!include") ? format("write `key: {} {{<<: !include a.yaml}}`", shown)
       : rest.starts_with("!text")  ? "write `!secret:text` for a secret file"
                                    : "remove one, or quote a value that starts with `!`");
}

void fail_anchor_name(const Origin& origin) {
  fail("invalid YAML: this anchor's name holds `:` or `?`", {origin}, std::string(anchor_hint));
}

std::string jinja_hint(const Origin& origin) {
  const std::string_view line = origin.source->line(origin.line);
  if (!mentions(line, "{{") && !mentions(line, "{%") && !mentions(line, "{#")) return {};
  return "this looks like Jinja, which lamina does not run; render it first, or quote the value to keep it "
         "as text";
}

}  // namespace lamina
