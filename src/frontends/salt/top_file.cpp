#include "frontends/salt/top_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "model/shapes.hpp"
#include "read/python.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::salt {
namespace {

constexpr std::size_t bytes_of_a_rule = 1024;

/// As Python's `int`, or 0 where that fails.
double order_of(const Node& order) {
  if (order.is_number()) return std::isfinite(to_double(order)) ? std::trunc(to_double(order)) : 0;
  if (order.kind == Kind::boolean) return is_true(order) ? 1 : 0;
  expect_shape(order.kind == Kind::string, order, "`order`", "a number");
  return std::strtod(python_int(order.text()).value_or("0").c_str(), nullptr);
}

class TopReader {
 public:
  TopReader(const Master& master, TopFile& top)
      : master_(master), warnings_(master.loader.workspace().warnings()), top_(top) {}

  void read() {
    for (const DocumentPtr& document : top_.documents) {
      if (!is_truthy(document->root)) continue;
      expect_shape(document->root->is_mapping(), *document->root, "a top file", "a mapping of environments");
      for (const auto& [environment, targets] : document->root->entries())
        read_environment(*environment, *targets);
    }
    std::stable_sort(top_.rules.begin(), top_.rules.end(),
                     [](const auto& one, const auto& other) { return one.order < other.order; });
    if (has_own_ || (others_.empty() && !master_.named_environment)) return;
    fail(format("the top file has no environment `{}`", master_.environment()),
         {top_.documents.front()->root->origin},
         "pick one with --environment; " + hint_among(master_.environment(), others_));
  }

 private:
  void read_environment(const Node& name, const Node& targets) {
    if (name.text() == "include") return;
    if (name.text() == "ext_pillar") refuse_external_pillar(targets);
    const bool is_own = name.text() == master_.environment();
    has_own_ = has_own_ || is_own;
    if (!is_own) {
      top_.has_other_environments = true;
      others_.push_back(name.text());
      if (master_.named_environment) return;
    }
    expect_shape(targets.is_mapping(), targets, "an environment", "a mapping of targets");
    for (const auto& [target, items] : targets.entries())
      read_rule(*target, *items, is_own ? nullptr : &name);
  }

  void read_rule(const Node& target, const Node& items, const Node* other_environment) {
    expect_shape(items.is_list(), items, "what a target gets", "a list of names");
    std::string_view matcher = "compound";
    std::vector<const Node*> names;
    double order = 0;
    bool may_be_missing = false;
    for (const Node* item : items.items()) {
      if (item->kind == Kind::string) names.push_back(item);
      if (item->kind != Kind::string && !item->is_mapping())
        warnings_.add({format("Salt ignores this item, since it is {}", describe(*item)),
                       {item->origin},
                       "quote a name"});
      if (const Node* named = item->find("match")) {
        expect_shape(named->kind == Kind::string, *named, "`match`", "a matcher's name");
        matcher = named->text();
      }
      if (const Node* written = item->find("order")) order = order_of(*written);
      if (const Node* flag = item->find("ignore_missing")) may_be_missing = may_be_missing || is_truthy(flag);
    }
    if (target.kind != Kind::string) {
      warnings_.add({format("this target is {}, so it matches no host", describe(target)),
                     {target.origin},
                     "quote it"});
      return;
    }
    if (may_be_missing && other_environment == nullptr) {
      for (const Node* name : names) top_.optional.emplace(name->text());
    }
    TopFile::Rule rule{
        &target,
        Target(target.text(), matcher, target.origin, master_.nodegroups, warnings_),
        std::move(names),
        order,
        format("the {}target '{}' matches, at {}", matcher == "compound" ? "" : format("{} ", matcher),
               name_of(target), to_string(target.origin)),
        other_environment};
    // An included top file replaces what a target gets, but not its place.
    const auto [known, is_new] = places_.try_emplace(
        {other_environment != nullptr ? other_environment->text() : "", target.text()}, top_.rules.size());
    if (is_new) {
      top_.rules.push_back(std::move(rule));
    } else {
      top_.rules[known->second] = std::move(rule);
    }
  }

  const Master& master_;
  Warnings& warnings_;
  TopFile& top_;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> places_;
  std::vector<std::string_view> others_;
  bool has_own_ = false;
};

}  // namespace

std::shared_ptr<const TopFile> TopFiles::of(Chooser& chooser) const {
  std::vector<DocumentPtr> documents;
  std::string key;
  const auto add = [&](const Sls& file) {
    const auto rendered = files_.render(file, {chooser.facts});
    key += format("{} ", rendered->use(chooser).arena->id());
    documents.push_back(rendered->document);
  };
  const auto first = files_.read(Sls::Role::pillar, files_.master.top_file, {});
  if (first == nullptr) fail("cannot read the pillar's top file");
  add(*first);
  if (const Node* includes = documents.front()->root->find("include")) {
    expect_shape(includes->is_list(), *includes, "`include`", "a list of names");
    std::set<std::string_view> seen;
    for (const Node* name : includes->items()) {
      expect_shape(name->kind == Kind::string, *name, "an included top file", "a name");
      if (!seen.insert(name->text()).second) continue;
      if (const auto file = files_.find(name->text(), name->origin)) {
        add(*file);
      } else {
        files_.master.loader.workspace().warnings().add(
            {format("there is no top file `{}`, and Salt goes on without it", name->text()), {name->origin}});
      }
    }
  }
  if (auto known = by_documents_.find(key)) return *known;
  const auto top = std::make_shared<TopFile>(TopFile{std::move(documents)});
  TopReader(files_.master, *top).read();
  return by_documents_.keep(key, top, top->rules.size() * bytes_of_a_rule);
}

}  // namespace lamina::salt
