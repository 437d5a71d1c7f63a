keel_module(animation keel_compute keel_asset keel_def)
keel_embed(keel_animation animation_kernels kernels/animation/* kernels/physics/pose.h)
