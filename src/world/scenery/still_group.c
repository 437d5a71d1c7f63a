// Builds the contents of one group of still things.
#include "asset/model/pose.h"
#include "world/capture_physics.h"
#include "world/interpolation.h"
#include "world/scenery/scenery.h"

void still_group_release(const StillGroup *shown) {
    SharedGroup *group = (SharedGroup *)shown;
    if (!group || --group->users) {
        return;
    }
    const Snapshot *contents = &shown->contents;
    for (uint32_t i = 0; i < contents->prop_count; i++) {
        variant_release(contents->props[i].variant);
    }
    surface_list_release(&group->surfaces);
    free((SnapshotProp *)contents->props);
    free((SnapshotShape *)contents->shapes);
    free((Pose *)contents->poses);
    free((uint32_t *)group->bodies);
    free(group);
}

static int compare_members(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool add_bodies(keel_world *world, SharedGroup *group, const uint32_t *members, uint32_t count) {
    Snapshot *contents = &group->shown.contents;
    ShapeList shapes = {0};
    Pose *poses = NEW(Pose, count);
    uint32_t *bodies = NEW(uint32_t, 2 * (size_t)count);
    bool ok = poses && bodies && ARRAY_RESERVE(shapes, count);
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t body = members[i] / 2, first = shapes.count;
        bodies[i] = body;
        bodies[count + i] = capture_body_serial(world->physics, body);
        poses[i] = physics_static_pose(world->physics, body);
        ok = slot_set_has(&world->scenery->still.waters, body) ||
             capture_body_shapes(world, body, &shapes, &group->surfaces);
        for (uint32_t shape = first; shape < shapes.count; shape++) {
            shapes.items[shape].body = i;
        }
    }
    group->bodies = bodies;
    group->serials = bodies ? bodies + count : NULL;
    contents->shapes = shapes.items, contents->shape_count = shapes.count;
    contents->poses = poses, contents->pose_count = count;
    return ok;
}

static bool add_props(keel_world *world, Snapshot *contents, const uint32_t *members, uint32_t count) {
    SnapshotProp *props = NEW(SnapshotProp, count);
    contents->props = props;
    for (uint32_t i = 0; props && i < count; i++) {
        WorldProp *prop = slots_at(&world->scenery->props, members[i] / 2);
        SnapshotProp *described = &props[contents->prop_count];
        if (!prop_describe(world, prop, described)) {
            continue;
        }
        if (described->parent.body) {
            Affine frame = affine_from_pose(physics_static_pose(world->physics, described->parent.body));
            described->transform = affine_multiply(&frame, &described->transform);
            described->parent.body = 0;
        }
        variant_retain(prop->variant);
        contents->prop_count++;
    }
    return props != NULL;
}

static void measure(StillGroup *group) {
    const Snapshot *contents = &group->contents;
    Bounds bounds = {glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
    for (uint32_t i = 0; i < contents->shape_count; i++) {
        bounds = bounds_join(bounds, snapshot_shape_bounds(contents, i));
    }
    for (uint32_t i = 0; i < contents->prop_count; i++) {
        bounds = bounds_join(bounds, prop_bounds(&contents->props[i], &contents->props[i].transform));
    }
    vec3_store(group->low, bounds.low);
    vec3_store(group->high, bounds.high);
}

SharedGroup *still_group_create(keel_world *world, const GroupMembers *list) {
    SharedGroup *group = NEW(SharedGroup, 1);
    if (!group) {
        return NULL;
    }
    group->users = 1;
    group->shown = (StillGroup){serial_next(), .contents = {.player = -1, .dimensions = world->def.dimensions}};
    uint32_t by_kind[2][STILL_GROUP_SIZE], counts[2] = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t kind = list->members[i] % 2;
        by_kind[kind][counts[kind]++] = list->members[i];
    }
    qsort(by_kind[0], counts[0], sizeof(uint32_t), compare_members);
    qsort(by_kind[1], counts[1], sizeof(uint32_t), compare_members);
    if (!add_bodies(world, group, by_kind[0], counts[0]) ||
        !add_props(world, &group->shown.contents, by_kind[1], counts[1])) {
        still_group_release(&group->shown);
        return NULL;
    }
    measure(&group->shown);
    return group;
}
