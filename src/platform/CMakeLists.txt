keel_module(platform keel_base)
