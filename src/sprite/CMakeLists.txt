keel_module(sprite keel_base PkgConfig::STB)
