#include "present/explain_text.hpp"

#include <algorithm>

#include "present/columns.hpp"
#include "present/glance.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/text.hpp"
#include "write/printable.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

constexpr std::size_t explained_value_width = 72;
constexpr std::size_t most_explained_lines = 100;
constexpr std::size_t longest_explained_line = 1000;
constexpr std::size_t deepest_indent = 8;

/// Many files of one folder, of which the same is true, become one row.
std::vector<Explanation::Unreadable> by_folder(const std::vector<Explanation::Unreadable>& layers) {
  constexpr std::ptrdiff_t most_named = 3;
  std::vector<Explanation::Unreadable> rows;
  for (auto first = layers.begin(); first != layers.end();) {
    const auto end = std::find_if(first, layers.end(), [&](const auto& layer) {
      return folder_of(layer.file) != folder_of(first->file) || layer.reason != first->reason ||
             layer.may_override != first->may_override;
    });
    if (end - first <= most_named) {
      rows.insert(rows.end(), first, end);
    } else {
      rows.emplace_back(*first).file = format("{} files in {}", end - first, folder_of(first->file));
    }
    first = end;
  }
  return rows;
}

class ExplanationText {
 public:
  ExplanationText(const Explanation& explanation, Dialect dialect, bool colour)
      : explanation_(explanation), dialect_(dialect), colour_(colour) {}

  std::string build() {
    add_value();
    add_history();
    add_unreadable();
    add_ingredients("Made from", explanation_.made_from);
    add_ingredients("Mentions", explanation_.mentions);
    add_skipped();
    return std::move(text_);
  }

 private:
  using Event = Explanation::Event;
  using Outcome = Explanation::Outcome;

  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const { return inked(text, ink, colour_); }
  [[nodiscard]] std::string brief(Shown value) const {
    return glance(value, dialect_, explained_value_width);
  }

  void add_value() {
    const std::string key =
        paint(Ink::bold, explanation_.key == "." ? "The configuration" : printable(explanation_.key));
    const Shown value = explanation_.value;
    if (value == nullptr) {
      text_ += format("{} is not set{}\n", key, is_in_doubt() ? " in a layer that can be read" : "");
      if (!explanation_.hint.empty())
        text_ += format("  {} {}\n", paint(Ink::remark, "hint:"), printable(explanation_.hint));
      return;
    }
    const bool is_line = value->is_scalar()
                             ? value->text().find('\n') == std::string_view::npos
                             : value->depth == 1 && fits_in_glance(value, dialect_, explained_value_width);
    if (is_line) {
      text_ += format("{}: {}\n", key, paint(Ink::good, glance(value, dialect_, longest_explained_line)));
    } else {
      text_ += key + ":\n";
      add_block(value->is_scalar() ? std::string(value->text()) : to_text(*value, {.dialect = dialect_}));
    }
  }

  void add_block(std::string_view block) {
    const std::vector<std::string_view> lines = lines_of(block);
    for (const std::string_view line : std::span(lines).first(std::min(lines.size(), most_explained_lines))) {
      text_ += line.empty()
                   ? "\n"
                   : format("  {}\n", paint(Ink::good, printable(shorten(line, longest_explained_line))));
    }
    if (lines.size() <= most_explained_lines) return;
    const std::string more = counted(lines.size() - most_explained_lines, "more line");
    text_ += paint(Ink::faint, format("  ... and {}; `-o json` shows all", more)) + '\n';
  }

  void add_history() {
    const std::vector<Event>& history = explanation_.history;
    const std::string host = explanation_.host.empty() ? "" : " on " + printable(explanation_.host);
    if (history.empty()) {
      if (!is_in_doubt()) text_ += format("\nNo layer sets it{}.\n", host);
      return;
    }
    text_ += format("\nHistory{}{}:\n", host, history.size() > 1 ? ", lowest first" : "");
    const std::size_t width =
        column_width(history, [](const Event& event) { return place_of(event.origin); });
    const bool has_winner = std::ranges::find(history, Outcome::wins, &Event::outcome) != history.end();
    for (const Event& event : history) {
      const bool is_overridden = event.outcome == Outcome::overridden;
      text_ += format("  {}  {}{}\n",
                      paint(is_overridden ? Ink::faint : Ink::place, padded(place_of(event.origin), width)),
                      paint(is_overridden ? Ink::faint : Ink::none, deed(event)), verdict(event, has_winner));
      if (const std::string cause = why(event); !cause.empty()) {
        text_ += format("  {:{}}    {}\n", "", width, paint(Ink::faint, cause));
      }
    }
  }

