cmake_minimum_required(VERSION 3.25)
include(cmake/compiler.cmake)
project(lamina VERSION 0.2.0 DESCRIPTION "Layered YAML configuration for one host or a fleet" LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or None" FORCE)
endif()
string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Release is_release)

include(CMakeDependentOption)
cmake_dependent_option(LAMINA_STATIC "Link the command statically, which halves its start-up time" ${is_release}
                       "NOT APPLE" OFF)
option(LAMINA_UNITY "Compile the sources as a few large units" ${is_release})
option(LAMINA_WERROR "Treat compiler warnings as errors" OFF)
option(LAMINA_TESTS "Build the unit tests" OFF)
option(LAMINA_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(LAMINA_PYTHON "Build the Python module" OFF)
set(LAMINA_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined or thread")

include(cmake/flags.cmake)
include(cmake/unity.cmake)
include(cmake/build-dependencies.cmake)

# What code needs in order to use the headers under src/.
add_library(lamina_internals INTERFACE)
target_include_directories(lamina_internals INTERFACE src)
target_include_directories(lamina_internals SYSTEM INTERFACE ${FMT_INCLUDE_DIR} ${RAPIDJSON_INCLUDE_DIR})
target_compile_definitions(lamina_internals INTERFACE LAMINA_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(REMOVE_ITEM library_sources ${command_sources})

add_library(lamina STATIC ${library_sources})
add_library(lamina::lamina ALIAS lamina)
target_compile_features(lamina PUBLIC cxx_std_20)
target_include_directories(lamina PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(lamina PRIVATE $<BUILD_INTERFACE:lamina_internals> lamina::yaml lamina::pcre2 lamina::archive lamina::z
                                     Threads::Threads)
lamina_unity(lamina)
include(cmake/salt-helper.cmake)

add_executable(lamina_command ${command_sources})
set_target_properties(lamina_command PROPERTIES OUTPUT_NAME lamina)
target_link_libraries(lamina_command PRIVATE lamina lamina_internals CLI11::CLI11)
if(LAMINA_STATIC AND NOT LAMINA_SANITIZE)
  target_link_options(lamina_command PRIVATE -static)
endif()
lamina_unity(lamina_command)

if(LAMINA_TESTS)
  find_package(GTest REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS tests/unit/*_test.cpp)
  add_executable(lamina_tests ${test_sources})
  target_link_libraries(lamina_tests PRIVATE lamina lamina_internals GTest::gtest_main)
  target_compile_options(lamina_tests PRIVATE -O0) # optimising GoogleTest's macros takes a minute
  lamina_unity(lamina_tests)
  enable_testing()
  add_test(NAME unit COMMAND lamina_tests)
endif()

if(LAMINA_FUZZ)
  file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
  foreach(source IN LISTS fuzz_sources)
    cmake_path(GET source STEM name)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE lamina lamina_internals)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

add_executable(plain_writer EXCLUDE_FROM_ALL bench/plain_writer.cpp)
target_link_libraries(plain_writer PRIVATE lamina lamina_internals)

if(LAMINA_PYTHON OR SKBUILD)
  add_subdirectory(python)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(cmake/install.cmake)
endif()
