// The public calls on attachments.
#include "def/definitions.h"
#include "world/attachment/attachments.h"
#include "world/interpolation.h"

static WorldAttachment *find(const keel_world *world, keel_attachment attachment) {
    return slots_find(&world->attachments->list, IMPORTED(world, attachment).id);
}

static keel_attachment id_of(const keel_world *world, const WorldAttachment *attachment) {
    return (keel_attachment){attachment ? id_export(&world->ids, attachment->slot.id) : 0};
}

keel_attachment keel_attachment_add(keel_world *world, keel_figure figure, const keel_attachment_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_attachment){0});
    keel_attachment_def def = KEEL_ATTACHMENT_DEFAULTS;
    if (!definition_read(&def, given, "keel_attachment_def")) {
        return (keel_attachment){0};
    }
    figure = IMPORTED(world, figure);
    def.body = IMPORTED(world, def.body);
    bool was_plain = world_ids_set_plain(&world->ids, true);
    const WorldAttachment *attachment = attachment_add(world, figure, &def, NULL);
    world_ids_set_plain(&world->ids, was_plain);
    if (!attachment) {
        error_prefix("attachment %s", def.name ? def.name : "definition");
    }
    return id_of(world, attachment);
}

bool keel_attachment_remove(keel_world *world, keel_attachment attachment) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    WorldAttachment *found = find(world, attachment);
    return found && attachment_remove(world, found);
}

keel_body keel_attachment_drop(keel_world *world, keel_attachment attachment, const keel_body_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_body){0});
    WorldAttachment *found = find(world, attachment);
    keel_body_def def = KEEL_BODY_DEFAULTS;
    if (!found || (given && !(definition_read(&def, given, "keel_body_def") && vector_check("velocity", def.velocity) &&
                              vector_check("angular_velocity", def.angular_velocity)))) {
        return (keel_body){0};
    }
    keel_body body = attachment_drop(world, found, given ? &def : NULL);
    return EXPORTED(world, body);
}

keel_attachment keel_attachment_find(const keel_world *world, keel_figure figure, const char *name) {
    REFUSE_NULL(world, (keel_attachment){0});
    REFUSE_NULL(name, (keel_attachment){0});
    return id_of(world, attachment_find(world, IMPORTED(world, figure), name));
}

bool keel_attachment_exists(const keel_world *world, keel_attachment attachment) {
    REFUSE_NULL(world, false);
    return find(world, attachment) != NULL;
}

uint32_t keel_attachment_list(const keel_world *world, keel_figure figure, keel_attachment *ids, uint32_t capacity) {
    REFUSE_NULL(world, 0);
    const Holder *holder = holder_find(world, IMPORTED(world, figure));
    uint32_t count = 0;
    if (!holder) {
        return 0;
    }
    FOR_ATTACHMENTS (each, world->attachments, holder) {
        if (count++ < capacity && ids) {
            ids[count - 1] = id_of(world, each);
        }
    }
    return count;
}

keel_prop keel_attachment_prop(const keel_world *world, keel_attachment attachment) {
    REFUSE_NULL(world, (keel_prop){0});
    const WorldAttachment *found = find(world, attachment);
    const WorldProp *prop = found ? attachment_prop(world, found) : NULL;
    if (found && !prop) {
        error_set("the attachment has no model");
    }
    return (keel_prop){prop ? id_export(&world->ids, prop->slot.id) : 0};
}

bool keel_attachment_get_def(const keel_world *world, keel_attachment attachment, keel_attachment_def *def) {
    REFUSE_NULL(world, false);
    const WorldAttachment *found = find(world, attachment);
    if (!found) {
        return false;
    }
    keel_attachment_def result = attachment_def_of(world, found);
    result.body = EXPORTED(world, result.body);
    return definition_write(def, &result, "keel_attachment_def");
}

bool keel_attachment_change(keel_world *world, keel_attachment attachment, const keel_attachment_def *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldAttachment *found = find(world, attachment);
    keel_attachment_def def = KEEL_ATTACHMENT_DEFAULTS;
    return found && definition_read(&def, given, "keel_attachment_def") &&
           (attachment_change(world, found, &def) || FAIL_IN("attachment %s", found->name));
}

bool keel_attachment_get(const keel_world *world, keel_attachment attachment, keel_attachment_state *state) {
    REFUSE_NULL(world, false);
    const WorldAttachment *found = find(world, attachment);
    if (!found || !(found->state.pose_count || FAIL("the attachment has no pose until the next step"))) {
        return false;
    }
    const Pose *pose = &found->state.poses[0];
    keel_attachment_state result = {sizeof result,
                                    keel_vec3_load(pose->position),
                                    {pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]},
                                    .forward =
                                        keel_vec3_load(placed_direction(pose, attachment_forward(world, found)).raw),
                                    .grip = grip_weight(found)};
    attachment_velocities(world, found, glms_vec3_zero(), &result.velocity, &result.angular_velocity);
    return definition_write(state, &result, "keel_attachment_state");
}
