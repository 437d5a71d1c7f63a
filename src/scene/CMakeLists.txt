keel_module(scene keel_asset keel_ai)