  [[nodiscard]] std::string deed(const Event& event) const {
    std::string text(event.replaces ? "replace" : to_string(event.action));
    if (event.parent && event.value != nullptr && event.action != Action::set) {
      return format("{} {} in its parent {}", text, brief(event.value), printable(*event.parent));
    }
    if (event.parent) text += format(" its parent {}", printable(*event.parent));
    if (event.value != nullptr && event.replaces) text += " with";
    if (event.value != nullptr && event.parent && !event.replaces) text += " to";
    return event.value != nullptr ? format("{} {}", text, brief(event.value)) : text;
  }

  /// Where several steps make the value, it is the losers that stand out.
  [[nodiscard]] std::string verdict(const Event& event, bool has_winner) const {
    if (event.outcome == Outcome::wins)
      return "  " + paint(Ink::good, is_in_doubt() ? "<- wins, of those that can be read" : "<- wins");
    if (event.outcome == Outcome::idle) return "  " + paint(Ink::faint, "(no effect)");
    return event.outcome == Outcome::overridden && !has_winner ? "  " + paint(Ink::faint, "(overridden)")
                                                               : "";
  }

  static std::string why(const Event& event) {
    std::string text;
    for (const Origin& origin : event.via) text += (text.empty() ? "via " : ", ") + place_of(origin);
    if (event.reason.text().empty()) return text;
    return format("{}{}because {}", text, text.empty() ? "" : "; ", printable(event.reason.text()));
  }

  [[nodiscard]] bool is_in_doubt() const {
    const auto& layers = explanation_.unreadable;
    return std::any_of(layers.begin(), layers.end(), [](const auto& layer) { return layer.may_override; });
  }

  void add_unreadable() {
    if (explanation_.unreadable.empty()) return;
    text_ += "\nEncrypted layers, which cannot be read:\n";
    const std::vector<Explanation::Unreadable> layers = by_folder(explanation_.unreadable);
    const std::size_t width = column_width(layers, [](const auto& layer) { return printable(layer.file); });
    for (const auto& [file, reason, may_override] : layers) {
      const std::string_view say = explanation_.value == nullptr ? "may set it" : "may override it";
      text_ += format(
          "  {}  {}{}\n", paint(may_override ? Ink::place : Ink::faint, padded(printable(file), width)),
          may_override ? paint(Ink::warning, say) : paint(Ink::faint, "lies below it"),
          paint(Ink::faint,
                may_override && !reason.text().empty() ? format(" ({})", printable(reason.text())) : ""));
    }
  }

  void add_ingredients(std::string_view title, const std::vector<Explanation::Ingredient>& parts) {
    if (parts.empty()) return;
    text_ += format("\n{}:\n", title);
    const std::size_t width = column_width(parts, [](const auto& part) { return place_of(part.origin); });
    for (const Explanation::Ingredient& part : parts) {
      text_ += format("  {}  {:{}}{}: {}\n", paint(Ink::place, padded(place_of(part.origin), width)), "",
                      2 * std::min(part.depth, deepest_indent), printable(part.name), brief(part.value));
    }
  }

  void add_skipped() {
    if (explanation_.skipped.empty()) return;
    text_ += "\nSkipped layers:\n";
    const std::size_t width =
        column_width(explanation_.skipped, [](const auto& layer) { return printable(layer.name.text()); });
    for (const auto& [name, reason] : explanation_.skipped) {
      text_ += format("  {}  {}\n", padded(printable(name.text()), width),
                      paint(Ink::faint, printable(reason.text())));
    }
  }

  const Explanation& explanation_;
  Dialect dialect_;
  bool colour_;
  std::string text_;
};

}  // namespace

std::string to_text(const Explanation& explanation, Dialect dialect, bool colour) {
  return ExplanationText(explanation, dialect, colour).build();
}

}  // namespace lamina
