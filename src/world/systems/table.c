// The rows of the table of systems. Each is defined in its own file in this folder, and uses only the rows above it.
#include "world/system.h"

extern const WorldSystem settings_system, scene_system, names_system, physics_system, skeleton_system, figure_system,
    character_system, pose_system, query_system, sprite_system, scenery_system, ai_system, script_system;
extern const WorldSystem own_state_system;
extern const WorldSystem morph_system, particle_system, attachment_system, turn_system, power_system;

const WorldSystem *const world_systems[] = {
    &settings_system,   // first, because the rest are created from the settings that it restores
    &scene_system,      // before any file is read, so that a save of another scene is refused as such
    &names_system,      // before physics, so that it decides once the tick's removals have been applied
    &physics_system,    // before everything that has a body
    &skeleton_system,   // decides after its users, so that the user's clips override their controls
    &morph_system,      // uses skeletons
    &turn_system,       // uses skeletons
    &figure_system,     // uses skeletons
    &character_system,  // after physics, so that characters move through the stepped world
    &power_system,      // uses characters
    &own_state_system,  // uses characters
    &attachment_system, // decides before characters, which strike and aim with attachments
    &pose_system,       // after all that place a skeleton
    &particle_system,   // after bodies and bones have moved, since emitters ride on them
    &query_system,      // after all that move bodies, so that queries see the end of the tick
    &sprite_system,     // after bodies, which sprites can be attached to
    &scenery_system,    // after bodies and figures, which props and lights ride on
    &ai_system,         // decides before characters, which NPCs steer
    &script_system,     // last, so that the scene's script and on_tick decide first
};

const uint32_t world_system_count = COUNT_OF(world_systems);
_Static_assert(COUNT_OF(world_systems) <= MAX_SYSTEMS, "raise MAX_SYSTEMS");
