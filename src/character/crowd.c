#include "character/crowd_state.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/platform.h"
#include "base/vector.h"

extern const EmbeddedFile character_kernels[];

Crowd *crowd_create(Device *device, Physics *physics, const keel_world_def *def) {
    Crowd *crowd = NEW(Crowd, 1);
    if (crowd) {
        *crowd = (Crowd){.device = device, .physics = physics, .dt = 1 / def->tick_rate, .gravity = -def->gravity.y};
    }
    return crowd;
}

static void costume_free(Costume *costume) {
    if (costume) {
        rig_free(&costume->rig);
        model_free(costume->model);
        free(costume->name);
        free(costume);
    }
}

void crowd_destroy(Crowd *crowd) {
    if (!crowd) {
        return;
    }
    device_finish(crowd->device);
    animator_free(crowd->animator);
    for (uint32_t i = 0; i < crowd->costumes.count; i++) {
        costume_free(crowd->costumes.items[i]);
    }
    buffer_free(&crowd->command_buffer);
    buffer_free(&crowd->record_buffer);
    buffer_free(&crowd->placements);
    free(crowd->costumes.items);
    free(crowd->members.items);
    free(crowd->owners.items);
    free(crowd->commands.items);
    free(crowd->controls.items);
    free(crowd);
}

static Model *load_named_model(const char *name) {
    if (strpbrk(name, "/.")) {
        return model_load(name);
    }
    char *asset = text_format("characters/%s.glb", name);
    char *path = asset ? platform_asset_path(asset) : NULL;
    Model *model = path && platform_is_file(path) ? model_load(path) : platform_is_file(name) ? model_load(name) : NULL;
    if (!model && strcmp(name, "hero") != 0 && !platform_is_file(name)) {
        error_set("\"%s\" is neither a shipped character nor a file: use \"hero\", or the path of a model", name);
    }
    free(asset);
    free(path);
    return model;
}

static bool start_kernels(Crowd *crowd) {
    bool is_flat = physics_view(crowd->physics).dimensions == 2;
    ProgramDef def = {"character", character_kernels, "kernels/character/character.cl",
                      is_flat ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
    crowd->program = program_load(crowd->device, &def);
    if (crowd->program && !crowd->animator) {
        crowd->animator = animator_create(crowd->device);
    }
    return crowd->program && crowd->animator;
}

static const Costume *costume_for(Crowd *crowd, const char *name) {
    for (uint32_t i = 0; i < crowd->costumes.count; i++) {
        if (strcmp(crowd->costumes.items[i]->name, name) == 0) {
            return crowd->costumes.items[i];
        }
    }
    Costume *costume = NEW(Costume, 1);
    if (costume) {
        costume->name = text_copy(name);
        costume->model = costume->name ? load_named_model(name) : NULL;
    }
    if (costume && costume->model && rig_guess(costume->model, &costume->rig) && start_kernels(crowd)) {
        costume->skeleton = animator_add_rig(crowd->animator, costume->model, &costume->rig);
        if (costume->skeleton != NO_INDEX && ARRAY_PUSH(crowd->costumes, costume)) {
            return costume;
        }
    }
    costume_free(costume);
    return NULL;
}

bool crowd_enlist(Crowd *crowd, const keel_character_def *def, uint32_t body) {
    uint32_t index = crowd->members.count, count = index + 1;
    const Costume *costume = costume_for(crowd, def->model);
    if (!costume || !ARRAY_RESERVE(crowd->members, count) || !ARRAY_RESERVE(crowd->commands, count) ||
        !ARRAY_RESERVE(crowd->controls, count) || !ARRAY_RESERVE(crowd->owners, body + 1) ||
        animator_add_instance(crowd->animator, costume->skeleton) == NO_INDEX) {
        return false;
    }
    crowd->members.items[index] = member_start(def, costume, animator_first_joint(crowd->animator, index), body);
    crowd->members.count = crowd->owners.items[body] = count;
    buffer_reserve(crowd->device, &crowd->command_buffer, count * sizeof(MoverCommand));
    buffer_reserve(crowd->device, &crowd->record_buffer, count * sizeof(MoverRecord));
    buffer_reserve(crowd->device, &crowd->placements, count * sizeof(Placement));
    return device_ok(crowd->device);
}

bool crowd_add(Crowd *crowd, const keel_character_def *def) {
    keel_body_def puppet = KEEL_BODY_DEFAULTS;
    puppet.type = KEEL_KINEMATIC;
    puppet.shape = keel_capsule(def->radius, def->height);
    puppet.position = (keel_vec3){def->position.x, def->position.y + def->height / 2, def->position.z};
    // It stands still in the solver, so friction would hold back what it pushes.
    puppet.friction = 0;
    // The model comes first, so that a bad one leaves the physics untouched.
    uint32_t body = costume_for(crowd, def->model) ? (uint32_t)physics_add_puppet(crowd->physics, &puppet).id : 0;
    if (body && !crowd_enlist(crowd, def, body)) {
        physics_remove_body(crowd->physics, body);
        return false;
    }
    return body != 0;
}

uint32_t crowd_count(const Crowd *crowd) {
    return crowd->members.count;
}

keel_character crowd_owner(const Crowd *crowd, keel_body body) {
    uint32_t index = (uint32_t)body.id;
    return (keel_character){index < crowd->owners.capacity ? crowd->owners.items[index] : 0};
}

bool crowd_set_input(Crowd *crowd, uint32_t index, const keel_input *input) {
    return member_set_input(&crowd->members.items[index], input);
}

keel_character_state crowd_state(const Crowd *crowd, uint32_t index) {
    return member_state(&crowd->members.items[index]);
}

uint64_t crowd_hash(const Crowd *crowd, uint64_t hash) {
    for (const Member *member = crowd->members.items; member < crowd->members.items + crowd->members.count; member++) {
        hash = HASH_VALUE(HASH_VALUE(HASH_VALUE(hash, member->controls), member->mind), member->record);
    }
    return hash;
}

static bool apply_pushes(Physics *physics, Push *pushes, uint32_t count) {
    for (Push *push = pushes; push < pushes + count; push++) {
        keel_vec3 point = keel_vec3_load(push->point);
        if (physics_body_id(physics, push->body).id &&
            !physics_push(physics, push->body, PUSH_IMPULSE, keel_vec3_load(push->impulse), &point, (keel_vec3){0})) {
            return false;
        }
        push->body = 0;
    }
    return true;
}

bool crowd_decide(Crowd *crowd) {
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        Member *member = &crowd->members.items[i];
        if (!apply_pushes(crowd->physics, member->record.pushes, MAX_PUSHES) ||
            !apply_pushes(crowd->physics, member->record.strikes, MAX_STRIKES)) {
            return false;
        }
        member_decide(member, crowd->dt, crowd->gravity, &crowd->commands.items[i], &crowd->controls.items[i]);
    }
    return true;
}

