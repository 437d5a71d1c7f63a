pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET GLOBAL cglm)
keel_module(base PkgConfig::CGLM Threads::Threads m)
