#include "frontends/salt/target.hpp"

#include <algorithm>
#include <array>

#include "frontends/salt/grain_match.hpp"
#include "frontends/salt/network.hpp"
#include "frontends/salt/nodegroups.hpp"
#include "model/hosts.hpp"
#include "read/glob.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace lamina::salt {
namespace {

/// Python's own limit, since Salt hands the expression to `eval`.
constexpr std::size_t most_open_parentheses = 200;

struct Matcher {
  std::string_view name;
  char letter;  ///< in a compound target, or 0
};

constexpr auto matchers = std::to_array<Matcher>({{"glob", 0},
                                                  {"compound", 0},
                                                  {"list", 'L'},
                                                  {"pcre", 'E'},
                                                  {"grain", 'G'},
                                                  {"grain_pcre", 'P'},
                                                  {"ipcidr", 'S'},
                                                  {"nodegroup", 'N'},
                                                  {"pillar", 'I'},
                                                  {"pillar_pcre", 'J'},
                                                  {"pillar_exact", 0},
                                                  {"compound_pillar_exact", 0},
                                                  {"data", 0},
                                                  {"cache", 0},
                                                  {"range", 'R'},
                                                  {"resource", 'T'},
                                                  {"managing_minion", 'M'}});

/// One word of a compound target: `web*`, `G@os:Debian`, `G|@os|Debian`.
struct Word {
  std::string_view matcher = "glob";
  std::string_view pattern;
  char delimiter = ':';
};

Word read_word(std::string_view word) {
  if (word.size() < 3 || word[0] == 0) return {.pattern = word};
  const auto* const matcher = std::ranges::find(matchers, word[0], &Matcher::letter);
  if (matcher == matchers.end()) return {.pattern = word};
  if (word.size() > 3 && word[2] == '@' && std::string_view("GPIJ").find(word[0]) != std::string_view::npos)
    return {matcher->name, word.substr(3), word[1]};
  return word[1] == '@' ? Word{matcher->name, word.substr(2)} : Word{.pattern = word};
}

std::string sample_id(std::string_view glob) {
  std::string id;
  for (std::size_t at = 0; at < glob.size(); ++at) {
    const std::size_t close = glob[at] == '[' ? glob.find(']', at + 2) : std::string_view::npos;
    if (close != std::string_view::npos) {
      id += glob[at + 1] == '!' ? '_' : glob[close - 1];
      at = close;
    } else if (glob[at] == '*') {
      id += unknown_name;
    } else {
      id += glob[at] == '?' ? '_' : glob[at];
    }
  }
  return id;
}

}  // namespace

