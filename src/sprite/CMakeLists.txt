keel_module(sprite keel_def PkgConfig::STB)
