// Describes each attachment to the kernels, for one tick.
#include "animation/affine.h"
#include "asset/model/pose.h"
#include "physics/pose.h"
#include "world/attachment/attachments.h"
#include "world/interpolation.h"

_Static_assert(MAX_SOCKET_BOXES == MAX_STRIKE_BOXES, "a socket has room for a model's shape");

static SocketPose socket_pose_of(Pose pose) {
    SocketPose result;
    memcpy(result.position, pose.position, sizeof result.position);
    memcpy(result.rotation, pose.rotation, sizeof result.rotation);
    return result;
}

static vec3s prop_scale(const keel_world *world, const WorldAttachment *attachment, const WorldProp *prop) {
    uint32_t body = (uint32_t)attachment->state.body.id;
    return glms_vec3_mul(vec3_from_keel(prop->settings.scale),
                         body ? vec3_from_keel(physics_body_scale(world->physics, body))
                              : glms_vec3_broadcast(holder_growth(world, attachment->holder)));
}

// A box round each of a body's first shapes, in its own frame.
static uint32_t box_shapes(const keel_world *world, uint32_t body, Affine boxes[MAX_SOCKET_BOXES]) {
    const Shape *shapes = physics_view(world->physics).host_shapes;
    uint32_t count = 0;
    for (uint32_t i = physics_first_shape(world->physics, body); i && count < MAX_SOCKET_BOXES; i = shapes[i].next) {
        Pose own = pose_from_parts(vec3_load(shapes[i].position), 0, quat_load(shapes[i].rotation));
        boxes[count] = affine_from_pose(pose_combine(physics_body_centre(world->physics, body), own));
        vec3s half = glms_vec3_adds(vec3_load(shapes[i].half_size), shapes[i].radius);
        half.z = world->def.dimensions == 2 ? fminf(half.x, half.y) : half.z;
        for (int row = 0; row < 3; row++) {
            glm_vec3_mul(boxes[count].rows[row], half.raw, boxes[count].rows[row]);
        }
        count++;
    }
    return count;
}

// Each box maps the cube from -1 to 1 into the attachment's frame.
static uint32_t find_boxes(const keel_world *world, const WorldAttachment *attachment, Affine boxes[MAX_SOCKET_BOXES]) {
    const WorldProp *prop = attachment_prop(world, attachment);
    if (!prop) {
        return attachment_carries(world, attachment) ? box_shapes(world, (uint32_t)attachment->state.body.id, boxes)
                                                     : 0;
    }
    const StrikeShape *shape = variant_strike_shape(prop->variant);
    vec3s scale = prop_scale(world, attachment, prop);
    for (uint32_t i = 0; i < shape->count; i++) {
        for (int k = 0; k < 12; k++) {
            boxes[i].rows[k / 4][k % 4] = shape->boxes[i].rows[k / 4][k % 4] * scale.raw[k / 4];
        }
    }
    return shape->count;
}

static vec3s forward_of(const WorldAttachment *attachment, const Affine *boxes, uint32_t count) {
    vec3s low = glms_vec3_broadcast(count ? INFINITY : 0), high = glms_vec3_negate(low);
    for (const Affine *box = boxes; box < boxes + count; box++) {
        for (int axis = 0; axis < 3; axis++) {
            const float *row = box->rows[axis], extent = fabsf(row[0]) + fabsf(row[1]) + fabsf(row[2]);
            low.raw[axis] = fminf(low.raw[axis], row[3] - extent);
            high.raw[axis] = fmaxf(high.raw[axis], row[3] + extent);
        }
    }
    return forward_within(attachment->settings.forward, low, high);
}

vec3s attachment_forward(const keel_world *world, const WorldAttachment *attachment) {
    Affine boxes[MAX_SOCKET_BOXES];
    uint32_t count = find_boxes(world, attachment, boxes);
    return forward_of(attachment, boxes, count);
}

static SocketBox socket_box_of(const Affine *box) {
    Pose pose = rigid_pose_of(box);
    SocketBox result;
    memcpy(result.centre, pose.position, sizeof result.centre);
    memcpy(result.rotation, pose.rotation, sizeof result.rotation);
    for (int axis = 0; axis < 3; axis++) {
        result.half_size[axis] = glms_vec3_norm(affine_column(box, axis));
    }
    return result;
}

static GripPlace grip_place_of(const keel_world *world, const WorldAttachment *attachment) {
    const AttachmentSettings *settings = &attachment->settings;
    Pose pose = attachment_place(world, attachment);
    return (GripPlace){keel_vec3_load(pose_apply(pose, vec3_from_keel(settings->grip)).raw),
                       keel_vec3_load(placed_direction(&pose, attachment_forward(world, attachment)).raw)};
}

static keel_vec3 mixed(keel_vec3 a, keel_vec3 b, float share) {
    return keel_vec3_load(glms_vec3_lerp(vec3_from_keel(a), vec3_from_keel(b), share).raw);
}