bool has_wildcard(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

class Target::Parser {
 public:
  Parser(Target& target, const Origin& origin, const Node* nodegroups, Warnings& warnings)
      : target_(target), origin_(origin), nodegroups_(nodegroups), warnings_(warnings) {}

  Test whole(std::string_view text, std::string_view matcher) {
    if (matcher == "compound") return compound(split_words(text));
    if (matcher == "nodegroup" && nodegroups_ != nullptr) return compound(members(text));
    std::vector<std::string_view> names;
    names.reserve(matchers.size());
    for (const Matcher& known : matchers) names.push_back(known.name);
    if (std::ranges::find(names, matcher) == names.end())
      fail(format("Salt has no matcher `{}`", matcher), {origin_}, hint_among(matcher, names));
    return simple({matcher, text});
  }

 private:
  static Test never() {
    return [](const Minion& /*minion*/) { return Answer{}; };
  }

  Test idle(std::string_view why, std::string hint = {}) {
    warnings_.add({format("{}, so it matches no host", why), {origin_}, std::move(hint)});
    return never();
  }

  [[nodiscard]] Test unknowable(std::string title, std::string hint) const {
    const auto doubt = std::make_shared<Diagnostic>(Diagnostic{std::move(title), {origin_}, std::move(hint)});
    return [doubt](const Minion& /*minion*/) { return Answer{.doubt = doubt.get()}; };
  }

  [[nodiscard]] Test of_id(std::function<bool(std::string_view)> fits) const {
    const Test without_id = unknowable("no host is picked, and this target depends on its id",
                                       "give --host NAME, --all or --fact id=NAME");
    return [without_id, fits = std::move(fits)](const Minion& minion) {
      const Node* id = minion.grains.find("id");
      return id != nullptr && id->is_scalar() ? Answer{fits(id->text())} : without_id(minion);
    };
  }

  Test of_grain(const std::string& name, std::function<bool(const Node&)> fits) {
    target_.is_open_ = true;
    if (name != "*") target_.grains_.push_back(name);
    const Test without_grain =
        unknowable(format("a target asks for the grain `{}`, but no inventory gives grains", name),
                   format("name one with --hosts or `hosts:` in lamina.yaml, or give --fact {}=VALUE", name));
    return [name, without_grain, fits = std::move(fits)](const Minion& minion) {
      const bool is_yes = fits(minion.grains);
      const bool is_known = is_yes || !minion.may_have_more || minion.grains.find(name) != nullptr;
      return is_known ? Answer{is_yes} : without_grain(minion);
    };
  }

  Test glob(const std::string& pattern) {
    if (pattern == "*") return [](const Minion& /*minion*/) { return Answer{true}; };
    if (has_wildcard(pattern)) {
      target_.is_open_ = true;
      if (std::string id = sample_id(pattern); matches_text(pattern, id))
        target_.sample_ids_.push_back(std::move(id));
      return of_id([pattern](std::string_view id) { return matches_text(pattern, id); });
    }
    target_.ids_.push_back(pattern);
    return of_id([pattern](std::string_view id) { return id == pattern; });
  }

  Test list(std::string_view text) {
    std::vector<std::string> ids = split_at(text, ",");
    target_.ids_.insert(target_.ids_.end(), ids.begin(), ids.end());
    std::sort(ids.begin(), ids.end());
    return of_id([ids = std::move(ids)](std::string_view id) {
      return std::binary_search(ids.begin(), ids.end(), id, std::less<>());
    });
  }

  Test grain(const Word& word) {
    if (word.pattern.find(word.delimiter) == std::string_view::npos)
      return idle("this grain target has no value", "write GRAIN:VALUE");
    if (static_cast<std::size_t>(std::ranges::count(word.pattern, ':')) > most_open_parentheses)
      fail(format("this target has more than the limit of {} parts", most_open_parentheses), {origin_});
    const auto pattern =
        std::make_shared<GrainPattern>(word.pattern, word.delimiter, word.matcher == "grain_pcre", origin_);
    return of_grain(pattern->grain(), [pattern](const Node& grains) { return pattern->matches(grains); });
  }

  Test simple(const Word& word) {
    if (word.matcher == "glob") return glob(std::string(word.pattern));
    if (word.matcher == "list") return list(word.pattern);
    if (word.matcher == "grain" || word.matcher == "grain_pcre") return grain(word);
    if (word.matcher == "pcre") {
      target_.is_open_ = true;
      const Regex regex(word.pattern, origin_, Regex::anchored | Regex::unicode_classes);
      return of_id([regex, at = origin_](std::string_view id) { return regex.matches(id, at); });
    }
    if (word.matcher == "ipcidr") {
      const std::optional<Network> network = Network::parse(word.pattern);
      if (!network) return idle("this is no address or network", "write a network as 10.1.0.0/16");
      return of_grain(std::string(network->grain()),
                      [network = *network](const Node& grains) { return network.matches(grains); });
    }
    if (word.matcher == "nodegroup") {
      return unknowable(format("the nodegroup `{}` is not known: the master defines it", word.pattern),
                        "copy `nodegroups:` into lamina.yaml, or name their file with --master-config");
    }
    return unknowable(format("a `{}` target cannot be known from files", word.matcher),
                      "it depends on the master's state; lamina can match by id, grains and nodegroups");
  }

  std::vector<std::string> members(std::string_view group) {
    if (nodegroups_->find(group) == nullptr)
      warnings_.add({format("there is no nodegroup `{}`", group), {origin_}});
    return expand_nodegroup(*nodegroups_, group, origin_);
  }

  /// Salt puts a nodegroup's words in its place, with no parentheses, and reads `a not b` as `a and not b`.
  Test compound(std::vector<std::string> written) {
    if (written.empty()) return never();
    std::reverse(written.begin(), written.end());
    while (!written.empty()) {
      std::string word = std::move(written.back());
      written.pop_back();
      if (const Word read = read_word(word); read.matcher == "nodegroup" && nodegroups_ != nullptr) {
        const std::vector<std::string> more = members(read.pattern);
        written.insert(written.end(), more.rbegin(), more.rend());
        check_target_size(written.size() + words_.size(), origin_);
        continue;
      }
      const bool follows_operand =
          !words_.empty() && words_.back() != "and" && words_.back() != "or" && words_.back() != "(";
      if (word == "not" && follows_operand) words_.emplace_back("and");
      words_.push_back(std::move(word));
    }
    Test test = joined("or", 0);
    if (is_valid_ && next_ == words_.size()) return test;
    target_.ids_.clear();
    return idle("Salt cannot parse this compound target",
                "join its words with `and`, `or` and `not`, with spaces round each parenthesis");
  }

  bool take(std::string_view word) {
    const bool is_next = next_ < words_.size() && words_[next_] == word;
    next_ += is_next ? 1 : 0;
    return is_next;
  }

  /// An operand that cannot be told matters only if no other decides.
  Test joined(std::string_view joiner, std::size_t depth) {
    const bool decisive = joiner == "or";
    std::vector<Test> operands;
    do {
      operands.push_back(decisive ? joined("and", depth) : operand(depth));
    } while (is_valid_ && take(joiner));
    if (operands.size() == 1) return operands.front();
    return [decisive, operands = std::move(operands)](const Minion& minion) {
      Answer all{!decisive};
      for (const Test& test : operands) {
        const Answer one = test(minion);
        if (one.doubt == nullptr && one.is_yes == decisive) return one;
        if (all.doubt == nullptr) all.doubt = one.doubt;
      }
      return all;
    };
  }

  Test operand(std::size_t depth) {
    if (take("not")) {
      return [inner = operand(depth)](const Minion& minion) {
        const Answer answer = inner(minion);
        return Answer{!answer.is_yes, answer.doubt};
      };
    }
    if (depth < most_open_parentheses && take("(")) {
      if (take(")")) return never();  // an empty tuple
      Test inner = joined("or", depth + 1);
      is_valid_ = is_valid_ && take(")");
      return inner;
    }
    is_valid_ = is_valid_ && next_ < words_.size() && !is_operator(words_[next_]);
    return is_valid_ ? simple(read_word(words_[next_++])) : never();
  }

  Target& target_;
  Origin origin_;
  const Node* nodegroups_;
  Warnings& warnings_;
  std::vector<std::string> words_;
  std::size_t next_ = 0;
  bool is_valid_ = true;
};

Target::Target(std::string_view text, std::string_view matcher, const Origin& origin, const Node* nodegroups,
               Warnings& warnings) {
  test_ = Parser(*this, origin, nodegroups, warnings).whole(text, matcher);
}

bool Target::matches(const Node& grains) const {
  const Answer answer = test_({grains});
  if (answer.doubt != nullptr) fail(*answer.doubt);
  return answer.is_yes;
}

const Diagnostic* Target::doubt_with_only(const Node& grains) const { return test_({grains, true}).doubt; }

}  // namespace lamina::salt
