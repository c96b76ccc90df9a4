#include "secrets/guess.hpp"

#include <algorithm>

#include "secrets/rules.hpp"
#include "value/failure.hpp"
#include "value/hash.hpp"
#include "value/shared_memo.hpp"
#include "value/text.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_judged_name = 200;
constexpr std::size_t shortest_token = 20;
constexpr std::size_t readings_of_a_text = 16;
constexpr char blanked_byte = '\x01';

/// `api_token` for `APIToken2`.
std::string words_of(std::string_view name) {
  static const SecretPattern word = R"([A-Z]?[a-z]++|(?:[A-Z](?![a-z]))++)";
  std::string words;
  for (const std::string_view each : word.find_all(name)) words.append(words.empty() ? "" : "_").append(each);
  return in_lower_case(words);
}

Secrecy first_fit(std::span<const secret_rules::NameRule> table, std::string_view name,
                  std::string_view parent) {
  // The same names come up for every host, or differ only in their digits, and a rule costs microseconds.
  std::uint64_t question = table.size();
  for (std::string_view* text : {&name, &parent}) {
    text->remove_prefix(text->size() - std::min(text->size(), longest_judged_name));
    for (const char c : *text) question = (question ^ (c >= '0' && c <= '9' ? '0' : c)) * 0x100000001B3U;
    question = mixed_hash(question, 0);
  }
  return recently_answered(question, [&] {
    const std::string words = words_of(name);
    const auto fit = std::ranges::find_if(table, [&](auto& rule) {
      return rule.name.matches(words) && rule.parent.matches(words_of(parent)) && rule.spelling.matches(name);
    });
    return fit != table.end() ? fit->secrecy : Secrecy::none;
  });
}

bool is_harmless(std::string_view value, Secrecy place) {
  const auto fits = [&](auto& rule) { return place <= rule.up_to && rule.value.matches(value); };
  return place <= Secrecy::none || std::ranges::any_of(secret_rules::values, fits);
}

/// Most strings are a short word.
bool may_have_shape(std::string_view text) {
  return text.size() >= shortest_token || std::ranges::any_of(text, [](char c) {
           return c == ' ' || c == '$' || (c >= ':' && c <= '@') || c == '[' || c == '{';
         });
}

/// One text, with its placeholders blanked out so that no rule takes their insides for data.
class TextScan {
 public:
  /// Without a place it seeks only what is encrypted. A text that is too much for a rule is secret whole.
  TextScan(std::string_view text, std::optional<Secrecy> place) : text_(text) {
    try {
      if (text.find_first_of("{(") != std::string_view::npos) blank_placeholders();
      if ((place && add(text_, *place)) || !may_have_shape(text)) return;
      for (const auto& rule : secret_rules::encrypted_parts) apply(rule);
      const bool may_name = secret_rules::any_name.matches(text_);
      for (const auto& rule : secret_rules::parts) {
        if (place >= rule.only_from && (may_name || !rule.pattern.has_name)) apply(rule);
      }
      secrets = join_spans(std::move(secrets));
    } catch (const Failure&) {
      secrets = {{0, text.size()}};
    }
  }

  TextSpans secrets;
  TextSpans secret_placeholders;

 private:
  void blank_placeholders() {
    blanked_ = text_;
    for (const std::string_view found : secret_rules::placeholder.find_all(text_))
      std::fill_n(&blanked_[placeholders_.emplace_back(span_in(text_, found)).begin], found.size(),
                  blanked_byte);
    text_ = blanked_;
  }

  void apply(const secret_rules::PartRule& rule) {
    if (text_.find(rule.needs) == std::string_view::npos) return;
    std::size_t work = 0;
    for (std::size_t at = 0; at < text_.size() && rule.pattern.search(text_, at, groups_);) {
      const std::string_view value = groups_.back();
      const std::string_view name = groups_.size() > 2 ? groups_[groups_.size() - 2] : std::string_view();
      Secrecy place = name.empty() ? rule.secrecy : judge_name(name);
      // A placeholder may stand for a secret name.
      if (name.ends_with(blanked_byte)) place = rule.needs == "=" ? Secrecy::suspect : Secrecy::none;
      const bool is_hidden = place >= rule.secrecy && add(value, place);
      at = std::max(at + 1, span_in(text_, is_hidden || name.empty() ? value : name).end);
      if ((work += groups_[0].size()) > readings_of_a_text * text_.size()) fail("too much to search");
    }
  }

  bool add(std::string_view value, Secrecy place) {
    const TextSpan span = span_in(text_, value);
    if (value.size() > 1 && value.size() < text_.size() && value.front() == value.back() &&
        (value.front() == '"' || value.front() == '\''))
      value = value.substr(1, value.size() - 2);
    const bool is_hidden = !is_harmless(value, place);
    if (is_hidden) secrets.push_back(span);
    const auto first = std::ranges::lower_bound(placeholders_, span.begin, {}, &TextSpan::begin);
    const auto last = std::ranges::lower_bound(placeholders_, span.end, {}, &TextSpan::begin);
    if (first != last && place >= Secrecy::suspect && (is_hidden || is_harmless(value, Secrecy::contents)))
      secret_placeholders.insert(secret_placeholders.end(), first, last);
    return is_hidden;
  }

  std::string_view text_;
  std::string blanked_;
  TextSpans placeholders_;
  LazyRegex::Groups groups_;
};

std::string expand_words(std::string pattern) {
  for (const auto& [name, word] : secret_rules::words) {
    if (pattern.find(name) != std::string::npos)
      pattern = replaced(pattern, name, "(?:" + expand_words(std::string(word)) + ')');
  }
  return pattern;
}

}  // namespace

SecretPattern::SecretPattern(const char* source)
    : LazyRegex([source] { return "(?x)" + expand_words(source); }),
      has_name(std::string_view(source).find("<NAME>") != std::string_view::npos) {}

Secrecy judge_name(std::string_view name, std::string_view parent) {
  return first_fit(secret_rules::names, name, parent);
}

bool describes_secret(std::string_view name, std::string_view parent) {
  return first_fit(secret_rules::descriptions, name, parent) == Secrecy::harmless;
}

TextSpans find_secrets(std::string_view text, Secrecy place) {
  if (place >= Secrecy::listed) return {{0, text.size()}};
  if (place <= Secrecy::faint && !may_have_shape(text)) return {};
  std::optional<TextSpans> spans;
  const auto [count, first] = recently_answered(mixed_hash(static_cast<std::uint64_t>(place), text), [&] {
    spans = TextScan(text, place).secrets;
    return std::pair(spans->size(), spans->empty() ? TextSpan() : spans->front());
  });
  return spans ? *std::move(spans) : count <= 1 ? TextSpans(count, first) : TextScan(text, place).secrets;
}

TextSpans find_encrypted(std::string_view text) { return TextScan(text, std::nullopt).secrets; }

TextSpans find_secret_placeholders(std::string_view text, Secrecy place) {
  TextScan scan(text, place);
  // One that might hold a password of its own is hidden, and not blanked out.
  for (const TextSpan secret : scan.secrets) {
    if (secret.of(text).starts_with('{') && secret.of(text).ends_with('}'))
      scan.secret_placeholders.push_back(secret);
  }
  return std::move(scan.secret_placeholders);
}

}  // namespace lamina
