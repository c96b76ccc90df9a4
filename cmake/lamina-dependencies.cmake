# The libraries that liblamina.a needs at link time. This is also installed, for find_package(lamina).
# Archives come first, so that the command and the wheel depend on no shared library of theirs.

function(lamina_import_library name header library)
  if(TARGET lamina::${name})
    return()
  endif()
  find_path(LAMINA_${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(LAMINA_${name}_LIBRARY NAMES lib${library}.a ${library} REQUIRED)
  add_library(lamina::${name} UNKNOWN IMPORTED)
  set_target_properties(lamina::${name} PROPERTIES IMPORTED_LOCATION ${LAMINA_${name}_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${LAMINA_${name}_INCLUDE_DIR})
endfunction()

find_package(Threads REQUIRED)
lamina_import_library(yaml yaml.h yaml)
lamina_import_library(pcre2 pcre2.h pcre2-8)
lamina_import_library(archive archive.h archive)
lamina_import_library(z zlib.h z)
