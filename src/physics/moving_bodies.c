// Keeps the list of bodies that are not static, so that no tick has to pass over those that are.
#include "physics/physics_internal.h"

enum { WORD_BITS = 64 };

bool moving_bodies_reserve(Physics *physics, uint32_t body_end) {
    return ARRAY_RESERVE(physics->moving.bits, divide_up(body_end, WORD_BITS));
}

void moving_bodies_mark(Physics *physics, uint32_t body, bool can_move) {
    MovingBodies *moving = &physics->moving;
    uint64_t *word = &moving->bits.items[body / WORD_BITS], bit = UINT64_C(1) << body % WORD_BITS;
    if (can_move != ((*word & bit) != 0)) {
        *word ^= bit;
        moving->count = can_move ? moving->count + 1 : moving->count - 1;
        moving->is_listed = false;
    }
}

bool moving_bodies_update(Physics *physics) {
    MovingBodies *moving = &physics->moving;
    if (moving->is_listed) {
        return true;
    }
    if (!ARRAY_RESERVE(moving->list, moving->count)) {
        return false;
    }
    moving->list.count = 0;
    for (uint32_t word = 0; moving->list.count < moving->count; word++) {
        for (uint64_t bits = moving->bits.items[word]; bits; bits &= bits - 1) {
            moving->list.items[moving->list.count++] = word * WORD_BITS + (uint32_t)__builtin_ctzll(bits);
        }
    }
    buffer_upload(physics->device, &physics->body.moving, 0, moving->list.items, moving->count * sizeof(uint32_t));
    moving->is_listed = true;
    return true;
}

const uint32_t *physics_moving_bodies(Physics *physics, uint32_t *count) {
    *count = physics->moving.count;
    return moving_bodies_update(physics) ? physics->moving.list.items : NULL;
}

bool physics_hold_moving_shapes(Physics *physics, ShapeHolds *holds) {
    bool ok = moving_bodies_update(physics);
    for (uint32_t i = 1; ok && i < physics->moving.count; i++) {
        ok = shape_store_hold(physics->store, &physics_body_def(physics, physics->moving.list.items[i])->shape, holds);
    }
    return ok;
}
