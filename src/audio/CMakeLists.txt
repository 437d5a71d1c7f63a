pkg_check_modules(OPENAL REQUIRED IMPORTED_TARGET GLOBAL openal)
keel_module(audio keel_base PkgConfig::OPENAL)
