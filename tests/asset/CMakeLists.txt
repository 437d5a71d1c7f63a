# Compares any way of posing a model with the samples' poses.
add_library(keel_sample_poses STATIC sample_poses.c)
target_link_libraries(keel_sample_poses PUBLIC keel_asset keel_test_support)

keel_test(model_samples LINK keel_sample_poses)

include(scene_tests.cmake OPTIONAL)
