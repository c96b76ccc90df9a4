#include "secrets/guess.hpp"

#include <algorithm>
#include <stdexcept>

#include "secrets/rules.hpp"
#include "value/failure.hpp"
#include "value/hash.hpp"

namespace lamina {
namespace {

namespace rules = secret_rules;

constexpr std::size_t longest_judged_name = 200;
constexpr std::size_t readings_of_a_text = 16;

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

constexpr std::size_t remembered_answers = std::size_t{1} << 14;

std::vector<std::pair<std::uint64_t, Secrecy>>& answers_of_thread() {
  thread_local std::vector<std::pair<std::uint64_t, Secrecy>> answers(remembered_answers);
  return answers;
}

/// The same names and strings come up for every host, and a rule costs microseconds.
template <typename Ask>
Secrecy remembered(std::uint64_t question, const Ask& ask) {
  auto& slot = answers_of_thread()[(question >> 20) % remembered_answers];
  if (slot.first != question) slot = {question, ask()};
  return slot.second;
}

std::uint64_t question_of(std::string_view text, std::uint64_t context) {
  return mixed_hash(context, std::hash<std::string_view>{}(text));
}

/// `api_token` for `APIToken2`.
std::string words_of(std::string_view name) {
  name.remove_prefix(name.size() - std::min(name.size(), longest_judged_name));
  std::string words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    const bool is_letter = is_capital(c) || is_small_letter(c);
    const bool starts_word =
        at > 0 && is_capital(c) &&
        (!is_capital(name[at - 1]) || (at + 1 < name.size() && is_small_letter(name[at + 1])));
    if ((starts_word || (!is_letter && (c < '0' || c > '9'))) && !words.empty() && words.back() != '_')
      words += '_';
    if (is_letter) words += static_cast<char>(c | 0x20);
  }
  if (words.ends_with('_')) words.pop_back();
  return words;
}

Secrecy first_fit(std::span<const rules::NameRule> table, std::string_view name, std::string_view parent) {
  const std::uint64_t context = question_of(parent, table.size());
  return remembered(question_of(name, context), [&] {
    // Names that differ only in their digits, as those of hosts do, have the same words.
    const std::string words = words_of(name);
    return remembered(question_of(words, ~context), [&] {
      const auto fit = std::ranges::find_if(table, [&](const rules::NameRule& rule) {
        return rule.name.matches(words) && rule.parent.matches(words_of(parent));
      });
      return fit != table.end() ? fit->secrecy : Secrecy::none;
    });
  });
}

bool is_harmless(std::string_view value, Secrecy place) {
  // The last rules take the most values.
  const std::span<const rules::ValueRule> table = rules::values();
  return place <= Secrecy::none ||
         std::any_of(table.rbegin(), table.rend(), [&](const rules::ValueRule& rule) {
           return place <= rule.up_to && rule.value.matches(value);
         });
}

/// One text, with its placeholders blanked out so that no rule takes their insides for data.
class TextScan {
 public:
  explicit TextScan(std::string_view text) : text_(text) {
    if (text.find_first_of("{(") == std::string_view::npos) return;
    blanked_ = text;
    for (std::size_t at = 0; rules::placeholder().search(text, at, groups_); at = span_of(groups_[0]).end) {
      const TextSpan span = placeholders_.emplace_back(span_of(groups_[0]));
      std::fill_n(&blanked_[span.begin], span.end - span.begin, rules::blank);
    }
    text_ = blanked_;
  }

  void judge(Secrecy place) {
    if (add(text_, place)) return;
    apply(rules::parts(), place);
    apply(rules::encrypted_parts(), place);
  }

  void apply(std::span<const rules::PartRule> table, Secrecy place) {
    for (const rules::PartRule& rule : table) {
      if (place >= rule.only_from && text_.find(rule.needs) != std::string_view::npos) apply(rule);
    }
  }

  std::vector<TextSpan> secrets;
  std::vector<TextSpan> secret_placeholders;

 private:
  [[nodiscard]] TextSpan span_of(std::string_view part) const {
    const auto begin = static_cast<std::size_t>(part.data() - text_.data());
    return {begin, begin + part.size()};
  }

  void apply(const rules::PartRule& rule) {
    std::size_t work = 0;
    for (std::size_t at = 0; at < text_.size() && rule.pattern.search(text_, at, groups_);) {
      const std::string_view value = groups_.back();
      const std::string_view name = groups_.size() > 2 ? groups_[groups_.size() - 2] : std::string_view();
      // A placeholder may stand for a secret name.
      const Secrecy place = name.empty() ? rule.secrecy
                            : name.ends_with(rules::blank)
                                ? (rule.needs == "=" ? Secrecy::suspect : Secrecy::none)
                                : judge_name(name);
      const bool is_hidden = place >= rule.secrecy && add(value, place);
      at = std::max(at + 1, span_of(is_hidden || name.empty() ? value : name).end);
      if ((work += groups_[0].size()) > readings_of_a_text * text_.size())
        return secrets.push_back(span_of(text_));
    }
  }

  bool add(std::string_view value, Secrecy place) {
    const TextSpan span = span_of(value);
    const auto first = std::ranges::lower_bound(placeholders_, span.begin, {}, &TextSpan::begin);
    const auto last = std::ranges::lower_bound(placeholders_, span.end, {}, &TextSpan::begin);
    if (value.size() > 1 && value.size() < text_.size() && value.front() == value.back() &&
        (value.front() == '"' || value.front() == '\''))
      value = value.substr(1, value.size() - 2);
    const bool is_hidden = !is_harmless(value, place);
    if (is_hidden) secrets.push_back(span);
    if (place >= Secrecy::suspect && (is_hidden || is_harmless(value, Secrecy::contents)))
      secret_placeholders.insert(secret_placeholders.end(), first, last);
    return is_hidden;
  }

