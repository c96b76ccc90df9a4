#include "present/diff_digest.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

Ink ink_of_sign(char sign) {
  if (sign == '~') return Ink::warning;
  return sign == '+' ? Ink::good : sign == '-' ? Ink::error : Ink::none;
}

}  // namespace

std::string diff_text(const DiffReport& report, bool colour) {
  const auto paint = [&](Ink ink, std::string_view text) { return inked(text, ink, colour); };
  const DiffDigest digest = make_digest(report);
  std::string text = paint(Ink::bold, digest.summary) + '\n';
  for (const DiffDigest::Entry& entry : digest.entries) {
    if (!entry.goes_on) text += '\n';
    text += format("{} {}:{}{}\n", paint(ink_of_sign(entry.sign), {&entry.sign, 1}),
                   paint(Ink::bold, entry.key), entry.brief.empty() ? "" : " ", entry.brief);
    for (const auto& [sign, line] : entry.lines) {
      text += format("    {}\n", paint(ink_of_sign(sign), format("{} {}", sign, line)));
    }
    text += ' ';
    if (!entry.places.empty()) text += " at " + paint(Ink::place, entry.places);
    if (!entry.reach.empty()) text += " on " + entry.reach;
    if (!entry.hosts.empty()) text += ": " + entry.hosts;
    text += '\n';
    if (!entry.others.empty()) text += format("  ... {}\n", entry.others);
  }
  if (!digest.host_lists.empty()) text += '\n';
  for (const auto& [title, hosts] : digest.host_lists)
    text += format("{}: {}\n", paint(Ink::bold, title), hosts);
  if (digest.shortened) text += format("\n{}\n", paint(Ink::faint, how_to_see_all));
  return text;
}

}  // namespace lamina
