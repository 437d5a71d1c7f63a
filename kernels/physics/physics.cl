// The physics program, built with DIMENSIONS as 2 or 3.
#include "kernels/physics/collision/broad_phase.cl"
#include "kernels/physics/collision/bvh_build.cl"
#include "kernels/physics/collision/ccd_struck.cl"
#include "kernels/physics/collision/mid_phase.cl"
#include "kernels/physics/edits.cl"
#include "kernels/physics/joint/joints.cl"
#include "kernels/physics/query/query_watch.cl"
#include "kernels/physics/serial_stages.cl"
#include "kernels/physics/sleep.cl"
#include "kernels/physics/solver/colouring.cl"
#include "kernels/physics/solver/integrate.cl"
#include "kernels/physics/solver/pair_sort.cl"

#if ON_CPU
#include "kernels/physics/solver/solver_cpu.cl"
#else
#include "kernels/physics/solver/solver_gpu.cl"
#endif
