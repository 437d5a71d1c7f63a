find_package(Python3 REQUIRED COMPONENTS Interpreter)
if(KEEL_INSTALL AND NOT KEEL_SANITIZE)
  keel_run(install.package ENVIRONMENT KEEL_BUILD=${PROJECT_BINARY_DIR}
           COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_package.py)
endif()
