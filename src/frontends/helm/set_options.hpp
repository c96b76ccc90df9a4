#pragma once

#include <vector>

#include "model/inputs.hpp"
#include "model/layered.hpp"
#include "value/key_path.hpp"

namespace lamina::helm {

/// `--set` and `--set-string` in Helm's grammar: `a.b[0]=1,c={x,y}`.
class SetOptions {
 public:
  struct Pair {
    KeyPath key;
    DocumentPtr value;
    bool is_cut_short = false;  ///< the option ends at its `=`
  };

  /// Fails for bad grammar.
  explicit SetOptions(const std::vector<Assignment>& assignments);

  [[nodiscard]] bool empty() const { return pairs_.empty(); }
  /// Adds a layer for each pair. They change the user's values so far, and never see a chart's.
  void choose(Chooser& chooser) const;

 private:
  std::vector<Pair> pairs_;
};

}  // namespace lamina::helm
