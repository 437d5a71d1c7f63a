add_library(keel_animation_test_support STATIC stage.c puppet.c reference.c)
target_link_libraries(keel_animation_test_support PUBLIC keel_animation keel_test_support)

keel_test(pose_kernels LANES OCLGRIND LINK keel_animation_test_support)
keel_embed(test_pose_kernels layout_kernels tests/animation/layout.* kernels/animation/*)
# Oclgrind cannot run the aliasing hints that LLVM leaves where it inlines a function that returns a struct.
set_property(TEST animation.pose_kernels.oclgrind1 animation.pose_kernels.oclgrind8
             APPEND PROPERTY ENVIRONMENT OCLGRIND_BUILD_OPTIONS=-Dalways_inline=noinline)
keel_test(blending LANES LINK keel_animation_test_support)
keel_test(look_at LANES LINK keel_animation_test_support)
keel_test(layers LINK keel_animation)
keel_test(kernel_samples LANES LINK keel_animation_test_support keel_sample_poses)
keel_test(no_pops LANES LINK keel_animation_test_support keel_sample_poses)
