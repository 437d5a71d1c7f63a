keel_module(def keel_io)
