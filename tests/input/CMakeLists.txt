keel_test(input_map LINK keel_input)
