# Puts the Python that renders Salt's templates into the library, as text. CMake does it alone, so that a
# cross build has nothing to run.
set(salt_helper_text "")
foreach(name channel policy tracing functions sandbox serve) # each after those that it imports
  set(path ${PROJECT_SOURCE_DIR}/src/frontends/salt/helper/${name}.py)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} code)
  string(APPEND salt_helper_text "\"${name}\", R\"python(${code})python\",\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/salt_helper.hpp @ONLY CONTENT [[
#pragma once

#include <array>

namespace lamina::salt {

/// Each module's name, and then its code.
inline constexpr std::array helper_modules{
@salt_helper_text@};

}  // namespace lamina::salt
]])
target_include_directories(lamina SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
