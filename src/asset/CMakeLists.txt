pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET GLOBAL expat)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
keel_module(asset keel_def PkgConfig::ASSIMP PkgConfig::EXPAT PkgConfig::STB)
