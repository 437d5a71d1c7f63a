pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET GLOBAL json-c)
keel_module(io keel_platform PkgConfig::JSONC)
