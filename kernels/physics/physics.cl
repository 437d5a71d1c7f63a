// The physics program, built with DIMENSIONS as 2 or 3.
#include "kernels/physics/broad.cl"
#include "kernels/physics/colouring.cl"
#include "kernels/physics/edits.cl"
#include "kernels/physics/integrate.cl"
#include "kernels/physics/narrow.cl"
#include "kernels/physics/sleep.cl"
#include "kernels/physics/solver.cl"
#include "kernels/physics/tree.cl"
