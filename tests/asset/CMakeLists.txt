# Compares any way of posing a model with the samples' poses.
add_library(keel_sample_poses STATIC sample_poses.c)
target_link_libraries(keel_sample_poses PUBLIC keel_asset keel_test_support)

add_library(keel_gltf_writer STATIC gltf_writer.c)
target_link_libraries(keel_gltf_writer PUBLIC keel_asset keel_test_support)

keel_test(gltf LINK keel_gltf_writer)
keel_test(fbx_collada LINK keel_gltf_writer)
keel_test(gltf_sizes LINK keel_gltf_writer)
keel_test(gltf_materials LINK keel_gltf_writer)
keel_test(gltf_levels LINK keel_gltf_writer)
keel_test(gltf_compression LINK keel_gltf_writer)
keel_test(obj LINK keel_gltf_writer)
keel_test(pictures LINK keel_gltf_writer)
keel_test(model_load LINK keel_gltf_writer)
keel_test(model_samples LINK keel_sample_poses)
keel_test(rig LINK keel_gltf_writer)
keel_test(retarget SOURCES mannequin.c LINK keel_gltf_writer)
keel_test(hero_clips LINK keel_asset)
keel_test(strike_shape LINK keel_asset)
keel_test(rig_samples LINK keel_gltf_writer keel_sample_poses)

# A sanitized library needs the runtime that only a sanitized program has.
if(NOT KEEL_SANITIZE)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  keel_run(asset.no_importer
           ENVIRONMENT KEEL=$<TARGET_FILE:keel_cli> KEEL_LIBRARY=$<TARGET_FILE:keel> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
           COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_no_importer.py)
endif()
keel_test(model_cache LINK keel_asset)
