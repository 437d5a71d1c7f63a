// The input through which the program overrides a morph's clips.
#ifndef KERNELS_ANIMATION_HELD_MORPH_H
#define KERNELS_ANIMATION_HELD_MORPH_H

// The morph's weight is its clips' times 1 - share, plus this weight.
typedef struct HeldMorph {
    float share, weight;
} HeldMorph;

#endif
