// Characters coming, changing and going.
#include "character/crowd_state.h"

#include "base/vector.h"

#include <inttypes.h>

extern const EmbeddedFile character_kernels[];

static const uint64_t next_serial = UINT64_C(1) << 32;

Crowd *crowd_create(Device *device, Physics *physics, const keel_world_def *def) {
    Crowd *crowd = NEW(Crowd, 1);
    bool is_flat = def->dimensions == 2;
    vec3s up = {{-def->gravity.x, -def->gravity.y, is_flat ? 0 : -def->gravity.z}};
    float gravity = glms_vec3_norm(up);
    if (crowd) {
        *crowd = (Crowd){.device = device,
                         .physics = physics,
                         .dt = 1 / def->tick_rate,
                         .gravity = gravity,
                         .up = keel_vec3_load((gravity > 1e-6F ? glms_vec3_divs(up, gravity) : GLMS_YUP).raw),
                         .is_flat = is_flat,
                         .wardrobe.device = device};
    }
    return crowd;
}

void crowd_destroy(Crowd *crowd) {
    if (!crowd) {
        return;
    }
    device_finish(crowd->device);
    wardrobe_free(&crowd->wardrobe);
    acting_free(&crowd->acting);
    filters_free(&crowd->filters);
    briefs_free(&crowd->briefs);
    Buffer *buffers[] = {&crowd->command_buffer, &crowd->record_buffer, &crowd->placements,
                         &crowd->trial_command,  &crowd->trial,         &crowd->haunts};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    void *arrays[] = {crowd->members.items, crowd->owners.items,   crowd->impulses.items,
                      crowd->events.items,  crowd->commands.items, crowd->controls.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    free(crowd);
}

static bool start_kernels(Crowd *crowd) {
    ProgramDef def = {"character", character_kernels, "kernels/character/character.cl",
                      crowd->is_flat ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
    crowd->program = crowd->program ? crowd->program : program_load(crowd->device, &def);
    return crowd->program != NULL;
}

bool crowd_prepare(Crowd *crowd, const keel_character_def *def, uint32_t place, Member *member) {
    Costume *costume = wardrobe_find(&crowd->wardrobe, def->model);
    if (!costume || !start_kernels(crowd) || !ARRAY_RESERVE(crowd->members, place + 1) ||
        !ARRAY_RESERVE(crowd->commands, place + 1)) {
        return false;
    }
    const Member *earlier = &crowd->members.items[place];
    *member =
        (Member){.id = {earlier->id.id ? earlier->id.id + next_serial : place + 1},
                 .is_alive = true,
                 .costume = costume,
                 .controller = def->controller ? *def->controller : costume->controller,
                 .scale = {1, 1, 1},
                 .last = {.state.basis = {0, 0, 0, 1}, .teleports = earlier->last.teleports + (earlier->id.id != 0)}};
    member_settle(member, crowd->up, crowd->is_flat);
    member->puppet = member->last.state.stature = member->statures[0];
    member_place(member, (keel_vec3){def->position.x, def->position.y, crowd->is_flat ? 0 : def->position.z},
                 def->heading);
    return true;
}

bool crowd_fit_instances(Crowd *crowd) {
    uint32_t count = crowd->wardrobe.instances.count;
    if (!ARRAY_RESERVE(crowd->controls, count)) {
        return false;
    }
    while (crowd->controls.count < count) {
        crowd->controls.items[crowd->controls.count++] = pose_control_unset();
    }
    buffer_reserve(crowd->device, &crowd->placements, count * sizeof(Placement));
    return true;
}

static bool take_instance(Crowd *crowd, Member *member, uint32_t wanted) {
    if (!member->costume->model) {
        member_dress(member, NO_INDEX, 0);
        return true;
    }
    uint32_t instance = ARRAY_RESERVE(crowd->controls, crowd->controls.count + 1)
                            ? wardrobe_take_instance(&crowd->wardrobe, member->costume, wanted)
                            : NO_INDEX;
    if (instance == NO_INDEX) {
        return false;
    }
    member_dress(member, instance, animator_first_joint(crowd->wardrobe.animator, instance));
    return crowd_fit_instances(crowd);
}

bool crowd_enlist(Crowd *crowd, Member *member, uint32_t place, uint32_t puppet, uint32_t instance) {
    if (!ARRAY_RESERVE(crowd->owners, puppet + 1) || !take_instance(crowd, member, instance) ||
        !acting_dress(crowd, member, place)) {
        return false;
    }
    member->mover.body = puppet;
    crowd->owners.items[puppet] = place + 1;
    crowd->members.items[place] = *member;
    crowd->members.count = MAX(crowd->members.count, place + 1);
    crowd->filters.is_stale |= crowd->filters.given.count > 0;
    buffer_reserve(crowd->device, &crowd->command_buffer, crowd->members.count * sizeof(MoverCommand));
    buffer_reserve(crowd->device, &crowd->record_buffer, crowd->members.count * sizeof(MoverRecord));
    buffer_reserve(crowd->device, &crowd->haunts, crowd->members.count * sizeof(Haunt));
    return device_ok(crowd->device);
}

keel_character crowd_add(Crowd *crowd, const keel_character_def *def) {
    while (crowd->first_free < crowd->members.count && crowd->members.items[crowd->first_free].is_alive) {
        crowd->first_free++;
    }
    // The model comes first, so that a bad one leaves the physics untouched.
    Member member;
    if (!crowd_prepare(crowd, def, crowd->first_free, &member)) {
        return (keel_character){0};
    }
    keel_body_def puppet = member_puppet(&member);
    uint32_t body = (uint32_t)physics_add_puppet(crowd->physics, &puppet).id;
    if (body && !crowd_enlist(crowd, &member, crowd->first_free, body, NO_INDEX)) {
        physics_remove_body(crowd->physics, body);
        body = 0;
    }
    return body ? member.id : (keel_character){0};
}

bool crowd_remove(Crowd *crowd, Member *member) {
    if (!ragdoll_discard(crowd, member) || !physics_remove_body(crowd->physics, member->mover.body)) {
        return false;
    }
    if (member->fit.instance != NO_INDEX) {
        wardrobe_return_instance(&crowd->wardrobe, member->fit.instance);
        crowd->controls.items[member->fit.instance] = pose_control_unset();
    }
    crowd->owners.items[member->mover.body] = 0;
    crowd->first_free = MIN(crowd->first_free, (uint32_t)(member - crowd->members.items));
    crowd->filters.is_stale |= crowd->filters.given.count > 0;
    *member = (Member){.id = member->id, .last.teleports = member->last.teleports};
    return true;
}

Member *crowd_member(const Crowd *crowd, keel_character character) {
    uint32_t place = (uint32_t)character.id - 1;
    Member *member = place < crowd->members.count ? &crowd->members.items[place] : NULL;
    if (!member || !member->is_alive || member->id.id != character.id) {
        error_set(member ? "character %" PRIu64 " has been removed" : "character %" PRIu64 " is not in this world",
                  character.id);
        return NULL;
    }
    return member;
}

uint32_t crowd_end(const Crowd *crowd) {
    return crowd->members.count;
}

const Member *crowd_member_at(const Crowd *crowd, uint32_t place) {
    return &crowd->members.items[place];
}

Party crowd_party(const Crowd *crowd, keel_body body) {
    uint32_t index = (uint32_t)body.id, owner = index < crowd->owners.capacity ? crowd->owners.items[index] : 0;
    // The place of a body that has gone may be a puppet's by now.
    return owner && physics_body_id(crowd->physics, index).id == body.id
               ? (Party){.character = crowd->members.items[owner - 1].id}
               : (Party){.body = body};
}

bool crowd_refit_puppet(Crowd *crowd, Member *member) {
    keel_body_def def = member_puppet(member);
    member->puppet = member->last.state.stature;
    return physics_resize_puppet(crowd->physics, member->mover.body, def.shape, def.position, def.rotation);
}

bool crowd_refresh_layers(Crowd *crowd, const Member *member) {
    const keel_body_def *old = physics_body_def(crowd->physics, member->mover.body);
    keel_body_def def = member_puppet(member);
    return (def.layers == old->layers && def.collides_with == old->collides_with) ||
           physics_set_layers(crowd->physics, member->mover.body, def.layers, def.collides_with);
}

bool crowd_settle(Crowd *crowd, Member *member) {
    member_settle(member, crowd->up, crowd->is_flat);
    // Before its first move it takes its size at once, and gets out of whatever it is in.
    if (!member->last.has_moved) {
        member->last.state.stature = member->statures[0];
    }
    return crowd_refresh_layers(crowd, member);
}

bool crowd_teleport(Crowd *crowd, Member *member, keel_vec3 position, float heading) {
    position.z = crowd->is_flat ? 0 : position.z;
    member_place(member, position, heading);
    member->last.teleports++;
    return acting_restart(crowd, member) && crowd_refit_puppet(crowd, member) &&
           crowd_set_parent(crowd, member, member->parent);
}

const Animator *crowd_animator(const Crowd *crowd) {
    return crowd->wardrobe.animator;
}
