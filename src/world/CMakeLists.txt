keel_module(world keel_character)
