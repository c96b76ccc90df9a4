# find_package(lamina) gives the target lamina::lamina.
include(${CMAKE_CURRENT_LIST_DIR}/lamina-dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/lamina-targets.cmake)
