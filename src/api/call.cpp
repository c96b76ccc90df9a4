#include "api/call.hpp"

#include <cstdio>

#include "api/access.hpp"
#include "report/diff/diff.hpp"
#include "report/explain.hpp"
#include "report/lint/lint.hpp"
#include "report/query.hpp"

namespace lamina {
namespace {

void pass_on_warnings(const Call& call, const std::vector<Message>& warnings) {
  for (const Message& warning : warnings) call.on_warning(to_problem(warning, "warning"));
}

void pass_on_warnings(const Call& call, const Fleet& fleet) {
  const std::vector<Diagnostic> warnings = fleet.workspace().warnings().take();
  if (warnings.empty()) return;
  Secrets secrets(call.show_secrets);
  secrets.learn(fleet);
  for (const Diagnostic& warning : warnings)
    call.on_warning(to_problem(to_message(warning, secrets), "warning"));
}

/// For work that fails before any host is known.
template <typename Work>
auto before_hosts(const Call& call, const Work& work) {
  try {
    return work();
  } catch (const Failure& failure) {
    throw to_error(failure, call.show_secrets);
  }
}

struct Harvest {
  Tree tree;
  std::vector<Message> errors;  ///< of the hosts that are not in the tree
};

/// A Failure from `work` is that of the fleet's only host.
Value on_fleet(const Call& call, const Inputs& inputs, const std::function<Harvest(const Fleet&)>& work) {
  const auto fleet = before_hosts(call, [&] { return std::make_unique<const Fleet>(inputs); });
  Harvest harvest;
  try {
    harvest = work(*fleet);
  } catch (const Failure& failure) {
    pass_on_warnings(call, *fleet);  // they may give the cause
    throw to_error(to_messages(*fleet, {0, failure}, call.show_secrets));
  }
  pass_on_warnings(call, *fleet);
  Value value = ValueAccess::make(harvest.tree, fleet->model().dialect());
  if (!harvest.errors.empty()) throw to_error(harvest.errors, value);
  return value;
}

/// Keeps each host's tree, or its failure.
class Gatherer : public Worker {
 public:
  Gatherer(const Fleet& fleet, std::vector<Tree>& trees, FailureLog& failures)
      : fleet_(fleet), trees_(trees), failures_(failures) {}

  void work(std::size_t index) override {
    try {
      trees_[index] = fleet_.model().render(fleet_.host(index));
    } catch (const Failure& failure) {
      own_failures_.add(index, failure);
    }
  }

  void publish() override { failures_.take(own_failures_); }

 private:
  const Fleet& fleet_;
  std::vector<Tree>& trees_;
  FailureLog& failures_;
  FailureLog own_failures_;
};

Harvest render_by_host(const Call& call, const Fleet& fleet) {
  std::vector<Tree> trees(fleet.size());
  FailureLog failures;
  run_in_order(fleet.size(), call.schedule,
               [&] { return std::make_unique<Gatherer>(fleet, trees, failures); });

  const auto arena = std::make_shared<Arena>();
  std::vector<Entry> entries;
  for (std::size_t index = 0; index < trees.size(); ++index) {
    if (trees[index].root == nullptr) continue;
    entries.push_back({make_key(*arena, fleet.name(index)), trees[index].root});
    arena->keep(trees[index].arena);
  }
  return {{make_mapping(*arena, entries), arena}, to_messages(fleet, failures, call.show_secrets)};
}

Inputs with_all_by_default(Inputs inputs) {
  inputs.all_by_default = true;
  return inputs;
}

}  // namespace

Value Call::render() const {
  return on_fleet(*this, inputs, [&](const Fleet& fleet) {
    return fleet.by_host() ? render_by_host(*this, fleet) : Harvest{fleet.model().render(fleet.host(0))};
  });
}

Value Call::render(std::vector<DocumentPtr>& files) const {
  return on_fleet(*this, inputs, [&](const Fleet& fleet) {
    const Host host = fleet.host(0);
    files = fleet.model().select(host).files;
    return Harvest{fleet.model().render(host)};
  });
}

std::optional<std::vector<std::string>> Call::hosts() const {
  return before_hosts(*this, [&]() -> std::optional<std::vector<std::string>> {
    Inputs picking = with_all_by_default(inputs);
    picking.may_pick_none = true;
    const Fleet fleet(picking);
    if (!fleet.has_named_hosts()) return std::nullopt;
    std::vector<std::string> names;
    names.reserve(fleet.size());
    for (std::size_t index = 0; index < fleet.size(); ++index) names.push_back(fleet.name(index));
    return names;
  });
}

Value Call::explain(const std::string& key) const {
  const KeyPath path = before_hosts(*this, [&] { return parse_key_path(key); });
  return on_fleet(*this, inputs, [&](const Fleet& fleet) {
    Secrets secrets(show_secrets);
    secrets.learn(fleet);
    return Harvest{to_tree(lamina::explain(fleet, 0, path, secrets))};
  });
}

Value Call::query(const std::string& key) const {
  const KeyPath path = before_hosts(*this, [&] { return parse_key_path(key); });
  return on_fleet(*this, with_all_by_default(inputs), [&](const Fleet& fleet) {
    Secrets secrets(show_secrets);
    const Census census = lamina::query(fleet, path, schedule, secrets);
    return Harvest{to_tree(census), census.errors};
  });
}

Value Call::diff(const std::optional<std::string>& old_side,
                 const std::optional<std::string>& new_side) const {
  const DiffReport report = before_hosts(*this, [&] {
    return lamina::diff(with_all_by_default(inputs), {old_side, new_side, show_secrets, schedule});
  });
  pass_on_warnings(*this, report.warnings);
  pass_on_warnings(*this, report.notices);
  return ValueAccess::make(to_tree(report), report.dialect);
}

Value Call::lint(const std::vector<std::string>& ignored_rules) const {
  const LintReport report = before_hosts(*this, [&] {
    return lamina::lint(with_all_by_default(inputs), {ignored_rules, show_secrets, schedule});
  });
  pass_on_warnings(*this, report.warnings);
  Value findings = ValueAccess::make(to_tree(report), Dialect::yaml);
  if (!report.errors.empty()) throw to_error(report.errors, findings);
  return findings;
}

Call to_call(const Options& options) {
  Call call{.show_secrets = options.show_secrets, .on_warning = options.on_warning};
  if (!call.on_warning)
    call.on_warning = [](const Problem& warning) { (void)std::fputs((warning.text + '\n').c_str(), stderr); };
  call.inputs.dialect = options.dialect;
  call.inputs.lists = options.lists;
  call.inputs.facts = options.facts;
  for (const std::string& assignment : options.set) call.inputs.assignments.push_back({assignment});
  for (const std::string& file : options.fact_files) call.inputs.fact_files.push_back(to_file_input(file));
  return call;
}

Input to_file_input(std::string name) { return {name == "-" ? "./-" : std::move(name)}; }

}  // namespace lamina
