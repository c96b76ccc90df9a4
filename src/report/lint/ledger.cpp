#include "report/lint/ledger.hpp"

#include <algorithm>

#include "value/hash.hpp"

namespace lamina::audit {
namespace {

constexpr std::uint64_t countless = UINT64_MAX;

/// Keeps the first message in byte order, whatever the threads did.
void join_remarks(Remark& ours, Remark theirs) {
  if (ours.uses == 0 || theirs.message < ours.message) ours.message = std::move(theirs.message);
  add_uses(ours.uses, theirs.uses);
  ours.entry = theirs.entry;
}

/// For values that are equivalent.
bool spelled_alike(const Node& left, const Node& right) {
  if (left.is_list()) {
    return std::equal(left.items().begin(), left.items().end(), right.items().begin(),
                      [](const Node* one, const Node* other) { return spelled_alike(*one, *other); });
  }
  if (!left.is_mapping()) return left.text() == right.text();
  return std::all_of(left.entries().begin(), left.entries().end(), [&](const Entry& entry) {
    return spelled_alike(*entry.value, *right.find(*entry.key));
  });
}

}  // namespace

void add_uses(std::uint64_t& count, std::uint64_t more) { count += std::min(more, countless - count); }

void Culprit::join(const Culprit& other) {
  if (other.file == nullptr) return;
  has_others = has_others || other.has_others;
  if (file != nullptr) {
    const int order = file == other.file ? 0 : file->key.compare(other.file->key);
    if (order == 0 && line == other.line) return;
    has_others = true;
    if (order != 0 ? order < 0 : line < other.line) return;
  }
  file = other.file;
  line = other.line;
}

bool Tally::is_idle() const { return idle > 0 && idle == uses && uses != countless; }

bool Tally::is_overridden() const {
  return overridden > 0 && overridden + removed == uses && uses != countless;
}

void Tally::join(const Tally& other) {
  add_uses(uses, other.uses);
  add_uses(idle, other.idle);
  add_uses(overridden, other.overridden);
  add_uses(removed, other.removed);
  below.join(other.below);
  above.join(other.above);
  marks |= other.marks;
}

std::size_t Tallies::slot_for(std::uint64_t place) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = (mixed_hash(0, place ^ (place >> 24U)) >> 32U) & mask;
  while (slots_[slot] != 0 && rows_[slots_[slot] - 1].place != place) slot = (slot + 1) & mask;
  return slot;
}

const Tally* Tallies::find(std::uint64_t place) const {
  const std::uint32_t row = slots_.empty() ? 0 : slots_[slot_for(place)];
  return row != 0 ? &rows_[row - 1].tally : nullptr;
}

Tally& Tallies::operator[](std::uint64_t place) {
  constexpr std::size_t fewest_slots = 8;
  if (2 * rows_.size() >= slots_.size()) {
    slots_.assign(std::max(fewest_slots, (slots_.size() < 1024 ? 4 : 2) * slots_.size()), 0);
    rows_.reserve(slots_.size() / 2);
    for (std::uint32_t row = 0; row < rows_.size(); ++row) slots_[slot_for(rows_[row].place)] = row + 1;
  }
  std::uint32_t& row = slots_[slot_for(place)];
  if (row == 0) {
    rows_.push_back({place, {}});
    row = static_cast<std::uint32_t>(rows_.size());
  }
  return rows_[row - 1].tally;
}

const Tally* FileRecord::find(const Origin& origin) const { return tallies.find(place_of(origin)); }

bool FileRecord::has_suspects() const {
  return !remarks.empty() || std::ranges::any_of(tallies.rows(), [](const Tallies::Row& row) {
    const Tally& tally = row.tally;
    return tally.is_idle() || tally.is_overridden() || (tally.has(is_omit | is_branch) && !tally.has(hit));
  });
}

bool loses_secret(const Node& gone, const Node* stays) {
  return (stays == nullptr || !stays->has(secret)) && holds_secret(gone);
}

std::string Ledger::real_path(const FileName& file) const {
  std::error_code error;
  const std::string real = workspace_.files().real_path(file.path, error);
  return error ? file.path : real;
}

FileRecord& Ledger::record_at(const std::string& key) {
  const auto [record, is_new] = records_.try_emplace(key);
  if (is_new) record->second.key = key;
  return record->second;
}

FileRecord& Ledger::record(const FileName& file, bool has_real_path) {
  FileRecord*& known = by_path_[file.path];
  if (known == nullptr) known = &record_at(has_real_path ? file.path : real_path(file));
  // The name must not depend on which link was seen first.
  if (known->name.empty() || file.name < known->name) known->name = file.name;
  return *known;
}

FileRecord& Ledger::record(const Source& source) {
  auto& [last, its_record] = recent_[mixed_hash(0, std::hash<const Source*>{}(&source)) >> 58U];
  if (last == &source) return *its_record;
  FileRecord*& known = by_source_[&source];
  if (known == nullptr && source.path.empty()) {
    known = &record_at(source.name + '\0' + source.text);
    known->name = source.name;
  } else if (known == nullptr) {
    known = &record(FileName{source.name, source.path}, source.has_real_path);
  }
  last = &source;
  return *(its_record = known);
}

Tally& Ledger::tally(const Origin& origin) {
  if (origin.source == nullptr || origin.line == 0) return unwritten_;
  return record(*origin.source).tallies[place_of(origin)];
}

Culprit Ledger::culprit(const Origin& origin) {
  return {origin.source != nullptr ? &record(*origin.source) : nullptr, origin.line};
}

void Ledger::count_equal(const Node& higher, const Node& lower, std::uint64_t uses) {
  if (loses_secret(higher, &lower)) return;
  Tally& counts = tally(higher.origin);
  add_uses(counts.idle, uses);
  counts.below.join(culprit(lower.origin));
  if (!spelled_alike(higher, lower)) counts.marks |= respelled;
}

void Ledger::remark(const Origin& at, std::string_view rule, std::uint64_t uses, std::string message,
                    const Origin& entry) {
  if (at.source == nullptr || at.line == 0 || uses == 0 ||
      (entry.source != nullptr && entry.source != at.source))
    return;
  join_remarks(record(*at.source).remarks[{place_of(at), rule}],
               {uses, place_of(entry.source != nullptr ? entry : at), std::move(message)});
}

void Ledger::forget_sources() {
  by_source_ = decltype(by_source_)();
  recent_ = {};
}

void Ledger::take(Ledger& other) {
  records_.merge(other.records_);
  for (auto& [path, theirs] : other.records_) {
    FileRecord& ours = records_.at(path);
    ours.name = theirs.name = std::min(ours.name, theirs.name);
    if (ours.vendored_path.empty()) ours.vendored_path = theirs.vendored_path;
    if (!ours.document) ours.document = std::move(theirs.document);
    ours.is_pinned = ours.is_pinned || theirs.is_pinned;
    ours.is_value = ours.is_value || theirs.is_value;
    for (const auto& [place, tally] : theirs.tallies.rows()) ours.tallies[place].join(tally);
    theirs.tallies = {};
    for (auto& [key, remark] : std::exchange(theirs.remarks, {}))
      join_remarks(ours.remarks[key], std::move(remark));
  }
  reads_spelling = reads_spelling || other.reads_spelling;
  retain_would_reach = retain_would_reach || other.retain_would_reach;
}

}  // namespace lamina::audit
