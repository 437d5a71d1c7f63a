keel_module(physics keel_compute keel_asset)
keel_embed(keel_physics physics_kernels kernels/physics/*)
