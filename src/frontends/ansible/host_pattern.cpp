#include "frontends/ansible/host_pattern.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "frontends/ansible/text.hpp"
#include "read/scalar/cursor.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

constexpr std::string_view range_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::size_t longest_pattern = 1024;

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_decimal_digit); }

/// The text with a `0` for each range, or nothing if its brackets do not pair.
std::optional<std::string> without_ranges(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    result += text[at] == '[' ? '0' : text[at];
    if (text[at] == ']' || (text[at] == '[' && (at = text.find(']', at)) == std::string_view::npos))
      return {};
  }
  return result;
}

/// Ansible splits a port only from what could be a name in DNS or an IP address.
bool is_address(std::string_view text) {
  const std::string name = without_ranges(text).value_or("");
  if (count_bytes(name, ':') > 1)
    return name.find_first_not_of("0123456789abcdefABCDEF:.") == std::string::npos;
  const std::vector<std::string_view> labels = split(name, '.');
  return std::ranges::all_of(labels, [](std::string_view label) {
    return !label.empty() && label.front() != '-' && label.back() != '-' && label.back() != '_' &&
           std::ranges::all_of(label, [](char c) { return c == '-' || is_name_byte(c); });
  });
}

/// Takes the port off the pattern, and returns it.
std::string_view take_port(std::string_view& pattern) {
  std::string_view host = pattern;
  std::string_view port;
  for (const bool bracketed : {true, false}) {
    const std::size_t colon = host.rfind(':');
    if (colon == std::string_view::npos || !is_digits(host.substr(colon + 1))) continue;
    const std::string_view before = host.substr(0, colon);
    if (bracketed ? before.size() > 2 && before.front() == '[' && before.back() == ']'
                  : without_ranges(before).value_or(":").find(':') == std::string::npos) {
      port = host.substr(colon + 1);
      host = bracketed ? before.substr(1, before.size() - 2) : before;
    }
  }
  if (port.empty() || !is_address(host)) return {};
  pattern = host;
  return port.substr(std::min(port.find_first_not_of('0'), port.size()));
}

[[noreturn]] void reject_range(std::string_view why, const Origin& origin) {
  fail(format("this range of hosts {}", why), {origin},
       "write it as `web[01:20]`, `db[a:f]` or `node[0:8:2]`");
}

std::int64_t range_number(std::string_view text, const Origin& origin) {
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size())
    reject_range("needs two letters or two numbers, and a number as its step", origin);
  return number;
}

/// What stands for `begin:end` or `begin:end:step`. There is room for `most`.
std::vector<std::string> range_items(std::string_view range, std::size_t most, const Origin& origin) {
  const std::vector<std::string_view> bounds = split(range, ':');
  if (bounds.size() < 2 || bounds.size() > 3 || bounds[1].empty())
    reject_range("needs a begin and an end", origin);
  const std::string_view begin = bounds[0].empty() ? "0" : bounds[0];
  const std::string_view end = bounds[1];
  const std::size_t width = begin.size() > 1 && begin[0] == '0' ? begin.size() : 0;
  if (width > 0 && end.size() != width)
    reject_range("has a leading zero, so its ends must be equally wide", origin);

  const std::size_t first_letter = range_letters.find(begin);
  const std::size_t last_letter = range_letters.find(end);
  const bool has_letters = first_letter != std::string_view::npos && last_letter != std::string_view::npos;
  if (has_letters && first_letter > last_letter) reject_range("ends before it begins", origin);
  const std::int64_t first =
      has_letters ? static_cast<std::int64_t>(first_letter) : range_number(begin, origin);
  const std::int64_t last = has_letters ? static_cast<std::int64_t>(last_letter) : range_number(end, origin);
  const std::int64_t step = bounds.size() == 3 ? range_number(bounds[2], origin) : 1;
  if (step == 0) reject_range("has a step of 0", origin);

  std::vector<std::string> items;
  // Python's `range(first, last + 1, step)`, whichever way it runs.
  for (std::int64_t at = first; step > 0 ? at <= last : at > last + 1; at += step) {
    if (items.size() == most) fail("this pattern gives more than the limit of 1 million hosts", {origin});
    items.push_back(has_letters ? std::string(1, range_letters[at])
                                : format("{:0{}}", at, std::max<std::size_t>(width, 1)));
  }
  return items;
}

}  // namespace

HostPattern expand_host_pattern(std::string_view pattern, const Origin& origin) {
  if (pattern.empty()) fail("a host's name cannot be empty", {origin});
  if (pattern.size() > longest_pattern)
    fail("a host's name is longer than the limit of 1,024 bytes", {origin});
  HostPattern result{.names = {""}, .port = take_port(pattern)};
  while (!result.names.empty()) {
    const std::size_t open = std::min(pattern.find('['), pattern.size());
    for (std::string& name : result.names) name += pattern.substr(0, open);
    if (open == pattern.size()) break;
    const std::size_t close = pattern.find(']');
    if (close == std::string_view::npos || close < open)
      reject_range("has brackets that do not pair", origin);
    const std::vector<std::string> items =
        range_items(pattern.substr(open + 1, close - open - 1), most_hosts / result.names.size(), origin);
    for (const std::string& head : std::exchange(result.names, {})) {
      for (const std::string& item : items) result.names.push_back(head + item);
    }
    pattern.remove_prefix(close + 1);
  }
  return result;
}

}  // namespace lamina::ansible
