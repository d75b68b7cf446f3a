# Calls that cannot work. CALL holds the words of one that is an error.
cmake_minimum_required(VERSION 3.13)
project(misuse C)
find_package(loopsplit REQUIRED)

add_library(prebuilt OBJECT IMPORTED)
set_target_properties(prebuilt PROPERTIES IMPORTED_OBJECTS ${CMAKE_BINARY_DIR}/prebuilt.o)
add_library(mixed STATIC ../../kernel.c $<TARGET_OBJECTS:prebuilt>)
add_library(hollow STATIC ${LOOPSPLIT_INCLUDE_DIR}/loopsplit.h)
set_target_properties(hollow PROPERTIES LINKER_LANGUAGE C)
add_library(unused INTERFACE)
add_custom_target(custom)

loopsplit_enable(mixed)
loopsplit_enable(hollow)
loopsplit_enable(unused)
if(CALL)
  loopsplit_enable(${CALL})
endif()
