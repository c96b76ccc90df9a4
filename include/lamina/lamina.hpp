#pragma once

/// The whole public API. Any thread may call any of it, and all bad input throws lamina::Error.
///
///     #include <iostream>
///     #include <lamina/lamina.hpp>
///
///     int main() {
///       const lamina::Value config = lamina::load({"base.yaml", "site.yaml"});
///       const lamina::Value port = config.at("db.port");
///       std::cout << port.as_int() << " from " << port.origin().file << '\n';  // 5433 from site.yaml
///     }

#include "lamina/dialect.hpp"  // IWYU pragma: export
#include "lamina/error.hpp"    // IWYU pragma: export
#include "lamina/load.hpp"     // IWYU pragma: export
#include "lamina/project.hpp"  // IWYU pragma: export
#include "lamina/value.hpp"    // IWYU pragma: export
