file(GLOB test_lists CONFIGURE_DEPENDS *.cmake)
foreach(test_list ${test_lists})
  include(${test_list})
endforeach()
