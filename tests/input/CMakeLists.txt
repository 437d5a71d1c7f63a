keel_test(input_map LINK keel_input)
keel_test(pad_mappings LINK keel_input)
target_link_options(test_pad_mappings PRIVATE LINKER:--wrap=glfwUpdateGamepadMappings)
