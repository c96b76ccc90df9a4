# The module lamina._native, and the wheel's copy of the command.

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(lamina_python NOMINSIZE NB_SUPPRESS_WARNINGS ${native_sources})
set_target_properties(lamina_python PROPERTIES OUTPUT_NAME _native)
target_link_libraries(lamina_python PRIVATE lamina lamina_internals)
# Otherwise libyaml's symbols would be exported beside PyYAML's.
target_link_options(lamina_python PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin>>:LINKER:--exclude-libs,ALL>)
lamina_unity(lamina_python)

# The manylinux wheel holds the very objects that are tested and measured: only its link differs.
set(LAMINA_MANYLINUX_LINKER "" CACHE FILEPATH "A g++ whose sysroot has glibc 2.28, to link the module")
if(LAMINA_MANYLINUX_LINKER)
  string(REPLACE <CMAKE_CXX_COMPILER> ${LAMINA_MANYLINUX_LINKER} CMAKE_CXX_CREATE_SHARED_MODULE
                 "${CMAKE_CXX_CREATE_SHARED_MODULE}")
  target_sources(lamina_python PRIVATE ${PROJECT_SOURCE_DIR}/packaging/old_glibc.cpp)
  target_link_options(lamina_python PRIVATE -static-libstdc++ -static-libgcc -pthread)
  add_custom_command(TARGET lamina_python POST_BUILD
                     COMMAND patchelf --remove-rpath $<TARGET_FILE:lamina_python>
                     COMMAND ${PROJECT_SOURCE_DIR}/packaging/check-symbols.sh $<TARGET_FILE:lamina_python>)
endif()

if(SKBUILD)
  install(TARGETS lamina_python LIBRARY DESTINATION lamina COMPONENT python)
  install(TARGETS lamina_command RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
