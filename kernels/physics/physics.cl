// The physics program, built with DIMENSIONS as 2 or 3.
#include "kernels/physics/broad.cl"
#include "kernels/physics/colouring.cl"
#include "kernels/physics/edits.cl"
#include "kernels/physics/integrate.cl"
#include "kernels/physics/joints.cl"
#include "kernels/physics/narrow.cl"
#include "kernels/physics/sleep.cl"
#include "kernels/physics/tidy.cl"
#include "kernels/physics/tree.cl"

#if ON_CPU
#include "kernels/physics/solver_team.cl"
#else
#include "kernels/physics/solver_launches.cl"
#endif
