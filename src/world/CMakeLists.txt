keel_module(world keel_character keel_scene)
