// The row that records which scene a save is of. Its state outlives a restore, in the script. The rest is in
// world/save.
#include "world/save/scene_match.h"

const WorldSystem scene_system = {"scene",
                                  .tag = "SCEN",
                                  .version = 2,
                                  .is_optional = true,
                                  .save = scene_chunk_save,
                                  .restore = scene_chunk_restore};
