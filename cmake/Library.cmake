# The library that programs link. It exports the public API alone.
list(TRANSFORM library_modules REPLACE "(.+)" "$<TARGET_OBJECTS:keel_\\1>" OUTPUT_VARIABLE objects)
add_library(keel SHARED ${objects})
target_link_libraries(keel PRIVATE keel_window)
target_link_options(keel PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/keel.map)
# Where keel-importer is missing, the library is started as that program.
target_sources(keel PRIVATE src/importer/main.c)
target_link_options(keel PRIVATE -l:Scrt1.o LINKER:--entry=_start)
add_library(Keel::keel ALIAS keel)
# A project that builds Keel as a part of itself sees the public headers and no others.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/keel ${PROJECT_BINARY_DIR}/include/keel SYMBOLIC)
target_include_directories(keel INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
set_target_properties(keel PROPERTIES LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION 0
                                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
