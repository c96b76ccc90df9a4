#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "frontends/hiera/lookup_options.hpp"
#include "frontends/hiera/provider.hpp"
#include "frontends/hiera/strategy.hpp"
#include "value/key_table.hpp"

namespace lamina::hiera {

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
  /// The keys that have been looked up so far, with their values, if any, before a `convert_to`.
  [[nodiscard]] std::vector<Entry> keys_asked() const;

  [[nodiscard]] bool is_past_limits() const { return budget_.is_spent(); }

  [[nodiscard]] const Interpolator& interpolator() const { return interpolator_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] const Provider& environment_data() const { return environment_data_; }
  /// Null for a module that has no data.
  const ModuleData* module_data(std::string_view module);

  Strategy strategy(const Node& key);
  Strategy default_strategy(const Node& key, const ModuleData& module);
  /// Each file's `lookup_options`, interpolated where that works.
  std::vector<const Node*> written_options(const Provider& provider);
  /// One file's value, interpolated.
  const Node* value_of(const Provider::Hit& hit);

 private:
  /// What a key gave, since interpolations may ask for it again.
  struct Answer {
    const Node* key = nullptr;
    const Node* value = nullptr;
    const Failure* failure = nullptr;
    std::size_t chain = 0;
    bool has_open_alias = false;
  };
  using Answers = KeyTable<Answer>;

  const Node* find_exactly(const Node& key);
  const Node* find_dotted(std::string_view name, const Origin& origin);
  template <typename Find>
  const Node* remembered(Answers& answers, const Node& key, const Origin& origin, const Find& find);
  const Node* merged(const Node& key, const Strategy& strategy);
  const Node* from_defaults(const Node& key, const Origin& origin);
  const Node* search(const Provider& provider, const Node& key, const Strategy& strategy);
  const Node* converted(const Node& key, const Node* value);

  const LookupOptions& options_for(const Node& key);
  const LookupOptions& options_of(const Provider& provider, std::string_view module,
                                  const LookupOptions* above = nullptr);

  const Environment& environment_;
  Host host_;
  Arena& arena_;
  const Strategy* merge_;
  Budget budget_;
  Scope scope_;
  Interpolator interpolator_;
  HostView view_;
  Provider environment_data_;
  const Node* options_key_;
  std::map<std::string_view, ModuleData> modules_;
  std::map<const Provider*, LookupOptions> options_;
  Answers answers_{arena_};
  Answers default_answers_{arena_};
};

}  // namespace lamina::hiera
