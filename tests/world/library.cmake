keel_test(library LINK keel_physics_fixture)

# Python cannot load a library that needs a sanitizer's runtime.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
if(NOT KEEL_SANITIZE)
  keel_run(world.ctypes ENVIRONMENT KEEL_LIBRARY=$<TARGET_FILE:keel>
           COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_ctypes.py)
endif()
