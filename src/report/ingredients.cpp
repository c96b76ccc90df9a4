#include "report/ingredients.hpp"

#include <algorithm>

namespace lamina {
namespace {

constexpr std::size_t most_ingredients = 100;

/// Follows a value's `!ref` and `!format` to what they read, and so on down.
class IngredientSearch {
 public:
  IngredientSearch(const Redactor& secrets, const Node& root, Explanation& explanation)
      : secrets_(secrets), root_(root), explanation_(explanation) {}

  void add_sources(const Reference& place, const Node& value, std::size_t depth, bool is_secret) {
    // What goes into a secret is as secret here, whatever it is called.
    is_secret |=
        !secrets_.hides_nothing() && (value.has(Flag::sensitive) || secrets_.is_secret_place(place, &root_));
    if (!place.is_fact && add_copied_parent(place.path, value, depth, is_secret)) return;
    if (!value.is_computed()) return;

    const std::span<const Node* const> inputs = value.extra->made_from;
    const std::vector<Expression::Part> parts = expression_of(value).parts;
    // A second round of interpolation adds inputs, and they cannot then be told apart.
    if (std::cmp_not_equal(inputs.size(), std::count_if(parts.begin(), parts.end(), [](auto& part) {
                             return part.reference.has_value();
                           })))
      return;
    const bool is_composed =
        !secrets_.hides_nothing() && value.kind == Kind::string && !copied_reference(value);
    const TextSpans spans = is_composed ? find_secrets(value.text()) : TextSpans{};
    std::size_t next = 0;
    for (const Expression::Part& part : parts) {
      if (!part.reference) continue;
      const Node& input = *inputs[next++];
      add(*part.reference, input, depth, is_secret || overlaps(value.text(), spans, input));
    }
  }

 private:
  /// Whether an input's text is part of a password in the string that was made from it.
  static bool overlaps(std::string_view text, const TextSpans& spans, const Node& input) {
    return input.is_scalar() && std::any_of(spans.begin(), spans.end(), [&](TextSpan span) {
             const std::size_t begin = span.begin - std::min<std::size_t>(span.begin, input.size - 1);
             return text.substr(begin, span.end - begin + input.size - 1).find(input.text()) !=
                    std::string_view::npos;
           });
  }

  /// For `replica.port`, where `replica` is `!ref db`, adds `db.port`.
  bool add_copied_parent(const KeyPath& path, const Node& value, std::size_t depth, bool is_secret) {
    const Node* parent = &root_;
    for (auto step = path.begin(); step != path.end() && parent != nullptr;
         parent = find_step(*parent, *step++)) {
      std::optional<Reference> source = copied_reference(*parent);
      if (!source) continue;
      source->path.insert(source->path.end(), step, path.end());
      add(*source, value, depth, is_secret);
      return true;
    }
    return false;
  }

  void add(const Reference& source, const Node& value, std::size_t depth, bool is_secret) {
    std::string name = to_string(source);
    if (explanation_.made_from.size() >= most_ingredients) return;
    Arena& arena = *explanation_.arena;
    const Redactor::Of of = source.is_fact ? Redactor::Of::facts : Redactor::Of::result;
    const Shown shown =
        is_secret ? Shown::hidden(arena) : secrets_.redact(arena, source.path, value, &root_, of);
    if (!listed_.insert(name).second) {
      for (Explanation::Ingredient& earlier : explanation_.made_from) {
        if (is_secret && earlier.name == name) earlier.value = shown;
      }
      return;
    }
    explanation_.made_from.push_back({std::move(name), shown, value.origin, depth});
    add_sources(source, value, depth + 1, is_secret);
  }

  const Redactor& secrets_;
  const Node& root_;
  Explanation& explanation_;
  std::set<std::string> listed_;
};

}  // namespace

void find_ingredients(const Redactor& secrets, const Node& root, const KeyPath& key, const Node& value,
                      Explanation& explanation) {
  IngredientSearch(secrets, root, explanation).add_sources({key}, value, 0, false);
}

}  // namespace lamina
