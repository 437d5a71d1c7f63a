// Collects changes on the host, at most one edit for each body and proxy, and applies them in one batch.
#include "physics/physics_internal.h"

enum { MANY_EDITS = 1000 };
// Loading a scene makes an edit for every body. They are sent this many at a time, to bound the device's copy.
enum { EDITS_PER_LAUNCH = 1 << 16 };

bool edits_reserve(Physics *physics, uint32_t proxy_count) {
    return shared_defs_reserve(physics, 0) &&
           ARRAY_RESERVE(physics->body_edits, (size_t)physics->body_edits.count + 1) &&
           ARRAY_RESERVE(physics->proxy_edits, (size_t)physics->proxy_edits.count + proxy_count) &&
           ARRAY_RESERVE(physics->unsearched, (size_t)physics->unsearched.count + proxy_count);
}

BodyEdit *edit_body(Physics *physics, uint32_t body) {
    BodyRecord *record = &physics->bodies.items[body];
    if (!record->edit) {
        physics->body_edits.items[physics->body_edits.count++] =
            (BodyEdit){.body = body, .flags = is_kinematic_proxy(physics, body) ? EDIT_KINEMATIC_PROXY : 0};
        record->edit = physics->body_edits.count;
    }
    return &physics->body_edits.items[record->edit - 1];
}

ProxyEdit *edit_proxy(Physics *physics, uint32_t proxy) {
    ProxyRecord *record = &physics->proxies.items[proxy];
    if (!record->edit) {
        const Shape *shape = table_row(&physics->shapes, record->shape);
        physics->proxy_edits.items[physics->proxy_edits.count++] =
            (ProxyEdit){.proxy = proxy, .shape = record->shape, .piece = proxy - shape->first_proxy};
        record->edit = physics->proxy_edits.count;
        // A joint's pair names a proxy too, and has no link.
        physics->edits_need_all_pairs |=
            !(shape->flags & SHAPE_SENSOR) || physics->bodies.items[shape->body].joint_count;
        physics->trees[record->tree].is_edited = true;
        physics->trees[record->tree].disorder++;
        physics->next.query_all |= shape->kind == SHAPE_MESH;
    }
    physics->static_stamp += record->tree == TREE_STATIC;
    if (record->tree == TREE_STATIC && !record->is_unsearched) {
        record->is_unsearched = true;
        physics->unsearched.items[physics->unsearched.count++] = proxy;
    }
    return &physics->proxy_edits.items[record->edit - 1];
}

bool edit_has_impulse(const BodyEdit *edit) {
    const Wrench *impulse = &edit->impulse;
    return !glms_vec3_eq(vec3_load(impulse->at_centre), 0) || !glms_vec3_eq(vec3_load(impulse->at_point), 0) ||
           !glms_vec3_eq(vec3_load(impulse->moment), 0);
}

static void note_mass(SubstepLevels *levels, const Mass *mass) {
    if (mass->inverse_mass > 0) {
        levels->min_inverse_mass =
            levels->min_inverse_mass > 0 ? MIN(levels->min_inverse_mass, mass->inverse_mass) : mass->inverse_mass;
        levels->max_inverse_mass = MAX(levels->max_inverse_mass, mass->inverse_mass);
    }
}

static bool wakes_nothing(const Physics *physics, uint32_t body) {
    const keel_body_def *def = physics_body_def(physics, body);
    return def->type == KEEL_STATIC && def->sensor && def->water_density == 0 &&
           !physics->bodies.items[body].joint_count;
}

static bool is_known_awake(const Physics *physics, uint32_t body) {
    return body < physics->awake_in.capacity && physics->awake_in.items[body] == physics->era + 1;
}

// Whether edit_bodies is sure to leave the body awake.
static bool leaves_awake(const Physics *physics, const BodyEdit *edit) {
    if (edit->flags & ~(uint32_t)(EDIT_POSE | EDIT_VELOCITY | EDIT_TARGET)) {
        return false;
    }
    float speed = fabsf(edit->velocity[0]) + fabsf(edit->velocity[1]) + fabsf(edit->angular_velocity[2]);
    if (physics->dimensions == 3) {
        speed += fabsf(edit->velocity[2]) + fabsf(edit->angular_velocity[0]) + fabsf(edit->angular_velocity[1]);
    }
    return ((const Mass *)table_row(&physics->masses, edit->body))->inverse_mass > 0 || edit->flags & EDIT_TARGET ||
           (edit->flags & EDIT_VELOCITY && !edit->locks && speed > 1e-6F);
}

