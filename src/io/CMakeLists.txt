pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET GLOBAL json-c)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET GLOBAL icu-i18n icu-uc)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
keel_module(io keel_platform PkgConfig::JSONC PkgConfig::ICU PkgConfig::ZLIB)