  std::string_view text_;
  std::string blanked_;
  std::vector<TextSpan> placeholders_;
  std::vector<std::string_view> groups_;
};

/// A text that is too much for a rule is hidden whole.
template <typename Scan>
std::vector<TextSpan> spans_or_all(std::string_view text, const Scan& scan) {
  try {
    return join_spans(scan(TextScan(text)));
  } catch (const Failure&) {
    return {{0, text.size()}};
  }
}

std::string expand_words(std::string_view pattern) {
  static const Regex word_name("<([A-Z_]+)>", {}, Regex::bytes);
  std::string expanded;
  for (std::vector<std::string_view> groups; word_name.search(pattern, 0, groups);) {
    const auto start = static_cast<std::size_t>(groups[0].data() - pattern.data());
    expanded.append(pattern.substr(0, start)).append("(?:" + expand_words(rules::word(groups[1])) + ')');
    pattern.remove_prefix(start + groups[0].size());
  }
  return expanded.append(pattern);
}

}  // namespace

const Regex& secret_rules::Pattern::regex_for(std::string_view text) const {
  // Neither kind meets its limits in so short a text, so both give the same answer.
  constexpr std::size_t longest_for_machine_code = 200;
  constexpr unsigned uses_that_repay_it = 200;
  const bool is_hot =
      text.size() <= longest_for_machine_code &&
      (uses_.load(std::memory_order_relaxed) >= uses_that_repay_it || ++uses_ >= uses_that_repay_it);
  Compiled& compiled = is_hot ? machine_code_ : interpreted_;
  std::call_once(compiled.once, [&] {
    try {
      compiled.regex.emplace("(?x)" + expand_words(source_), Origin{},
                             Regex::bytes | (is_hot ? Regex::machine_code : 0U));
    } catch (const Failure& failure) {
      throw std::logic_error(failure.what());  // It is no fault of the input.
    }
  });
  return compiled.regex.value();  // NOLINT(bugprone-unchecked-optional-access): it has just been set
}

Secrecy judge_name(std::string_view name, std::string_view parent) {
  return first_fit(rules::names(), name, parent);
}

bool describes_secret(std::string_view name, std::string_view parent) {
  return first_fit(rules::descriptions(), name, parent) == Secrecy::harmless;
}

std::vector<TextSpan> find_secrets(std::string_view text, Secrecy place) {
  // Most strings are a short word, which has no shape.
  constexpr std::size_t shortest_token = 20;
  if (place <= Secrecy::none && text.size() < shortest_token &&
      text.find_first_of(" =:$<[{@") == std::string_view::npos)
    return {};
  if (place >= Secrecy::listed) return {{0, text.size()}};
  const auto scan_text = [&] {
    return spans_or_all(text, [&](TextScan&& scan) {
      scan.judge(place);
      return std::move(scan.secrets);
    });
  };
  // Only "nothing" and "all" can be remembered.
  std::vector<TextSpan> spans;
  const Secrecy extent = remembered(question_of(text, static_cast<std::uint64_t>(place)), [&] {
    spans = scan_text();
    if (spans.empty()) return Secrecy::harmless;
    return spans[0].end - spans[0].begin == text.size() ? Secrecy::listed : Secrecy::none;
  });
  if (extent == Secrecy::listed) return {{0, text.size()}};
  if (extent == Secrecy::none && spans.empty()) return scan_text();
  return spans;
}

std::vector<TextSpan> find_encrypted(std::string_view text) {
  return spans_or_all(text, [](TextScan&& scan) {
    scan.apply(rules::encrypted_parts(), Secrecy::none);
    return std::move(scan.secrets);
  });
}

std::vector<TextSpan> find_secret_placeholders(std::string_view text, Secrecy place) {
  try {
    TextScan scan(text);
    scan.judge(place);
    // One that might hold a password of its own is hidden, and not blanked out.
    for (const TextSpan secret : join_spans(std::move(scan.secrets))) {
      const std::string_view part = text.substr(secret.begin, secret.end - secret.begin);
      if (part.starts_with('{') && part.ends_with('}')) scan.secret_placeholders.push_back(secret);
    }
    return std::move(scan.secret_placeholders);
  } catch (const Failure&) {
    return {};
  }
}

std::vector<TextSpan> join_spans(std::vector<TextSpan> spans) {
  std::sort(spans.begin(), spans.end(), [](TextSpan a, TextSpan b) { return a.begin < b.begin; });
  std::vector<TextSpan> joined;
  for (const TextSpan span : spans) {
    if (span.begin >= span.end) continue;
    if (!joined.empty() && span.begin <= joined.back().end) {
      joined.back().end = std::max(joined.back().end, span.end);
    } else {
      joined.push_back(span);
    }
  }
  return joined;
}

std::string hide_spans(std::string_view text, std::vector<TextSpan> spans) {
  std::string result;
  std::size_t done = 0;
  for (const TextSpan span : join_spans(std::move(spans))) {
    result.append(text.substr(done, span.begin - done)).append(hidden_text);
    done = span.end;
  }
  return result.append(text.substr(done));
}

}  // namespace lamina
