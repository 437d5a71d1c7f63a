keel_module(demo keel_window)
