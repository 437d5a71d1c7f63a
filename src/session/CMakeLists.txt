keel_module(session keel_world)
