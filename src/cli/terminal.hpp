#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "fleet/parallel.hpp"
#include "report/message.hpp"

namespace lamina {

enum class Stream : std::uint8_t { out, error };

/// Whether the stream is a terminal that wants colour.
bool has_colour(Stream stream);

/// Writes results to standard output, unbuffered. Fails if it cannot, as on a full disk. Once the reader has
/// gone, text is dropped and the result is false, so that the command still ends with its own status.
bool print(std::string_view text);

/// Writes to standard error. Users' text must have been through `printable`.
void print_aside(std::string_view text);

void print_errors(const std::vector<Message>& messages);

/// Takes the warnings that have gathered, and prints each on one line.
void print_warnings(Warnings& warnings);

/// A schedule that shows a bar on standard error, if that is a terminal and the work takes over half a
/// second. The bar goes when the work ends, or when anything else is printed there.
Schedule with_progress_bar(unsigned jobs);

}  // namespace lamina
