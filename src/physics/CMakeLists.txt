pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET GLOBAL qhull_r)
keel_module(physics keel_compute keel_def PkgConfig::QHULL)
keel_embed(keel_physics physics_kernels kernels/physics/*)
