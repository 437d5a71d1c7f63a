// Moves looks between body definitions and the world's table.
#include "world/body_looks.h"

static bool reserve(void *looks, uint32_t body_end) {
    return ARRAY_RESERVE(*(BodyLooks *)looks, body_end);
}

static void take(void *looks, uint32_t index, keel_body_def *def) {
    ((BodyLooks *)looks)->items[index] = (BodyLook){def->color, def->look};
    def->color = 0;
    def->look = KEEL_LOOK_AUTO;
}

static void put_back(void *looks, uint32_t index, keel_body_def *def) {
    BodyLook kept = ((BodyLooks *)looks)->items[index];
    def->color = kept.color;
    def->look = kept.look;
}

BodyDefHooks body_looks_hooks(BodyLooks *looks) {
    return (BodyDefHooks){looks, reserve, take, put_back};
}
