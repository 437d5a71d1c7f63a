keel_test(sort LANES OCLGRIND SLOW_RUNS oclgrind1 LINK keel_compute)
keel_test(launch_arguments LINK keel_compute)
keel_test(device_choice LINK keel_compute)
keel_test(no_platform LINK keel_world)

# Linking this sends the library's OpenCL calls through spy.c.
add_library(keel_spy OBJECT spy.c)
target_link_libraries(keel_spy PUBLIC keel_compute keel_test_support)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS spy.c)
file(READ spy.c spy_source)
string(REGEX MATCHALL "\n(SPY_[A-Z]+\\(|WRAP\\(cl_int, )cl[A-Za-z]+" wrapped "${spy_source}")
list(TRANSFORM wrapped REPLACE ".*[( ]" "LINKER:--wrap=")
target_link_options(keel_spy INTERFACE ${wrapped})

keel_test(buffers LINK keel_spy)
keel_test(program_cache LINK keel_spy)
keel_test(call_sites LINK keel_spy)