// Returns whether the list of awake bodies must be made again, which is a pass over all that can move and their pairs.
static bool note_activity(Physics *physics, const BodyEdit *edit) {
    bool was_awake = is_known_awake(physics, edit->body), is_awake = leaves_awake(physics, edit);
    if (edit->body < physics->awake_in.capacity) {
        physics->awake_in.items[edit->body] = is_awake ? physics->era + 1 : 0;
    }
    return !(was_awake && is_awake) && !wakes_nothing(physics, edit->body);
}

static void apply_body_edits(Physics *physics) {
    uint32_t count = physics->body_edits.count;
    bool must_list = physics->next.body_count != physics->moving.count;
    BodyBuffers *body = &physics->body;
    for (BodyEdit *edit = physics->body_edits.items; edit < physics->body_edits.items + count; edit++) {
        const keel_body_def *def = physics_body_def(physics, edit->body);
        edit->locks = edit->flags & EDIT_REMOVE ? 0 : locks_of(physics, def);
        physics->next.has_locks |= edit->locks != 0;
        note_mass(&physics->next.levels, table_row(&physics->masses, edit->body));
        physics->bodies.items[edit->body].edit = 0;
        must_list |= note_activity(physics, edit);
        if (def->type != KEEL_STATIC) {
            mirror_forget(physics, edit->body);
        }
    }
    if (count > EDITS_PER_LAUNCH) {
        // The next bodies' rows follow this one's. Touching their pages now saves a later tick some milliseconds.
        physics->body_edits.items[count - 1].flags &= ~(uint32_t)EDIT_ONLY_POSE;
    }
    for (uint32_t first = 0; first < count; first += EDITS_PER_LAUNCH) {
        uint32_t part = MIN(count - first, EDITS_PER_LAUNCH);
        buffer_upload(physics->device, &physics->other.body_edits, 0, physics->body_edits.items + first,
                      part * sizeof(BodyEdit));
        LAUNCH(physics->program, "edit_bodies", part, NAMED(count, part), &physics->other.body_edits,
               &physics->masses.buffer, &body->poses, &body->motions, &body->loads, &body->graph, &body->strains,
               &body->rests);
    }
    physics->body_edits.count = 0;
    if (physics->tick_count == 0 && count > MANY_EDITS) {
        // As much room as loading took is not needed again.
        free(physics->body_edits.items);
        memset(&physics->body_edits, 0, sizeof physics->body_edits);
        buffer_free(&physics->other.body_edits);
    }
    if (must_list) {
        physics->next.body_count = physics->next.bodies_to_list = physics->moving.count;
    }
}

void fit_proxies(Physics *physics, const ProxyEdit *edits, uint32_t count) {
    ProxyBuffers *proxy = &physics->proxy;
    for (uint32_t first = 0; first < count; first += EDITS_PER_LAUNCH) {
        uint32_t part = MIN(count - first, EDITS_PER_LAUNCH);
        buffer_upload(physics->device, &physics->other.proxy_edits, 0, edits + first, part * sizeof *edits);
        LAUNCH(physics->program, "edit_proxies", part, NAMED(count, part), physics->next.duration,
               &physics->other.proxy_edits, &physics->shapes.buffer, physics->geometry, &physics->body.poses,
               &physics->body.motions, &proxy->proxies, &proxy->searched, &proxy->moved, &proxy->leaf_of,
               &physics->other.nodes);
    }
}

void relink_sensors(Physics *physics) {
    uint32_t pair_end = physics->next.pair_end;
    for (int pass = 0; pass < 2 && physics->next.reports & SHAPE_SENSOR && pair_end > 1; pass++) {
        LAUNCH(physics->program, "relink_sensors", pair_end, pair_end, NAMED(clears, pass == 0), &physics->pair.pairs,
               &physics->proxy.sensor_links);
    }
}

