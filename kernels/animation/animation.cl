// The pose pipeline, in the order in which it runs.
#include "kernels/animation/advance.cl"
#include "kernels/animation/blend.cl"
#include "kernels/animation/hierarchy.cl"
