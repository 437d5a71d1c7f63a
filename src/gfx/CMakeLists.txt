include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)
pkg_check_modules(EGL REQUIRED IMPORTED_TARGET GLOBAL egl)
keel_module(gfx keel_compute keel_input keel_glad PkgConfig::EGL PkgConfig::STB)
