// The row for NPCs, which drive bodies and characters. Their table is created and destroyed with the sprites'.
#include "world/state.h"

static bool decide(keel_world *world, TickContext *tick) {
    return npcs_decide(world, tick->timer);
}

static bool conclude(keel_world *world, TickContext *tick) {
    return npcs_conclude(world, tick->timer);
}

static bool restore(keel_world *world, RestoreContext *from) {
    return npcs_load(world, &from->state);
}

const WorldSystem ai_system = {"NPCs",       .decide = decide,  .conclude = conclude, .tag = "NPCS",
                               .version = 1, .save = npcs_save, .restore = restore};
