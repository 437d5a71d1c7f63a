cmake_minimum_required(VERSION 3.22)
project(Keel VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A 2D and 3D game engine with OpenCL physics and layered animation")

option(KEEL_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_INSTALL "Add Keel to the install" ${PROJECT_IS_TOP_LEVEL})
option(KEEL_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
# The one C++ file must not change which compiler links the programs.
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Sanitizers.cmake)
include(cmake/Modules.cmake)

# The executable looks for its assets beside itself.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${PROJECT_BINARY_DIR}/assets SYMBOLIC)

# From the bottom up: a module includes only those before it.
set(library_modules base platform io compute def asset physics animation character sprite particle ai scene world session
                    input camera audio gfx render window)
foreach(module ${library_modules} importer demo cli)
  add_subdirectory(src/${module})
endforeach()
include(cmake/Library.cmake)
add_dependencies(keel keel_importer)
add_dependencies(keel_cli keel_importer)

if(KEEL_INSTALL)
  include(cmake/Install.cmake)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(keel_cli keel_demo PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(KEEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
