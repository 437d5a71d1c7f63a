// The character program, built with DIMENSIONS as 2 or 3.
#include "kernels/character/briefs.cl"
#include "kernels/character/fist.cl"
#include "kernels/character/limb_probes.cl"
#include "kernels/character/mover.cl"
