keel_module(game keel_session keel_render keel_audio)

# The library that programs link. It exports the public API alone.
set(modules base compute asset physics animation character sprite world session render audio game)
list(TRANSFORM modules REPLACE "(.+)" "$<TARGET_OBJECTS:keel_\\1>" OUTPUT_VARIABLE objects)
add_library(keel SHARED ${objects})
target_link_libraries(keel PRIVATE keel_game)
target_link_options(keel PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/keel.map)
add_library(Keel::keel ALIAS keel)
# A project that builds Keel as a part of itself sees the public headers and no others.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/keel ${PROJECT_BINARY_DIR}/include/keel SYMBOLIC)
target_include_directories(keel INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
set_target_properties(keel PROPERTIES LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION 0
                                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
