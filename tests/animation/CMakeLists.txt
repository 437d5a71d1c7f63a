add_library(keel_animation_test_support STATIC stage.c puppet.c reference.c)
target_link_libraries(keel_animation_test_support PUBLIC keel_animation keel_test_support)

keel_test(pose_kernels LANES OCLGRIND LINK keel_animation_test_support)
keel_embed(test_pose_kernels layout_kernels tests/animation/layout.* kernels/animation/*.* kernels/animation/*/*.*)
keel_test(blending LANES LINK keel_animation_test_support)
keel_test(look_at LANES LINK keel_animation_test_support)
keel_test(layers LINK keel_animation)
keel_test(kernel_samples LANES LINK keel_animation_test_support keel_sample_poses)
keel_test(no_pops LANES LINK keel_animation_test_support keel_sample_poses)

add_executable(bench_crowd ${PROJECT_SOURCE_DIR}/tests/bench/crowd.c)
target_link_libraries(bench_crowd PRIVATE keel_animation)
set_target_properties(bench_crowd PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bench)
