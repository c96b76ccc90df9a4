#include "frontends/salt/nodegroups.hpp"

#include <algorithm>

#include "model/facts.hpp"
#include "model/shapes.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"
#include "value/text.hpp"

namespace lamina::salt {
namespace {

constexpr std::size_t most_target_words = 1'000'000;

std::vector<std::string> words_of_group(const Node& group) {
  if (group.kind == Kind::string) return split_words(group.text());
  expect_shape(group.is_list(), group, "a nodegroup", "a compound target or a list of ids");
  std::vector<std::string> words;
  for (const Node* item : group.items()) {
    expect_shape(item->is_scalar(), *item, "a nodegroup's item", "a word");
    words.emplace_back(item->text());
  }
  return words;
}

/// A group of bare names is a list of ids, or else a regular expression. Empty for any other.
std::string as_one_word(const std::vector<std::string>& words) {
  std::string joined;
  for (const std::string& word : words) {
    const bool names_matcher = word.size() > 1 && word[0] >= 'A' && word[0] <= 'Z' && word[1] == '@';
    if (is_operator(word) || names_matcher || word.find('*') != std::string::npos) return {};
    add_listed(joined, word, ",");
  }
  return (joined.find_first_of("([{\\?}])") != std::string::npos ? "E@" : "L@") + joined;
}

struct Expansion {
  const Node& nodegroups;
  Origin asked_at;
  std::vector<const Node*> open;
  std::size_t work = 0;

  std::vector<std::string> expand(std::string_view name) {
    const Node* group = nodegroups.find(name);
    if (group == nullptr || std::ranges::find(open, group) != open.end()) return {};
    if (open.size() > limits::chain)
      fail(format("a chain of nodegroups is longer than the limit of {}", limits::chain), {group->origin});
    std::vector<std::string> written = words_of_group(*group);
    check_target_size(work += written.size() + 1, asked_at);
    if (std::string word = as_one_word(written); !word.empty()) return {std::move(word)};

    bool is_enclosed = !open.empty();
    std::vector<std::string> words;
    open.push_back(group);
    for (std::string& word : written) {
      const bool is_group = word.size() > 2 && word.starts_with("N@");
      is_enclosed = is_enclosed || is_group;
      for (std::string& part : is_group ? expand(word.substr(2)) : std::vector{std::move(word)})
        words.push_back(std::move(part));
    }
    open.pop_back();
    if (is_enclosed && !words.empty()) {
      words.insert(words.begin(), "(");
      words.emplace_back(")");
    }
    return words;
  }
};

}  // namespace

bool is_operator(std::string_view word) {
  return word == "and" || word == "or" || word == "not" || word == "(" || word == ")";
}

void check_target_size(std::size_t words, const Origin& at) {
  if (words > most_target_words) fail("this target has more than the limit of 1 million words", {at});
}

std::vector<std::string> expand_nodegroup(const Node& nodegroups, std::string_view name,
                                          const Origin& asked_at) {
  return Expansion{nodegroups, asked_at}.expand(name);
}

}  // namespace lamina::salt
