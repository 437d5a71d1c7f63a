pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET GLOBAL glfw3)
keel_module(input keel_io PkgConfig::GLFW)
