// Every macro that starts a struct, such as KEEL_BODY_DEFAULTS or KEEL_BODY_STATE, as a function, for languages that
// cannot read macros. Pass the size of the struct as your binding declares it: only so many bytes are written, so the
// binding keeps working when the struct grows. A size that this Keel does not know is refused.
#ifndef KEEL_DEFAULTS_H
#define KEEL_DEFAULTS_H

#include "keel/attachment.h"
#include "keel/body.h"
#include "keel/camera.h"
#include "keel/character.h"
#include "keel/controller.h"
#include "keel/event.h"
#include "keel/figure.h"
#include "keel/joint.h"
#include "keel/light.h"
#include "keel/mover.h"
#include "keel/npc.h"
#include "keel/particle.h"
#include "keel/prop.h"
#include "keel/query.h"
#include "keel/session.h"
#include "keel/shape.h"
#include "keel/sprite.h"
#include "keel/window.h"
#include "keel/world.h"

KEEL_API bool keel_body_defaults(keel_body_def *out, uint32_t size);
KEEL_API bool keel_body_state_defaults(keel_body_state *out, uint32_t size);
KEEL_API bool keel_mass_defaults(keel_mass *out, uint32_t size);
KEEL_API bool keel_character_defaults(keel_character_def *out, uint32_t size);
KEEL_API bool keel_input_defaults(keel_input *out, uint32_t size);
KEEL_API bool keel_character_state_defaults(keel_character_state *out, uint32_t size);
KEEL_API bool keel_controller_defaults(keel_controller *out, uint32_t size);
KEEL_API bool keel_event_defaults(keel_event *out, uint32_t size);
KEEL_API bool keel_figure_defaults(keel_figure_def *out, uint32_t size);
KEEL_API bool keel_attachment_defaults(keel_attachment_def *out, uint32_t size);
KEEL_API bool keel_attachment_state_defaults(keel_attachment_state *out, uint32_t size);
KEEL_API bool keel_clip_defaults(keel_clip *out, uint32_t size);
KEEL_API bool keel_ragdoll_power_defaults(keel_ragdoll_power *out, uint32_t size);
KEEL_API bool keel_turn_defaults(keel_turn *out, uint32_t size);
KEEL_API bool keel_joint_defaults(keel_joint_def *out, uint32_t size);
KEEL_API bool keel_joint_state_defaults(keel_joint_state *out, uint32_t size);
KEEL_API bool keel_character_hit_defaults(keel_character_hit *out, uint32_t size);
KEEL_API bool keel_impulse_defaults(keel_impulse *out, uint32_t size);
KEEL_API bool keel_filter_defaults(keel_filter *out, uint32_t size);
KEEL_API bool keel_npc_defaults(keel_npc_def *out, uint32_t size);
KEEL_API bool keel_npc_state_defaults(keel_npc_state *out, uint32_t size);
KEEL_API bool keel_npc_event_defaults(keel_npc_event *out, uint32_t size);
KEEL_API bool keel_task_defaults(keel_task_def *out, uint32_t size);
KEEL_API bool keel_prop_defaults(keel_prop_def *out, uint32_t size);
KEEL_API bool keel_light_defaults(keel_light_def *out, uint32_t size);
KEEL_API bool keel_sky_defaults(keel_sky *out, uint32_t size);
KEEL_API bool keel_camera_defaults(keel_camera *out, uint32_t size);
KEEL_API bool keel_emitter_defaults(keel_emitter_def *out, uint32_t size);
KEEL_API bool keel_query_defaults(keel_query_def *out, uint32_t size);
KEEL_API bool keel_hit_defaults(keel_hit *out, uint32_t size);
KEEL_API bool keel_level_defaults(keel_level *out, uint32_t size);
KEEL_API bool keel_part_defaults(keel_part *out, uint32_t size);
KEEL_API bool keel_atlas_defaults(keel_atlas_def *out, uint32_t size);
KEEL_API bool keel_sprite_defaults(keel_sprite_def *out, uint32_t size);
KEEL_API bool keel_sprite_state_defaults(keel_sprite_state *out, uint32_t size);
KEEL_API bool keel_tile_map_defaults(keel_tile_map_def *out, uint32_t size);
KEEL_API bool keel_pixel_camera_defaults(keel_pixel_camera *out, uint32_t size);
KEEL_API bool keel_window_defaults(keel_window_def *out, uint32_t size);
KEEL_API bool keel_frame_defaults(keel_frame *out, uint32_t size);
KEEL_API bool keel_text_defaults(keel_text *out, uint32_t size);
KEEL_API bool keel_menu_defaults(keel_menu *out, uint32_t size);
KEEL_API bool keel_world_defaults(keel_world_def *out, uint32_t size);

#endif
