// The program for secondary motion: the program's own turns of bones, and spring bones.
#include "kernels/animation/secondary/springs.cl"
#include "kernels/animation/secondary/turns.cl"