void crowd_enqueue(Crowd *crowd, const StageTimer *timer) {
    uint32_t count = crowd->members.count;
    if (count == 0) {
        return;
    }
    PhysicsView world = physics_view(crowd->physics);
    const Buffer *commands = &crowd->command_buffer, *records = &crowd->record_buffer;
    buffer_write(crowd->device, commands, 0, crowd->commands.items, count * sizeof(MoverCommand));
    LAUNCH(crowd->program, "move_characters", count, world.tick, count, SCENERY_BUFFERS(world), commands, records,
           &crowd->placements);
    LAUNCH(crowd->program, "move_puppets", count, world.tick, count, commands, records, world.masses, world.shapes,
           world.geometry, world.leaf_of, world.poses, world.motions, world.graph, world.proxies, world.moved,
           world.nodes);
    physics_refit(crowd->physics);
    stage_mark(timer, "mover");
    animator_write_controls(crowd->animator, crowd->controls.items);
    animator_enqueue(crowd->animator, world.tick, &crowd->placements, crowd->dt);
    stage_mark(timer, "animation");
    LAUNCH(crowd->program, "swing_fists", count, world.tick, count, SCENERY_BUFFERS(world),
           animator_joints(crowd->animator), commands, records);
    stage_mark(timer, "hulls");
}

void crowd_send(Crowd *crowd, Report *report) {
    crowd->record_offset = report_add(report, &crowd->record_buffer, crowd->members.count * sizeof(MoverRecord));
}

void crowd_conclude(Crowd *crowd, const Report *report) {
    const MoverRecord *records = report_at(report, crowd->record_offset);
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        member_conclude(&crowd->members.items[i], &records[i]);
    }
}

CharacterLook crowd_look(const Crowd *crowd, uint32_t index) {
    const Member *member = &crowd->members.items[index];
    return (CharacterLook){member->costume->model, member->costume->rig.hidden,
                           animator_first_joint(crowd->animator, index), member->mover.height};
}

const Animator *crowd_animator(const Crowd *crowd) {
    return crowd->animator;
}
