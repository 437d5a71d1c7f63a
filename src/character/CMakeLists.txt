keel_module(character keel_physics keel_animation)
keel_embed(keel_character character_kernels kernels/character/* kernels/physics/* kernels/animation/types.h
           kernels/animation/matrix.cl)
