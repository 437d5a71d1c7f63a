# What the release (commit 9ff51c3) promised. include/ is its public headers and data/ its files: neither ever changes.

# keel_released_program(NAME SOURCE...) sees only the release's headers, and links this build's shared library.
function(keel_released_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE include)
  target_compile_definitions(${name} PRIVATE RELEASE_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:keel_options,INTERFACE_COMPILE_OPTIONS>)
  target_link_libraries(${name} PRIVATE $<TARGET_FILE:keel> PkgConfig::CMOCKA m)
  set_target_properties(${name} PROPERTIES BUILD_RPATH ${PROJECT_BINARY_DIR})
  add_dependencies(${name} keel)
endfunction()

keel_released_program(write_fixtures write_fixtures.c report.c)
keel_released_program(test_released_files test_released_files.c report.c)
keel_run(release.files COMMAND test_released_files)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_custom_command(OUTPUT abi_table.c DEPENDS abi_table.py
                   COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/abi_table.py abi_table.c)
add_library(keel_current_abi OBJECT abi_table.c)
target_link_libraries(keel_current_abi PRIVATE keel_options)
target_include_directories(keel_current_abi PRIVATE .)
target_compile_definitions(keel_current_abi PRIVATE ABI_TABLE=current_abi)
keel_released_program(test_released_api test_released_api.c abi_table.c $<TARGET_OBJECTS:keel_current_abi>)
target_include_directories(test_released_api PRIVATE .)
target_compile_definitions(test_released_api PRIVATE ABI_TABLE=released_abi)
target_link_libraries(test_released_api PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_released_api keel_current_abi)
keel_run(release.api COMMAND test_released_api)

keel_test(input_map_file LINK keel_input)
keel_run(release.picture ENVIRONMENT KEEL=$<TARGET_FILE:keel_cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
         COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_picture.py)
