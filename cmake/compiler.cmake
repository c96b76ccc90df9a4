# Without a compiler no library can be looked for, so this names all that a build needs.
separate_arguments(chosen_compiler UNIX_COMMAND "$ENV{CXX}")
find_program(LAMINA_ANY_COMPILER NAMES ${chosen_compiler} c++ g++ clang++ NO_CACHE NO_CMAKE_SYSTEM_PATH)
if(NOT LAMINA_ANY_COMPILER AND NOT CMAKE_CXX_COMPILER)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/../tools/packages.sh packages)
  string(REGEX MATCH "debian_libraries=\\(([^)]*)" packages "${packages}")
  message(FATAL_ERROR "lamina cannot be built without a C++ compiler. Install a wheel or the .deb of a release, "
                      "or else, on Debian:\n  sudo apt install g++ python3-dev ${CMAKE_MATCH_1}")
endif()
