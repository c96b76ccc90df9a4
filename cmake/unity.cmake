# Under LAMINA_UNITY, compiles a target's sources as one unit for each folder. Standard headers and
# templates take most of a small file's time, and the optimiser can then inline across a folder.
function(lamina_unity_by_folder target)
  if(NOT LAMINA_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # A file that configures a library with a macro stays alone, so that the macro reaches no other.
    file(STRINGS ${source} macros REGEX "^#define ")
    if(NOT macros)
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# This halves an unoptimised build, and hides a missing #include, so the builds that users make do without.
function(lamina_precompile_headers target)
  if(LAMINA_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <charconv> <chrono> <cmath>
                              <condition_variable> <deque> <filesystem> <functional> <map> <memory> <mutex>
                              <optional> <set> <shared_mutex> <span> <string> <thread> <unordered_map>
                              <unordered_set> <variant> <vector>)
  endif()
endfunction()
