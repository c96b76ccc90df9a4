#pragma once

#include <optional>
#include <unordered_map>

#include "report/diff/alignment.hpp"
#include "report/diff/differences.hpp"

namespace lamina {

/// Tells which items of two lists are one item that changed: by a field that names it, or else by likeness.
class ItemPairs {
 public:
  struct Pair {
    std::size_t old_index;
    std::size_t new_index;
  };

  ItemPairs(const Veiled& before, const Veiled& after);

  /// Pairs items that are removed with items that are added, in the order of the new list. Among very many
  /// that have no names, only those of about the same rank are compared.
  [[nodiscard]] std::vector<Pair> pair_up(const std::vector<Alignment>& moves) const;
  /// `[name=mail]`. Empty if either item hides its name, or another item of the new list has it too.
  [[nodiscard]] std::string label(const Pair& pair) const;
  [[nodiscard]] std::string moved_label(std::size_t new_index) const;

 private:
  /// The field of an item that is likeliest to name it.
  struct Name {
    std::size_t position;
    std::uint64_t hash;  ///< of the field and its value
    bool is_sure;        ///< not just the first field
  };
  struct Side {
    explicit Side(const Veiled& items);
    [[nodiscard]] bool is_unique(const Name& name) const;
    [[nodiscard]] std::string label(std::size_t index) const;

    Veiled list;
    std::vector<std::optional<Name>> names;
    std::unordered_map<std::uint64_t, std::size_t> bearers;  ///< how many items have each name
  };

  static std::optional<Name> name_of_item(const Node& item);
  [[nodiscard]] double likeness_needed(const Pair& pair) const;
  void pair_by_likeness(const std::vector<std::size_t>& removed, const std::vector<std::size_t>& added,
                        std::vector<Pair>& pairs) const;

  Side before_;
  Side after_;
};

}  // namespace lamina
