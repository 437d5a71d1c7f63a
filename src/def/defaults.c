// The functions that stand for the public headers' struct macros.
#include "keel/defaults.h"

#include "base/error.h"

#include <string.h>

static bool write_defaults(void *out, uint32_t size, const void *defaults, size_t known_size, const char *type_name) {
    if (!out) {
        return FAIL("the %s is NULL", type_name);
    }
    if (size <= sizeof size || size > known_size) {
        return FAIL("size: must be that of a %s, which is %zu bytes in this Keel, not %u", type_name, known_size, size);
    }
    memcpy(out, defaults, size);
    memcpy(out, &size, sizeof size);
    return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it takes a type.
#define DEFINE(function, Type, defaults)                                                                               \
    bool function(Type *out, uint32_t size) {                                                                          \
        return write_defaults(out, size, &(defaults), sizeof(Type), #Type);                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE(keel_body_defaults, keel_body_def, KEEL_BODY_DEFAULTS)
DEFINE(keel_body_state_defaults, keel_body_state, KEEL_BODY_STATE)
DEFINE(keel_mass_defaults, keel_mass, KEEL_MASS)
DEFINE(keel_character_defaults, keel_character_def, KEEL_CHARACTER_DEFAULTS)
DEFINE(keel_input_defaults, keel_input, KEEL_INPUT_DEFAULTS)
DEFINE(keel_character_state_defaults, keel_character_state, KEEL_CHARACTER_STATE)
DEFINE(keel_controller_defaults, keel_controller, KEEL_CONTROLLER_DEFAULTS)
DEFINE(keel_event_defaults, keel_event, KEEL_EVENT)
DEFINE(keel_figure_defaults, keel_figure_def, KEEL_FIGURE_DEFAULTS)
DEFINE(keel_attachment_defaults, keel_attachment_def, KEEL_ATTACHMENT_DEFAULTS)
DEFINE(keel_attachment_state_defaults, keel_attachment_state, KEEL_ATTACHMENT_STATE)
DEFINE(keel_clip_defaults, keel_clip, KEEL_CLIP_DEFAULTS)
DEFINE(keel_ragdoll_power_defaults, keel_ragdoll_power, KEEL_RAGDOLL_POWER_DEFAULTS)
DEFINE(keel_turn_defaults, keel_turn, KEEL_TURN_DEFAULTS)
DEFINE(keel_joint_defaults, keel_joint_def, KEEL_JOINT_DEFAULTS)
DEFINE(keel_joint_state_defaults, keel_joint_state, KEEL_JOINT_STATE)
DEFINE(keel_character_hit_defaults, keel_character_hit, KEEL_CHARACTER_HIT)
DEFINE(keel_impulse_defaults, keel_impulse, KEEL_IMPULSE)
DEFINE(keel_filter_defaults, keel_filter, KEEL_FILTER_DEFAULTS)
DEFINE(keel_npc_defaults, keel_npc_def, KEEL_NPC_DEFAULTS)
DEFINE(keel_npc_state_defaults, keel_npc_state, KEEL_NPC_STATE)
DEFINE(keel_npc_event_defaults, keel_npc_event, KEEL_NPC_EVENT)
DEFINE(keel_task_defaults, keel_task_def, KEEL_TASK_DEFAULTS)
DEFINE(keel_prop_defaults, keel_prop_def, KEEL_PROP_DEFAULTS)
DEFINE(keel_light_defaults, keel_light_def, KEEL_LIGHT_DEFAULTS)
DEFINE(keel_sky_defaults, keel_sky, KEEL_SKY_DEFAULTS)
DEFINE(keel_camera_defaults, keel_camera, KEEL_CAMERA_DEFAULTS)
DEFINE(keel_emitter_defaults, keel_emitter_def, KEEL_EMITTER_DEFAULTS)
DEFINE(keel_query_defaults, keel_query_def, KEEL_QUERY_DEFAULTS)
DEFINE(keel_hit_defaults, keel_hit, KEEL_HIT)
DEFINE(keel_level_defaults, keel_level, KEEL_LEVEL_DEFAULTS)
DEFINE(keel_part_defaults, keel_part, KEEL_PART_DEFAULTS)
DEFINE(keel_atlas_defaults, keel_atlas_def, KEEL_ATLAS_DEFAULTS)
DEFINE(keel_sprite_defaults, keel_sprite_def, KEEL_SPRITE_DEFAULTS)
DEFINE(keel_sprite_state_defaults, keel_sprite_state, KEEL_SPRITE_STATE)
DEFINE(keel_tile_map_defaults, keel_tile_map_def, KEEL_TILE_MAP_DEFAULTS)
DEFINE(keel_pixel_camera_defaults, keel_pixel_camera, KEEL_PIXEL_CAMERA_DEFAULTS)
DEFINE(keel_window_defaults, keel_window_def, KEEL_WINDOW_DEFAULTS)
DEFINE(keel_frame_defaults, keel_frame, KEEL_FRAME)
DEFINE(keel_text_defaults, keel_text, KEEL_TEXT_DEFAULTS)
DEFINE(keel_menu_defaults, keel_menu, KEEL_MENU_DEFAULTS)
DEFINE(keel_world_defaults, keel_world_def, KEEL_WORLD_DEFAULTS)
