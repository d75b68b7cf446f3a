# Each program gets all its code from kernel.c, and dumps the rewrite into the folder Dump-PROGRAM.
cmake_minimum_required(VERSION 3.13)
project(client C)
find_package(loopsplit 1.0 REQUIRED)
set(kernel ${CMAKE_SOURCE_DIR}/../kernel.c)
set(dump DUMP-IR=${CMAKE_BINARY_DIR}/Dump)
set(empty ${CMAKE_BINARY_DIR}/empty.c)
file(WRITE ${empty} "")

add_executable(plain ${kernel})
loopsplit_enable(plain REPORT)
loopsplit_enable(plain QUIET MAX-GROWTH=50)
target_compile_options(plain PRIVATE -fplugin-arg-loopsplit-dump-ir=Dump-plain)

# Two libraries share an OBJECT library, which is defined later and elsewhere.
add_library(first STATIC $<TARGET_OBJECTS:listed_part>)
add_library(second STATIC $<TARGET_OBJECTS:listed_part>)
loopsplit_enable(first AUTO)
loopsplit_enable(second ${dump}-listed AUTO)
add_executable(listed ${empty})
target_link_libraries(listed PRIVATE first)

add_library(shared SHARED ${empty})
add_library(client::shared ALIAS shared)
loopsplit_enable(client::shared ${dump}-linked)
target_link_libraries(shared PRIVATE $<BUILD_INTERFACE:client::linked_part>)
add_executable(linked ${empty})
target_link_libraries(linked PRIVATE shared)

add_library(carrier INTERFACE)
target_sources(carrier INTERFACE $<TARGET_OBJECTS:carried_part>)
add_executable(carried ${empty})
loopsplit_enable(carried ${dump}-carried)
target_link_libraries(carried PRIVATE carrier)

add_library(headers INTERFACE)
loopsplit_enable(headers ${dump}-interface)
add_executable(interface ${kernel})
target_link_libraries(interface PRIVATE headers)

add_subdirectory(parts)

# Under LTO the rewrite happens in links that no call names.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_library(lto_part OBJECT ${kernel})
loopsplit_enable(lto_part ${dump}-lto_object)
add_executable(lto_object $<TARGET_OBJECTS:lto_part>)

add_library(inner STATIC ${kernel})
loopsplit_enable(inner ${dump}-lto_static)
add_library(outer STATIC ${empty})
target_link_libraries(outer PRIVATE inner)
add_executable(lto_static ${empty})
target_link_libraries(lto_static PRIVATE outer)

# These are configured, but not built.
add_library(worded STATIC EXCLUDE_FROM_ALL ${kernel})
loopsplit_enable(worded FUNCTIONS Scale* !ns::f<int> trace TRACE RECORD Notes MAX-GROWTH=10)
add_library(untouched STATIC EXCLUDE_FROM_ALL ${kernel})
target_link_libraries(worded PRIVATE untouched)

install(TARGETS inner headers EXPORT client DESTINATION lib)
install(EXPORT client DESTINATION lib)
