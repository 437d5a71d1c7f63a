# The target `bench` builds bench_NAME for each engine that is at hand; bench.py runs them.
add_custom_target(bench)

# Its libraries are private, to keep the project's C-only warning flags away from a C++ peer.
add_library(bench_harness STATIC harness.c)
target_link_libraries(bench_harness PRIVATE keel_asset)
target_include_directories(bench_harness PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})

add_executable(bench_keel keel_engine.c)
target_link_libraries(bench_keel PRIVATE bench_harness keel_world)
add_executable(bench_stacks stacks.c)
target_link_libraries(bench_stacks PRIVATE keel_world)
add_dependencies(bench bench_stacks keel_cli)
add_executable(bench_ratios ratios.c)
target_link_libraries(bench_ratios PRIVATE keel_world)
add_executable(bench_crowd crowd.c)
target_link_libraries(bench_crowd PRIVATE keel_animation)
add_executable(bench_npcs npcs.c)
target_link_libraries(bench_npcs PRIVATE keel_world)
add_dependencies(bench bench_keel bench_npcs bench_ratios bench_crowd)

find_package(Jolt CONFIG QUIET)
if(Jolt_FOUND)
  enable_language(CXX)
  # conda-forge ships the Distribution build, whose classes lack what these switches add in other build types.
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER definitions EXCLUDE REGEX "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED")
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions};NDEBUG")

  add_executable(bench_jolt EXCLUDE_FROM_ALL jolt_engine.cpp)
  target_compile_features(bench_jolt PRIVATE cxx_std_17)
  target_compile_options(bench_jolt PRIVATE -Wall -Wextra -fno-rtti)
  # It needs the C++ library that was installed beside it.
  target_link_directories(bench_jolt PRIVATE $<TARGET_FILE_DIR:Jolt::Jolt>)
  target_link_libraries(bench_jolt PRIVATE bench_harness Jolt::Jolt)
  add_dependencies(bench bench_jolt)
endif()

# `./run bench` sets this once it has installed Box2D, so that a build folder from before then is configured again.
option(KEEL_BENCH_PEERS "Look for Box2D" OFF)
if(KEEL_BENCH_PEERS)
  find_package(box2d 2.4 CONFIG QUIET)
endif()
if(box2d_FOUND)
  enable_language(CXX)
  add_executable(bench_box2d EXCLUDE_FROM_ALL box2d_engine.cpp)
  target_compile_features(bench_box2d PRIVATE cxx_std_17)
  target_compile_options(bench_box2d PRIVATE -Wall -Wextra)
  target_link_libraries(bench_box2d PRIVATE bench_harness box2d::box2d)
  add_dependencies(bench bench_box2d)
endif()
