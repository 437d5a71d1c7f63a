keel_module(ai keel_sprite)
