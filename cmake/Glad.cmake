# Generates the OpenGL 3.3 core loader as the library keel_glad, offline, from the specification that glad ships.
# The system's folder is searched first, since a Python environment on PATH may hold the incompatible glad 1.
find_program(GLAD_PROGRAM glad HINTS /usr/bin)
if(NOT GLAD_PROGRAM)
  message(FATAL_ERROR "The OpenGL loader generator glad 2 is missing. On Debian, install python3-glad.")
endif()

set(glad_folder ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
  COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad_folder} c
  COMMENT "Generating the OpenGL loader"
  VERBATIM)
file(MAKE_DIRECTORY ${glad_folder}/include)
add_library(keel_glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(keel_glad SYSTEM PUBLIC ${glad_folder}/include)
