# One program in C and one in C++, whose compilers may be different GCCs. ENABLED lists those that get the plugin.
cmake_minimum_required(VERSION 3.13)
project(languages C CXX)
find_package(loopsplit REQUIRED)

configure_file(../../kernel.c kernel.cc COPYONLY)
add_executable(in_c ../../kernel.c)
add_executable(in_cxx ${CMAKE_BINARY_DIR}/kernel.cc)
foreach(program IN LISTS ENABLED)
  loopsplit_enable(${program} REPORT)
endforeach()
