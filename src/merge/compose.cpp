#include "merge/compose.hpp"

#include <algorithm>
#include <unordered_map>

#include "merge/borgmatic_loader.hpp"
#include "merge/fold.hpp"
#include "read/helm_yaml.hpp"
#include "read/paths.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

bool is_include(const Node& node) {
  return (node.kind == Kind::include || node.kind == Kind::include_list) && !node.has(aliased);
}

class Composer {
 public:
  Composer(Arena& arena, const Syntax& syntax, Includes& includes)
      : arena_(arena),
        syntax_(syntax),
        includes_(includes),
        is_borgmatic_(syntax.dialect == Dialect::borgmatic) {}

  const Node* compose(const Node& node, std::size_t depth) {
    if (!node.has(holds_uncomposed)) return &node;
    check_limits(0, 0, depth, node.origin);
    if (!node.has(anchored)) return compose_anew(node, depth);
    const Node*& composed = by_anchor_[node.data];
    if (composed == nullptr || node.size == 0) composed = compose_anew(node, depth);
    return in_place_of(node, *composed);
  }

 private:
  /// Fails as soon as the parts of a list or mapping are too much, before more are loaded.
  struct Tally {
    std::size_t values = 0;
    std::size_t bytes = 0;

    const Node* count(const Node* part) {
      check_limits(values += part->values, bytes += part->bytes, 0, part->origin);
      return part;
    }
  };

  const Node* compose_anew(const Node& node, std::size_t depth) {
    if (node.is_number()) return number_as_helm(arena_, node);
    if (depth == 0 && node.tag() == documents_tag) return documents(node);
    const Node* result = node.is_list()      ? list(node, depth)
                         : node.is_mapping() ? mapping(node, depth)
                                             : included(node, depth);
    if (depth > 0 || !syntax_.unlimited)
      check_limits(result->values, result->bytes, depth + result->depth, node.origin);
    return result;
  }

  /// The mappings that they merge get no sources, which would be folded again by the rules of includes.
  const Node* documents(const Node& list) {
    Sources sources;
    Fold fold(arena_);
    for (const Node* document : list.items())
      fold.add(sources.operands.emplace_back(Operand{compose(*document, 0), Rules::merging}));
    Node* result = shallow_copy(arena_, *fold.result());
    edit_extra(arena_, *result).sources = arena_.make(std::move(sources));
    return result;
  }

  /// `value`, with the place and the marks of what was written for it.
  Node* in_place_of(const Node& written, const Node& value) {
    Node* node = shallow_copy(arena_, value);
    node->origin = written.origin;
    node->flags |= written.flags & (secret | anchored | omitted | holds_marks | has_merge_key);
    return node;
  }

  std::vector<IncludedFile> files_of(const Node& include) {
    const Node* single = &include;
    std::vector<IncludedFile> files;
    for (const Node* name : include.kind == Kind::include_list ? include.items() : std::span(&single, 1)) {
      const bool is_apart = name->extra != nullptr && name->extra->tagged_at != nullptr;
      const Origin& named_at = is_apart ? *name->extra->tagged_at : name->origin;
      for (FileName& file : includes_.find(name->text(), named_at))
        files.push_back({std::move(file), include.origin, named_at});
      check_limits(files.size(), 0, 0, named_at);
    }
    return files;
  }

  const Node* included(const Node& node, std::size_t depth) {
    const bool is_list = node.kind == Kind::include_list || is_glob(node.text());
    std::vector<const Node*> values;
    Tally tally;
    for (const IncludedFile& file : files_of(node)) {
      values.push_back(tally.count(node.kind == Kind::include_text
                                       ? includes_.text(file)
                                       : includes_.value(file, depth + (is_list ? 1 : 0))));
    }
    if (is_borgmatic_ && node.kind != Kind::include_text) std::reverse(values.begin(), values.end());
    return in_place_of(node, is_list ? *make_list(arena_, values) : *values.front());
  }

  const Node* list(const Node& node, std::size_t depth) {
    Draft result(arena_, node);
    Tally tally;
    for (const Node*& item : result.items()) item = tally.count(compose(*item, depth + 1));
    if (node.steering() != nullptr) {
      Steering steering = *node.steering();
      std::vector<const Node*> omits;
      for (const Node* omit : steering.all.omits) omits.push_back(tally.count(compose(*omit, depth + 1)));
      steering.unspent.omits = steering.all.omits = arena_.copy<const Node*>(omits);
      edit_extra(arena_, *result.node()).steering = arena_.make(steering);
      if (steering.all.list_tag == ListTag::merge) require_field(*result.node(), steering);
    }
    return result.seal();
  }

  static void require_field(const Node& list, const Steering& steering) {
    const std::string_view field = steering.all.field;
    for (const Node* item : list.items()) {
      const Node* name = item->find(field);
      if (name != nullptr && name->kind != Kind::deletion) continue;
      fail(item->is_mapping()
               ? format("this item has no `{}` to be merged by", field)
               : format("!merge:{} expects mappings, but this item is {}", field, describe(*item)),
           {item->origin, {steering.origin, "the list is tagged here"}});
    }
  }

  /// What one mapping is folded from, each part lowest first.
  struct Parts {
    std::vector<Operand> includes;
    std::vector<Operand> anchors;
    std::vector<Operand> own;  ///< split before each repeated key
  };

