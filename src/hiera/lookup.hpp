#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "hiera/provider.hpp"
#include "hiera/strategy.hpp"

namespace lamina::hiera {

/// `ntp` for `ntp::servers`; empty for a key of no module.
std::string_view module_of(std::string_view key);

/// `puppet lookup` for one host, on one thread. Results live in the arena.
class Lookup {
 public:
  struct ModuleData {
    Provider hierarchy;
    Provider defaults;  ///< for keys that nothing else has
  };

  /// `merge` overrides `lookup_options` for the keys that are asked for, but not for those that they look
  /// up. With `questions`, the facts asked for and the files not found are recorded.
  Lookup(const Environment& environment, const Host& host, Arena& arena, const Strategy* merge = nullptr,
         std::vector<Selection::Question>* questions = nullptr);
  Lookup(const Lookup&) = delete;
  Lookup& operator=(const Lookup&) = delete;

  /// Fails for what makes every key fail.
  void check();
  /// The value of a top-level key, or null.
  const Node* find(const Node& key);
  /// The keys that have been looked up so far, with their values before any `convert_to`.
  [[nodiscard]] std::vector<Entry> keys_found() const;

  const Provider& environment_data() const { return environment_data_; }
  /// Null for a module that has no data.
  const ModuleData* module_data(std::string_view module);

  Strategy strategy(const Node& key);
  Strategy default_strategy(const Node& key, const ModuleData& module);
  /// One of a key's `lookup_options`, or null.
  const Node* option(const Node& key, std::string_view name);
  /// Whether any of the host's files marks the key `Sensitive`. It has an answer even if the host fails.
  bool may_be_sensitive(const Node& key);
  /// One file's value, interpolated.
  const Node* value_of(const Provider::Hit& hit);

 private:
  /// A host's `lookup_options`, merged.
  struct Options {
    const Node* by_name = nullptr;
    std::vector<Entry> by_pattern;
    std::shared_ptr<PatternList> patterns;  ///< of those entries; null if there are none

    [[nodiscard]] const Node* find(const Node& key, std::string_view name) const;
  };
  /// A key that an interpolation has asked for.
  struct Answer {
    const Node* value = nullptr;
    std::size_t chain = 0;
    std::optional<Failure> failure;
  };

  const Node* find_dotted(std::string_view name, const Origin& origin);
  const Node* remembered(const Node& key, const Origin& origin, const Strategy* known_strategy = nullptr);
  const Node* merged(const Node& key, const Strategy& strategy);
  const Node* from_defaults(const Node& key);
  const Node* search(const Provider& provider, const Node& key, const Strategy& strategy);
  const Node* converted(const Node& key, const Node* value);

  const Options& sensitive_options(const Provider& provider);
  const Options& options(std::string_view module);
  const Node* written_options(const Provider& provider, std::string_view module);
  Options compile(const Node* written) const;

  const Environment& environment_;
  Arena& arena_;
  const Strategy* merge_;
  Scope scope_;
  Interpolator interpolator_;
  HostView view_;
  Provider environment_data_;
  const Node* options_key_;
  std::map<std::string_view, ModuleData> modules_;
  std::map<std::string_view, Options> options_;  ///< by module; the environment's are under ""
  std::map<const Provider*, Options> default_options_;
  std::map<const Provider*, Options> sensitive_options_;
  std::unordered_map<std::string_view, Answer> answers_;
};

}  // namespace lamina::hiera
