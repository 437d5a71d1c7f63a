# A project that is not Keel. It takes an installed Keel, or fetches the commit KEEL_TAG from the git URL KEEL_URL.
cmake_minimum_required(VERSION 3.22)
project(Outside LANGUAGES C)

if(KEEL_URL)
  include(FetchContent)
  FetchContent_Declare(Keel GIT_REPOSITORY ${KEEL_URL} GIT_TAG ${KEEL_TAG})
  FetchContent_MakeAvailable(Keel)
else()
  find_package(Keel 0.1 REQUIRED)
endif()

add_executable(outside outside.c)
target_link_libraries(outside PRIVATE Keel::keel)
