# The libraries that liblamina.a needs at link time. This is also installed, for find_package(lamina).
# Archives come first, so that the command and the wheel depend on no shared library of theirs.

function(lamina_import_library name header library debian_package)
  if(TARGET lamina::${name})
    return()
  endif()
  find_path(LAMINA_${name}_INCLUDE_DIR ${header})
  find_library(LAMINA_${name}_LIBRARY NAMES lib${library}.a ${library})
  if(NOT LAMINA_${name}_INCLUDE_DIR OR NOT LAMINA_${name}_LIBRARY)
    set(lamina_missing ${lamina_missing} ${debian_package} PARENT_SCOPE)
  endif()
  add_library(lamina::${name} UNKNOWN IMPORTED)
  set_target_properties(lamina::${name} PROPERTIES IMPORTED_LOCATION ${LAMINA_${name}_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${LAMINA_${name}_INCLUDE_DIR})
endfunction()

find_package(Threads REQUIRED)
lamina_import_library(yaml yaml.h yaml libyaml-dev)
lamina_import_library(pcre2 pcre2.h pcre2-8 libpcre2-dev)
lamina_import_library(archive archive.h archive libarchive-dev)
lamina_import_library(z zlib.h z zlib1g-dev)
if(APPLE)
  set_target_properties(lamina::archive PROPERTIES INTERFACE_LINK_LIBRARIES iconv)
endif()

if(lamina_missing)
  list(JOIN lamina_missing " " lamina_missing)
  message(FATAL_ERROR "lamina needs packages that are not installed. On Debian:\n"
                      "  sudo apt install ${lamina_missing}")
endif()