// Where it will be after the coming tick. Only `conclude` advances the clock, since a tick may be refused.
static void ease(const keel_world *world, WorldAttachment *attachment, float dt) {
    const AttachmentSettings *settings = &attachment->settings;
    AttachmentState *state = &attachment->state;
    Pose goal = attachment_place(world, attachment);
    float left =
        state->elapsed + dt < settings->blend_time ? glm_smooth(1 - (state->elapsed + dt) / settings->blend_time) : 0;
    versors from = quat_load(state->from.rotation), to = quat_load(goal.rotation);
    state->offset =
        left > 0 ? pose_from_parts(glms_vec3_lerp(vec3_load(goal.position), vec3_load(state->from.position), left), 0,
                                   glms_quat_nlerp(to, from, left))
                 : goal;
    GripPlace grip = grip_place_of(world, attachment);
    float grip_left = state->eases_grip ? left : 0;
    state->grip = (GripPlace){mixed(grip.point, state->from_grip.point, grip_left),
                              mixed(grip.forward, state->from_grip.forward, grip_left)};
}

static Socket describe(const keel_world *world, const WorldAttachment *attachment, float growth) {
    const AttachmentState *state = &attachment->state;
    Socket row = {animator_first_bone(world->skeletons->animator, attachment->holder->instance) + attachment->node,
                  socket_pose_of(state->offset), socket_pose_of(state->poses[0]), .body = (uint32_t)state->body.id};
    glm_vec3_scale(row.offset.position, growth, row.offset.position);
    Affine boxes[MAX_SOCKET_BOXES];
    row.box_count = find_boxes(world, attachment, boxes);
    for (uint32_t i = 0; i < row.box_count; i++) {
        row.boxes[i] = socket_box_of(&boxes[i]);
    }
    vec3s forward = forward_of(attachment, boxes, row.box_count);
    vec3_store(row.forward, forward);
    if (row.body) {
        Pose centre =
            pose_combine(pose_inverse(body_handle(world, row.body)), physics_body_centre(world->physics, row.body));
        row.body_offset = socket_pose_of(centre);
        vec3_store(row.body_forward, local_direction(&centre, forward));
    }
    return row;
}

// The highest is aimed, and 0 never is.
static int aiming_rank(const WorldAttachment *attachment, const Socket *row, const CharacterAsset *asset) {
    const Rig *rig = &asset->rig;
    const AttachmentSettings *settings = &attachment->settings;
    bool is_stated = glms_vec3_norm2(vec3_from_keel(settings->forward)) > 0;
    bool has_key = glms_vec3_norm2(vec3_load(rig->pointer.direction)) > 0;
    bool is_chosen = has_key && attachment->arm == arm_of_node(asset->model, rig, rig->pointer.bone);
    if (attachment->arm == NO_INDEX || !(is_stated || (row->box_count && has_key == is_chosen))) {
        return 0;
    }
    Pose own = pose_from_keel(settings->offset, settings->rotation, 3);
    bool is_gun = attachment->palm && placed_direction(&own, vec3_load(row->forward)).z > 0.7F;
    return 1 + 8 * is_chosen + 4 * is_stated + 2 * is_gun + (attachment->arm + 1 == rig->arm_count);
}

static bool list_holder(keel_world *world, Holder *holder) {
    Sockets *sockets = &world->skeletons->sockets;
    SkeletonInstance *instance = holder_instance(world, holder);
    SocketRange range = {.first = sockets->rows.count};
    float growth = holder_growth(world, holder);
    int best = 0;
    FOR_ATTACHMENTS (attachment, world->attachments, holder) {
        attachment->state.pose_count *= instance->is_posed;
        ease(world, attachment, world->skeletons->dt);
        Socket row = describe(world, attachment, growth);
        if (!ARRAY_PUSH(sockets->rows, row) ||
            !ARRAY_PUSH(sockets->labels, (SocketLabel){attachment->name, attachment->node})) {
            return false;
        }
        int rank = aiming_rank(attachment, &row, instance->asset);
        range.aimed = rank > best ? sockets->rows.count : range.aimed;
        best = MAX(best, rank);
        range.busy_arms |= attachment->arm != NO_INDEX && row.box_count ? 1U << attachment->arm : 0;
        range.busy_arms |= attachment->settings.two_handed ? (1U << MAX_ARMS) - 1 : 0;
        range.count++;
    }
    instance->sockets = range;
    return grips_update(world, holder);
}

bool sockets_update(keel_world *world) {
    AttachmentSystem *system = world->attachments;
    Sockets *sockets = &world->skeletons->sockets;
    sockets->rows.count = sockets->labels.count = system->grippers.count = 0;
    for (uint32_t i = 0; i < system->holders.capacity; i++) {
        if (system->holders.items[i] && !list_holder(world, system->holders.items[i])) {
            return false;
        }
    }
    uint32_t count = sockets->rows.count;
    if (system->holders.capacity) {
        buffer_reserve(world->device, &sockets->buffer, count * sizeof(Socket));
        buffer_reserve(world->device, &system->frames, count * sizeof(SocketPose));
        buffer_write(world->device, &sockets->buffer, 0, sockets->rows.items, count * sizeof(Socket));
        animator_write_grips(world->skeletons->animator, system->grippers.items, system->grippers.count);
    }
    return true;
}
