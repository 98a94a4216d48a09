# In this folder:
#
#   molt sdk build/sdk
#   cmake -B build && cmake --build build
#   molt run
#
# Each later `cmake --build build` reloads the running game.
cmake_minimum_required(VERSION 3.17)
project(game CXX)

if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/build/sdk/molt.cmake")
  message(FATAL_ERROR "The SDK is missing. Run `molt sdk build/sdk` in ${CMAKE_CURRENT_SOURCE_DIR}.")
endif()
include(build/sdk/molt.cmake)

molt_add_module(game src/game.cpp)
target_compile_definitions(game PRIVATE BUILT_BY="CMake ${CMAKE_VERSION}")
