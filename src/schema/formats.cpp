#include "schema/formats.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "value/format.hpp"

namespace lamina::schema {
namespace {

std::vector<Format> make_formats() {
  const std::string byte = R"((?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d))";
  const std::string ipv4 = format(R"({0}(?:\.{0}){{3}})", byte);
  const std::string group = "[0-9a-f]{1,4}";
  const std::string last_two = format("(?:{0}:{0}|{1})", group, ipv4);
  std::string ipv6 = format("(?:{0}:){{6}}{1}|::(?:{0}:){{5}}{1}", group, last_two);
  for (int before = 0; before <= 6; ++before) {
    const std::string after =
        before <= 4 ? format("(?:{}:){{{}}}{}", group, 4 - before, last_two) : (before == 5 ? group : "");
    ipv6 += format("|(?:(?:{0}:){{0,{1}}}{0})?::{2}", group, before, after);
  }
  const std::string label = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?";
  const std::string host = format(R"((?=.{{1,254}}$){0}(?:\.{0})*\.?)", label);
  const std::string atom = "[a-z0-9!#$%&'*+/=?^_`{|}~-]+";
  const std::string leap_year = R"(\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)";
  const std::string date =
      R"((?:\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30))"
      "|(?:0[13578]|1[02])-31)|(?:" +
      leap_year + ")-02-29)";
  const std::string minute = R"((?:[01]\d|2[0-3]):[0-5]\d)";
  const std::string time = format(R"({0}:(?:[0-5]\d|60)(?:\.\d+)?(?:z|[-+]{0}))", minute);
  const std::string uri_text = R"((?:[^\x00-\x1f\x7f\\%]|%[0-9a-f]{2})*+)";

  const auto whole = [](const std::string& source) {
    return Regex(format("^(?:{})$", source), {}, Regex::ignore_case | Regex::ecmascript);
  };
  return {
      {"ipv4", "an IPv4 address", whole(ipv4)},
      {"ipv6", "an IPv6 address", whole(ipv6)},
      {"hostname", "a host name", whole(host)},
      {"email", "an email address",
       whole(
           format(R"((?:{0}(?:\.{0})*|"[^"]*")@(?:{1}|\[{2}\]|\[ipv6:(?:{3})\]))", atom, host, ipv4, ipv6))},
      {"date", "a date such as 2024-12-31", whole(date)},
      {"time", "a time such as 23:59:00Z", whole(time)},
      {"date-time", "a date and time such as 2024-12-31T23:59:00Z", whole(date + 't' + time)},
      {"uri", "a URI with a scheme", whole("[a-z][a-z0-9+.-]*:" + uri_text)},
      {"uri-reference", "a URI", whole(uri_text)},
      {"duration", "a duration such as P1DT12H",
       whole(R"(P(?:\d+W|(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?))")},
      {"json-pointer", "a JSON pointer such as /a/0", whole("(?:/(?:[^~]|~[01])*+)?")},
      {"uuid", "a UUID", whole("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")},
  };
}

/// PCRE2 knows Unicode's categories only by their short names.
constexpr auto category_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Letter", "L"},
    {"Lowercase_Letter", "Ll"},
    {"Uppercase_Letter", "Lu"},
    {"Mark", "M"},
    {"Number", "N"},
    {"Decimal_Number", "Nd"},
    {"digit", "Nd"},
    {"Punctuation", "P"},
    {"Symbol", "S"},
    {"Separator", "Z"},
    {"Control", "Cc"},
});

bool starts_with_class_escape(std::string_view text) {
  return text.size() > 1 && text[0] == '\\' &&
         std::string_view("dDsSwW").find(text[1]) != std::string_view::npos;
}

}  // namespace

const Format* find_format(std::string_view name) {
  static const std::vector<Format> formats = make_formats();
  const auto found = std::ranges::find(formats, name, &Format::name);
  return found != formats.end() ? &*found : nullptr;
}

Regex compile_pattern(std::string_view source, const Origin& origin) {
  std::string spelled;
  bool follows_class = false;
  while (!source.empty()) {
    std::size_t length = source[0] == '\\' ? 2 : 1;
    const std::size_t brace = source.starts_with("\\p{") || source.starts_with("\\P{") ? source.find('}') : 0;
    if (brace != 0 && brace != std::string_view::npos) {
      const std::string_view name = source.substr(3, brace - 3);
      const auto* known = std::ranges::find(category_names, name, [](const auto& row) { return row.first; });
      spelled += format("{}{}}}", source.substr(0, 3), known != category_names.end() ? known->second : name);
      length = brace + 1;
    } else if (source[0] == '-' && (follows_class || starts_with_class_escape(source.substr(1)))) {
      spelled += "\\-";  // `[\w-.]`, which PCRE2 would take for a range
    } else {
      spelled += source.substr(0, length);
    }
    follows_class = starts_with_class_escape(source);
    source.remove_prefix(std::min(length, source.size()));
  }
  return {spelled, origin, Regex::ecmascript};
}

}  // namespace lamina::schema
