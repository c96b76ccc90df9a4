#include "present/diff_digest.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_diff_lines = 200;
constexpr std::size_t most_hosts_named = 6;
constexpr std::size_t most_places_named = 3;
constexpr std::size_t most_entries_for_a_key = 10;
// Once a key has more than that:
constexpr std::size_t most_entries_sampled = 5;
constexpr std::size_t most_lone_hosts_for_a_place = 2;

/// A change, or one of its details.
struct Happening {
  const Delta* delta;
  const std::vector<std::uint32_t>* hosts;
};

/// Changes of one key that read alike.
struct Variant {
  DiffDigest::Entry entry;
  std::vector<const Delta*> changes;
  std::vector<std::uint32_t> hosts;
};

class Digester {
 public:
  explicit Digester(const DiffReport& report) : report_(report) {}

  DiffDigest run() {
    for (std::span<const Change> rest = report_.changes; !rest.empty();) {
      const auto other_key = [&](const Change& change) { return change.key != rest.front().key; };
      const auto count =
          static_cast<std::size_t>(std::find_if(rest.begin(), rest.end(), other_key) - rest.begin());
      add_key_and_details(rest.first(count));
      rest = rest.subspan(count);
    }
    digest_.summary = summarise_changes();
    add_unreadable();
    add_unloaded();
    std::set<std::string> failing;
    for (const Diagnostic& error : report_.errors) failing.insert(error.hosts.begin(), error.hosts.end());
    add_hosts("Added hosts", "added", report_.added_hosts);
    add_hosts("Removed hosts", "removed", report_.removed_hosts);
    add_hosts("Fixed hosts", "fixed", report_.fixed_hosts);
    add_hosts("Failing hosts", "failing", {failing.begin(), failing.end()});
    if (failing.empty() && !report_.errors.empty() &&
        std::ranges::none_of(report_.unloaded, &UnloadedChange::is_broken))
      digest_.summary += "; the configuration fails";
    return std::move(digest_);
  }

 private:
  [[nodiscard]] bool has_hosts() const { return report_.hosts.size() != 1 || !report_.hosts.front().empty(); }

  [[nodiscard]] std::string summarise_changes() const {
    std::vector<bool> reached(report_.hosts.size());
    for (const Change& change : report_.changes) {
      for (const std::uint32_t host : change.hosts) reached[host] = true;
    }
    std::string changes = variants_ == 0 ? "No changes" : counted(variants_, "change");
    if (variants_ == 0 && report_.is_in_doubt())
      return report_.needs_facts() ? "No change that can be judged without facts"
                                   : "No change that can be judged";
    if (!has_hosts()) return variants_ == 0 && !report_.errors.empty() ? "No changed values" : changes;
    const std::string all = counted(report_.hosts.size(), "host");
    if (variants_ > 0) {
      return format("{} on {} of {}", changes, with_commas(std::count(reached.begin(), reached.end(), true)),
                    all);
    }
    if (!report_.unreadable.empty()) return "No readable changes";
    return report_.differs() || !report_.errors.empty() ? "No changed values" : "No changes on " + all;
  }

  void add_unreadable() {
    constexpr std::string_view signs = "~+-~";
    constexpr std::array briefs{"an encrypted file, whose changes cannot be read",
                                "an encrypted file, which now applies",
                                "an encrypted file, which no longer applies",
                                "an encrypted file, which now applies in another order"};
    std::set<std::string_view> files;
    for (const auto& [file, form, hosts] : report_.unreadable) {
      const auto index = static_cast<std::size_t>(form);
      DiffDigest::Entry& entry =
          digest_.entries.emplace_back(DiffDigest::Entry{signs[index], printable(file), briefs.at(index)});
      const bool are_all = hosts.size() == report_.hosts.size() && hosts.size() > most_hosts_named;
      entry.reach = (are_all ? "all " : "") + counted(hosts.size(), "host");
      if (!are_all) entry.hosts = name_hosts(hosts);
      files.insert(file);
    }
    if (!files.empty()) digest_.summary += format("; {} changed", counted(files.size(), "encrypted layer"));
  }

  void add_unloaded() {
    constexpr std::string_view signs = "~+-";
    for (const UnloadedChange& change : report_.unloaded) {
      std::string brief = change.is_broken ? "a broken file" : "a file";
      if (!change.keys.empty())
        brief += format(" {} {}", change.form == UnloadedChange::Form::changed ? "that differs in" : "with",
                        list_hosts(change.keys, most_places_named));
      digest_.shortened |= change.keys.size() > most_places_named;
      DiffDigest::Entry& entry = digest_.entries.emplace_back(DiffDigest::Entry{
          signs[static_cast<std::size_t>(change.form)], printable(change.file), std::move(brief)});
      entry.reach = change.may_matter ? "hosts that are not known" : "no known host";
    }
    if (report_.unloaded.empty()) return;
    digest_.summary +=
        format("; {} that no known host loads", counted(report_.unloaded.size(), "changed file"));
    if (const auto broken = std::ranges::count_if(report_.unloaded, &UnloadedChange::is_broken))
      digest_.summary += format(", {} broken", with_commas(broken));
  }

  void add_hosts(std::string title, std::string_view state, const std::vector<std::string>& names) {
    if (names.empty()) return;
    if (!has_hosts()) {
      digest_.summary += format("; the configuration is {}", state);
      return;
    }
    digest_.summary += format("; {} {}", counted(names.size(), "host"), state);
    digest_.host_lists.push_back({std::move(title), name_hosts(names)});
  }

