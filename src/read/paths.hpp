#pragma once

#include <string>
#include <string_view>

namespace lamina {

/// `name` if it is absolute or `folder` is empty, else `folder/name`.
std::string join_path(std::string_view folder, std::string_view name);
/// All before the last slash: empty for `a`, and `/` for `/a`.
std::string_view folder_of(std::string_view path);
std::string_view base_name(std::string_view path);
/// As Python's `splitext`: `.yml` for `a.yml`, and nothing for `a` or `.a`.
std::string_view extension_of(std::string_view path);
/// Folds `.`, `..` and doubled slashes, without looking at any file.
std::string fold_path(std::string_view path);
/// The way from one absolute, folded path to another.
std::string relative_path(std::string_view path, std::string_view from_folder);
bool is_within(std::string_view path, std::string_view folder);

/// Expands a leading `~` or `~user`.
std::string expand_home(std::string_view name);
std::string working_directory();

/// Holds `*` or `?`.
bool is_glob(std::string_view name);
/// The folders of a glob that come before its first wildcard or escape: `a` for `a/*/b.yaml`.
std::string_view fixed_folder_of(std::string_view glob);
/// A glob that matches only this text.
std::string escape_glob(std::string_view text);

/// Not empty, `.` or `..`, and without a slash or a NUL.
bool is_plain_file_name(std::string_view name);

/// `a.yml` for `a.yaml`, and the reverse. Empty for any other name.
std::string with_other_yaml_ending(std::string_view name);

}  // namespace lamina
