// The character program, built with DIMENSIONS as 2 or 3.
#include "kernels/character/controller/mover.cl"
#include "kernels/character/controller/packed_records.cl"
#include "kernels/character/limb_probes.cl"
#include "kernels/character/strikers.cl"
