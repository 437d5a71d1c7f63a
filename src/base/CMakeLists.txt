pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET GLOBAL json-c)
pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET GLOBAL cglm)
keel_module(base PkgConfig::JSONC PkgConfig::CGLM Threads::Threads m)
