// The 3D level, in assets/scenes/demo.json: cross the islands, beat the guards and light the lighthouse.
#pragma once

#include "demo/rules.h"

enum { MAX_CRATES = 64, MAX_GEMS = 16, MAX_GUARDS = 8 };

typedef enum Stage {
    STAGE_CRATES,
    STAGE_TARGET,
    STAGE_BREACH,
    STAGE_PLATFORMS,
    STAGE_BRIDGE,
    STAGE_SWIM,
    STAGE_GUARDS,
    STAGE_BRAZIER,
    STAGE_WON
} Stage;

// One of the scene's bodies, and where it started.
typedef struct Prop {
    keel_body body; // 0 once it is gone
    keel_vec3 position;
} Prop;

typedef struct Guard {
    keel_npc npc;
    keel_vec3 position;
    float health, full_health;
} Guard;

typedef struct Lighthouse {
    Play play;
    Stage stage;
    Prop crates[MAX_CRATES], gems[MAX_GEMS], target, brazier, lamp;
    Guard guards[MAX_GUARDS];
    uint32_t crate_count, gem_count, guard_count;
    uint32_t crates_broken, gems_found, guards_left;
    bool has_released_balls;
} Lighthouse;

void lighthouse_show(keel_window *window, const keel_frame *frame);