// Whether the edited proxies' bodies were all awake in the last tick, and so touch no sleeper. Water and meshes can
// reach sleepers that are not in their islands.
static bool edits_only_awake_proxies(const Physics *physics) {
    bool only_awake = !physics->next.bodies_to_list && !physics->water_program && !physics->next.query_all;
    for (uint32_t i = 0; only_awake && i < physics->proxy_edits.count; i++) {
        const ProxyEdit *edit = &physics->proxy_edits.items[i];
        only_awake = edit->shape && !edit->renew && is_known_awake(physics, shape_at(physics, edit->shape)->body);
    }
    return only_awake;
}

static void invalidate_pairs(Physics *physics) {
    ProxyBuffers *proxy = &physics->proxy;
    PairBuffers *pair = &physics->pair;
    uint32_t count = physics->proxy_edits.count, pair_end = physics->next.pair_end, stamp = 0;
    if (edits_only_awake_proxies(physics)) {
        LAUNCH(physics->program, "invalidate_awake_pairs",
               divide_up(pair_end, PAIR_RUN(physics->lanes) * physics->lanes), pair_end, &proxy->moved, &pair->pairs,
               &physics->body.graph, &pair->dormant);
        return;
    }
    physics->sleepers_moved |= physics->trees[TREE_MOVING].is_edited;
    for (uint32_t i = 0; i < count && !physics->next.bodies_to_list; i++) {
        if (is_known_awake(physics, shape_at(physics, physics->proxy_edits.items[i].shape)->body)) {
            physics->next.bodies_to_list = physics->next.body_count; // it may wake others
        }
    }
    if (physics->next.reports & SHAPE_SENSOR && count <= EDITS_PER_LAUNCH && !physics->edits_need_all_pairs) {
        stamp = ++physics->sensor_stamp | 1U << 31;
        LAUNCH(physics->program, "invalidate_sensor_pairs", count, count, stamp, &physics->other.proxy_edits,
               &proxy->moved, &pair->pairs, &physics->body.graph, &pair->dormant, &proxy->sensor_links);
    }
    LAUNCH(physics->program, "invalidate_pairs", stamp ? bounded_guess(1, pair_end) : pair_end, pair_end, stamp,
           &proxy->moved, &pair->pairs, &physics->body.graph, &pair->dormant, &proxy->sensor_links);
}

static void apply_proxy_edits(Physics *physics) {
    uint32_t count = physics->proxy_edits.count;
    Tick *next = &physics->next;
    fit_proxies(physics, physics->proxy_edits.items, count);
    invalidate_pairs(physics);
    physics->edits_need_all_pairs = false;
    physics->only_statics_moved =
        (physics->only_statics_moved || !next->any_moved) && !physics->trees[TREE_MOVING].is_edited;
    for (uint32_t i = 0; i < count; i++) {
        physics->proxies.items[physics->proxy_edits.items[i].proxy].edit = 0;
    }
    bvh_refit_edited(physics, count);
    physics->proxy_edits.count = 0;
    if (physics->tick_count == 0 && count > MANY_EDITS) {
        free(physics->proxy_edits.items);
        memset(&physics->proxy_edits, 0, sizeof physics->proxy_edits);
        buffer_free(&physics->other.proxy_edits);
    }
    physics->listed_tree = NULL;
    next->any_moved = true;
    // The edited proxies' pairs are now stale, so the narrow phase looks at them anyway. A mesh group names only a few
    // of its triangles.
    next->review_pairs |= next->query_all;
}

bool physics_apply_edits(Physics *physics) {
    if (physics->tick_count && physics->body_edits.count &&
        !ARRAY_RESERVE(physics->awake_in, physics_body_end(physics))) {
        return false;
    }
    storage_fit_bodies(physics);
    table_send(&physics->masses, physics->device);
    table_send(&physics->waters, physics->device);
    if (physics->body_edits.count) {
        apply_body_edits(physics);
    }
    if (!internal_faces_update(physics)) {
        return false;
    }
    table_send(&physics->shapes, physics->device);
    if (physics->proxy_edits.count) {
        apply_proxy_edits(physics);
    }
    physics->next.review_pairs |= physics->joints.any_new || physics->joints.filtered_is_stale;
    return joints_apply_edits(physics) && (physics->awaits_cache || bvh_update(physics)) && device_ok(physics->device);
}
