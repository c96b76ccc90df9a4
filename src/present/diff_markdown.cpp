#include <algorithm>

#include "present/diagnostics.hpp"
#include "present/diff_digest.hpp"
#include "value/format.hpp"
#include "value/utf8.hpp"

namespace lamina {
namespace {

// In bytes, which are never fewer than characters. The rest of GitHub's 65,536 is for the closing lines,
// and for what a CI job puts around the report.
constexpr std::size_t markdown_budget = 60'000;
constexpr std::size_t markdown_budget_for_errors = 20'000;
constexpr std::size_t longest_markdown_block = 6'000;
constexpr std::size_t longest_markdown_line = 600;
// GitHub's parser does not pair longer runs of backticks around a span.
constexpr std::size_t most_backticks_in_a_span = 64;

std::size_t longest_backtick_run(std::string_view text) {
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char character : text) {
    run = character == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return longest;
}

/// Users' text goes only into code spans and fenced blocks, where Markdown, HTML and mentions mean nothing.
class MarkdownComment {
 public:
  std::string write(const DiffReport& report) {
    const DiffDigest digest = make_digest(report);
    shortened_ = digest.shortened;
    text_ = format("**{}**, from {} to {}\n", digest.summary, span(printable(report.old_side)),
                   span(printable(report.new_side)));
    for (const auto& [title, hosts] : digest.host_lists) text_ += format("\n{}: {}\n", title, span(hosts));
    add_errors(report.errors);
    add_while_fitting(digest.entries, markdown_budget, "more change",
                      [&](const DiffDigest::Entry& entry) { return block(entry); });
    add_while_fitting(report.notices, markdown_budget + 2'000, "more notice", [&](const Diagnostic& notice) {
      const std::string place = notice.places.empty() ? "" : format("{}: ", notice.places.front().file());
      return format("\nNotice: {}\n", span(printable(place + notice.title)));
    });
    if (shortened_) text_ += format("\n{}\n", how_to_see_all);
    return std::move(text_);
  }

  std::string write(const std::vector<Diagnostic>& errors) {
    text_ = "**No report**, because of an error\n";
    add_errors(errors);
    return std::move(text_);
  }

 private:
  void add_errors(const std::vector<Diagnostic>& errors) {
    add_while_fitting(errors, markdown_budget_for_errors, "more error",
                      [&](const Diagnostic& error) { return '\n' + fenced("text", to_text(error)); });
  }

  template <typename Item, typename Write>
  void add_while_fitting(const std::vector<Item>& items, std::size_t budget, std::string_view noun,
                         Write write) {
    for (std::size_t index = 0; index < items.size(); ++index) {
      const std::string part = write(items[index]);
      if (text_.size() + part.size() > budget) {
        text_ += format("\n*No room for {}.*\n", counted(items.size() - index, noun));
        shortened_ = true;
        return;
      }
      text_ += part;
    }
  }

  std::string clip(std::string_view text, std::size_t most) {
    if (text.size() <= most) return std::string(text);
    while (continues_character(text[most])) --most;
    shortened_ = true;
    return format("{}...", text.substr(0, most));
  }

  std::string span(std::string_view text) {
    const std::size_t long_run = text.find(std::string(most_backticks_in_a_span, '`'));
    const std::string inside = clip(text, std::min(long_run, longest_markdown_line));
    const std::string ticks(longest_backtick_run(inside) + 1, '`');
    const bool padded = ticks.size() > 1 || inside.empty() || inside.starts_with(' ');
    return format("{0}{1}{2}{1}{0}", ticks, padded ? " " : "", inside);
  }

  std::string fenced(std::string_view language, std::string_view lines) {
    std::string inside = clip(lines, longest_markdown_block);
    if (!inside.ends_with('\n')) inside += '\n';
    const std::string fence(std::max<std::size_t>(3, longest_backtick_run(inside) + 1), '`');
    return format("{0}{1}\n{2}{0}\n", fence, language, inside);
  }

  std::string block(const DiffDigest::Entry& entry) {
    const std::string_view verb = entry.sign == '+' ? "Adds" : entry.sign == '-' ? "Removes" : "Changes";
    std::string text = format("\n{} {}", verb, span(entry.key));
    if (!entry.brief.empty()) text += ": " + span(entry.brief);
    if (!entry.places.empty()) text += " at " + span(entry.places);
    if (!entry.reach.empty()) text += " on " + entry.reach;
    if (!entry.hosts.empty()) text += ": " + span(entry.hosts);
    text += '\n';
    std::string lines;
    for (const auto& [sign, line] : entry.lines)
      lines += format("{} {}\n", sign, clip(line, longest_markdown_line));
    if (!lines.empty()) text += '\n' + fenced("diff", lines);
    if (!entry.others.empty()) text += format("\n*... {}.*\n", entry.others);
    return text;
  }

  std::string text_;
  bool shortened_ = false;
};

}  // namespace

std::string diff_markdown(const DiffReport& report) { return MarkdownComment().write(report); }

std::string to_markdown(const std::vector<Diagnostic>& errors) { return MarkdownComment().write(errors); }

}  // namespace lamina
