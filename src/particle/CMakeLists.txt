keel_module(particle keel_physics keel_sprite)
keel_embed(keel_particle particle_kernels kernels/particle/* kernels/physics/*.h kernels/physics/math.cl
           kernels/physics/shape/*.cl kernels/physics/collision/bvh_traverse.cl)
