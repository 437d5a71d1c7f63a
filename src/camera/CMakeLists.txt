keel_module(camera keel_world keel_input)
