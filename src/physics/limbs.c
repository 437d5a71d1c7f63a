#include "physics/limbs.h"

#include "physics/physics_internal.h"

void physics_mark_limb(Physics *physics, uint32_t index, uint32_t owner, uint32_t number, uint32_t passes) {
    Shape *shape = table_edit(&physics->shapes, first_shape_of(physics, index));
    shape->flags |= LIMB_FLAGS(owner, number);
    shape->limb_pass_mask = passes;
    physics->shape_revision++;
}

uint32_t physics_limb_owner(const Physics *physics, uint32_t index) {
    return LIMB_OWNER(shape_at(physics, first_shape_of(physics, index))->flags);
}
