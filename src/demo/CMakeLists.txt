keel_module(demo keel_world)
