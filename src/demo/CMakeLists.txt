keel_module(demo keel_game)
