include(scene_tests.cmake OPTIONAL)
