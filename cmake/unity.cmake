# Under LAMINA_UNITY, a target's sources are compiled as a few large units. Standard headers and templates
# take most of a small file's time, and the optimiser can then inline across files.
set(lamina_units "os|value|read|write" "merge|schema|model|fleet" "frontends/(salt|ansible)" "frontends"
                 "secrets|report" "edit|present|session|api")

function(lamina_unity target)
  if(NOT LAMINA_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # A file that configures a library with a macro stays alone, so that the macro reaches no other.
    file(STRINGS ${source} macros REGEX "^#define ")
    if(macros)
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    set(unit rest)
    foreach(folders IN LISTS lamina_units)
      if(name MATCHES "^src/(${folders})/")
        string(MAKE_C_IDENTIFIER ${folders} unit)
        break()
      endif()
    endforeach()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()