  std::string name_hosts(const std::vector<std::string>& names) {
    digest_.shortened |= names.size() > most_hosts_named;
    return list_hosts(names, most_hosts_named);
  }

  [[nodiscard]] std::vector<Variant> find_variants(std::span<const Happening> changes) const {
    std::vector<Variant> variants;
    std::unordered_map<std::string, std::size_t> by_text(changes.size());
    variants.reserve(changes.size());
    for (const auto& [change, hosts] : changes) {
      DiffDigest::Entry entry = describe_change(*change, report_.dialect);
      std::string text = entry.sign + entry.brief;
      for (const DiffDigest::Line& line : entry.lines) text += format("\n{}{}", line.sign, line.text);
      const auto [known, is_new] = by_text.try_emplace(std::move(text), variants.size());
      if (is_new) variants.push_back({std::move(entry)});
      Variant& variant = variants[known->second];
      variant.changes.push_back(change);
      variant.hosts.insert(variant.hosts.end(), hosts->begin(), hosts->end());
    }
    const auto reach = [](const Variant& variant) { return variant.hosts.size(); };
    if (!std::ranges::is_sorted(variants, std::greater(), reach))
      std::ranges::stable_sort(variants, std::greater(), reach);
    return variants;
  }

  void add_key_and_details(std::span<const Change> changes) {
    std::vector<std::vector<Happening>> by_key;
    std::map<std::string_view, std::size_t> positions;
    const auto add = [&](const Delta& delta, const Change& change) {
      const auto [position, is_new] = positions.try_emplace(delta.key, by_key.size());
      (is_new ? by_key.emplace_back() : by_key[position->second]).push_back({&delta, &change.hosts});
    };
    for (const Change& change : changes) {
      if (change.details.empty()) add(change, change);
      for (const Detail& detail : change.details) add(detail, change);
    }
    const std::size_t first = digest_.entries.size();
    for (const std::vector<Happening>& happenings : by_key) add_key(happenings);
    for (std::size_t at = first + 1; at < digest_.entries.size(); ++at) digest_.entries[at].goes_on = true;
  }

  /// Of many variants, a few from each place: a value for each host must not crowd out a rarer change.
  void add_key(std::span<const Happening> changes) {
    std::vector<Variant> variants = find_variants(changes);
    variants_ += variants.size();
    std::map<std::pair<std::string_view, std::uint32_t>, std::size_t> from_place;
    std::size_t shown = 0;
    std::size_t hosts_left_out = 0;
    for (Variant& variant : variants) {
      const std::vector<ChangeSite>& places = variant.changes.front()->places;
      const bool crowded =
          variant.hosts.size() == 1 && !places.empty() &&
          ++from_place[{places.front().file, places.front().line}] > most_lone_hosts_for_a_place;
      if (variants.size() > most_entries_for_a_key && (crowded || shown == most_entries_sampled)) {
        hosts_left_out += variant.hosts.size();
      } else {
        add_entry(variant);
        ++shown;
      }
    }
    if (shown == variants.size()) return;
    digest_.entries.back().others =
        format("and {} of this key, on {}", counted(variants.size() - shown, "other change"),
               counted(hosts_left_out, "host"));
    digest_.shortened = true;
  }

  void add_entry(Variant& variant) {
    DiffDigest::Entry& entry = digest_.entries.emplace_back(std::move(variant.entry));
    if (entry.lines.size() > most_diff_lines) {
      const std::string rest = counted(entry.lines.size() - most_diff_lines + 1, "more line");
      entry.lines.resize(most_diff_lines);
      entry.lines.back() = {' ', "... " + rest};
      digest_.shortened = true;
    }
    entry.places = name_places(variant.changes);
    if (!has_hosts()) return;
    std::vector<std::uint32_t>& hosts = variant.hosts;
    entry.reach = counted(hosts.size(), "host");
    if (hosts.size() == report_.hosts.size() && hosts.size() > most_hosts_named) {
      entry.reach.insert(0, "all ");
      return;
    }
    std::sort(hosts.begin(), hosts.end());
    std::vector<std::string> names;
    names.reserve(hosts.size());
    for (const std::uint32_t host : hosts) names.push_back(report_.hosts[host]);
    entry.hosts = name_hosts(names);
  }

  /// The causes if any is known, since a reviewer looks for the line that changed; else the values' places.
  std::string name_places(const std::vector<const Delta*>& changes) {
    const bool has_causes =
        std::any_of(changes.begin(), changes.end(), [](auto* change) { return !change->causes.empty(); });
    std::set<std::string> known;
    std::string text;
    for (const Delta* change : changes) {
      if (has_causes && change->causes.empty()) continue;
      std::vector<ChangeSite> sites = change->is_caused_elsewhere() ? change->causes : change->places;
      // The causes are the first host's. Where its own line came or went, so did the other hosts' lines.
      const bool comes_or_goes = change->old_value == nullptr || change->new_value == nullptr;
      if (comes_or_goes && change->places.size() > 1 && sites.front().file == change->places.front().file)
        sites = change->places;
      for (const ChangeSite& site : sites) {
        const std::string name = format("{}:{}{}", site.file, site.line, site.on_old_side ? " (old)" : "");
        if (known.insert(name).second && known.size() <= most_places_named) add_listed(text, name);
      }
    }
    if (known.size() > most_places_named) {
      text += format(" and {} more", with_commas(known.size() - most_places_named));
      digest_.shortened = true;
    }
    return printable(text);
  }

  const DiffReport& report_;
  DiffDigest digest_;
  std::size_t variants_ = 0;
};

}  // namespace

DiffDigest make_digest(const DiffReport& report) { return Digester(report).run(); }

}  // namespace lamina