  const Node* mapping(const Node& node, std::size_t depth) {
    const Rules own_rules = is_borgmatic_ ? Rules::include : Rules::over_anchor;
    const std::size_t first_include = includes_.count();
    Parts parts;
    std::vector<Entry> run;
    std::unordered_map<std::string_view, std::size_t> run_of_key;
    Tally tally;
    const auto end_run = [&] {
      parts.own.push_back({make_mapping(arena_, run, node.origin), own_rules});
      run.clear();
    };
    for (const auto& [key, value] : node.entries()) {
      if (key->has(has_merge_key) && is_include(*value)) {
        add_includes(*value, depth, parts.includes);
      } else if (key->has(has_merge_key)) {
        // For Ruby and Go, a `<<` beats the keys written above it.
        const bool in_place = syntax_.dialect == Dialect::puppet || syntax_.dialect == Dialect::helm;
        if (in_place && !run.empty()) end_run();
        add_anchors(*value, depth, in_place ? parts.own : parts.anchors);
      } else {
        if (node.has(repeats_key)) {
          if (std::exchange(run_of_key[key->text()], parts.own.size() + 1) == parts.own.size() + 1) end_run();
          run_of_key[key->text()] = parts.own.size() + 1;
        }
        if (depth == 0 && syntax_.unlimited) tally = {};
        run.push_back({key, tally.count(compose(*value, depth + 1))});
      }
    }
    end_run();

    Node* result = in_place_of(node, *fold_parts(std::move(parts), node.origin, first_include));
    if (!node.tag().empty()) edit_extra(arena_, *result).tag = node.tag();
    if (node.steering() != nullptr) {
      edit_extra(arena_, *result).steering = node.steering();
      result->flags |= holds_steering;
    }
    return result;
  }

  const Node* fold_parts(Parts parts, const Origin& origin, std::size_t first_include) {
    std::vector<Origin> merged;
    merged.reserve(parts.includes.size());
    for (const Operand& operand : parts.includes) merged.push_back(operand.via);
    try {
      parts.anchors.insert(parts.anchors.end(), parts.own.begin(), parts.own.end());
      parts.includes.push_back({fold(std::move(parts.anchors), origin), Rules::include});
      return fold(std::move(parts.includes), origin);
    } catch (Failure& failure) {
      includes_.blame(failure, first_include, merged);
      throw;
    }
  }

  void add_includes(const Node& include, std::size_t depth, std::vector<Operand>& operands) {
    for (const IncludedFile& file : files_of(include)) {
      const Node& value = *includes_.value(file, depth);
      spend(value.values, include.origin);
      if (!value.is_blank() || syntax_.follows_borgmatic)
        add_mappings(value, is_borgmatic_, {&value, Rules::include, include.origin}, file.named_at, operands);
    }
  }

  void add_anchors(const Node& written, std::size_t depth, std::vector<Operand>& operands) {
    if (written.is_list() && std::any_of(written.items().begin(), written.items().end(),
                                         [](const Node* item) { return is_include(*item); })) {
      fail("`<<` cannot take a list of !include tags", {written.origin},
           "write `<<: !include [a.yaml, b.yaml]`");
    }
    // What a `<<` list holds is merged at the mapping's own depth.
    const Node& value = *compose(written, written.is_list() && depth > 0 ? depth - 1 : depth);
    add_mappings(value, true, {&value, is_borgmatic_ ? Rules::include : Rules::anchor, written.origin},
                 written.origin, operands);
  }

  /// Of a list of mappings, the first wins.
  void add_mappings(const Node& value, bool may_be_list, Operand operand, const Origin& named_at,
                    std::vector<Operand>& operands) {
    const Node* single = &value;
    const auto mappings =
        may_be_list && value.is_list() ? value.items() : std::span<const Node* const>(&single, 1);
    spend(mappings.size(), operand.via);
    for (auto at = mappings.rbegin(); at != mappings.rend(); ++at) {
      operand.value = *at;
      if (!operand.value->is_mapping()) {
        Diagnostic error{format("`<<` expects a mapping, but saw {}", describe(**at)), {named_at}};
        if (operand.value->origin != named_at)
          error.places.emplace_back(operand.value->origin, std::string(describe(**at)));
        fail(std::move(error));
      }
      spend(operand.value->size, operand.via);  // ahead of the fold, so that a hopeless one never starts
      operands.push_back(operand);
    }
  }

  const Node* fold(std::vector<Operand> operands, const Origin& origin) {
    if (operands.size() == 1) return operands.front().value;
    Fold fold(arena_, nullptr, {.record_sources = true});
    unsigned marks = 0;
    for (const Operand& operand : operands) {
      const std::size_t before = fold.work();
      fold.add(operand);
      spend(fold.work() - before, origin);
      marks |= operand.value->flags & holds_marks;
    }
    Node* result = shallow_copy(arena_, *fold.result());
    // A tagged source makes its own keys secret, which reports find through `sources`, and no others.
    result->flags = (result->flags | marks) & ~secret;
    edit_extra(arena_, *result).sources = arena_.make(Sources{std::move(operands)});
    return result;
  }

  void spend(std::size_t work, const Origin& origin) {
    if (syntax_.unlimited) return;
    check_working_bytes(arena_.bytes(), origin);
    // A value is counted when its source is found, and again when it is merged.
    if ((work_ += work) > 2 * limits::merged_values) {
      fail(format("this file merges more than the limit of {} million values",
                  limits::merged_values / 1'000'000),
           {origin}, "values that are merged and then overridden count too");
    }
  }

  Arena& arena_;
  Syntax syntax_;
  Includes& includes_;
  bool is_borgmatic_;
  std::unordered_map<const void*, const Node*> by_anchor_;
  std::size_t work_ = 0;
};

}  // namespace

const Node* compose(Arena& arena, const Node& written, const Syntax& syntax, Includes& includes) {
  Composer composer(arena, syntax, includes);
  if (!syntax.follows_borgmatic) return composer.compose(written, 0);
  require_borgmatic_syntax(written);
  const Node* composed = composer.compose(in_borgmatic_order(arena, written), 0);
  require_borgmatic_merges(written, *composed);
  return composed;
}

}  // namespace lamina
