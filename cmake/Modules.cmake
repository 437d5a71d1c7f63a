add_library(keel_options INTERFACE)
target_include_directories(keel_options INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_definitions(keel_options INTERFACE _DEFAULT_SOURCE _XOPEN_SOURCE=700 CL_TARGET_OPENCL_VERSION=120)
target_compile_options(keel_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wformat=2
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${KEEL_WERROR}>:-Werror>)

# keel_module(NAME LIBRARY...) builds the current folder and its subfolders as the static library keel_NAME.
function(keel_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(keel_${name} STATIC ${sources})
  target_link_libraries(keel_${name} PUBLIC keel_options ${ARGN})
endfunction()

# keel_embed(TARGET SYMBOL PATTERN...) compiles files into TARGET as `const EmbeddedFile SYMBOL[]`.
# Patterns, and the names in the table, are relative to the project's root. A pattern also matches in subfolders.
function(keel_embed target symbol)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSYMBOL=${symbol} -DOUTPUT=${output} "-DFILES=${files}"
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
