# The module lamina._native, and the wheel's copy of the command.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(lamina_python NOMINSIZE NB_SUPPRESS_WARNINGS ${native_sources})
set_target_properties(lamina_python PROPERTIES OUTPUT_NAME _native)
target_link_libraries(lamina_python PRIVATE lamina lamina_internals)
# Otherwise libyaml's symbols would be exported beside PyYAML's.
target_link_options(lamina_python PRIVATE LINKER:--exclude-libs,ALL)
lamina_unity_by_folder(lamina_python)

if(SKBUILD)
  install(TARGETS lamina_python LIBRARY DESTINATION lamina COMPONENT python)
  install(TARGETS lamina_command RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
