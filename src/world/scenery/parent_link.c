// Resolves the bodies, bones and attachments that props, lights and the camera ride on.
#include "asset/model/pose.h"
#include "physics/pose.h"
#include "world/interpolation.h"
#include "world/scenery/scenery.h"

bool parent_link_make(const keel_world *world, keel_parent parent, ParentLink *link) {
    *link = (ParentLink){0};
    uint32_t place;
    const SkeletonInstance *instance = parent.figure.id ? world_figure_instance(world, parent.figure, &place) : NULL;
    int32_t node = 0;
    if ((parent.body.id && !physics_body_index(world->physics, parent.body)) || (parent.figure.id && !instance)) {
        return FAIL_IN("parent");
    }
    if (instance && parent.bone &&
        !((world_find_mount(world, parent.figure, parent.bone, &(Mount){0}) ||
           rig_find_bone(instance->asset->model, &instance->asset->rig, parent.bone, &node)) &&
          (parent.bone = text_copy(parent.bone)))) {
        return FAIL_IN("bone");
    }
    link->parent = parent;
    return true;
}

void parent_link_free(ParentLink *link) {
    free((char *)link->parent.bone);
    *link = (ParentLink){0};
}

bool parent_link_has_lost_figure(const keel_world *world, const ParentLink *link) {
    uint32_t place;
    return link->parent.figure.id && !world_figure_instance(world, link->parent.figure, &place);
}

keel_parent parent_imported(const keel_world *world, keel_parent parent) {
    return (keel_parent){IMPORTED(world, parent.body), IMPORTED(world, parent.figure), parent.bone};
}

keel_parent parent_exported(const keel_world *world, keel_parent parent) {
    return (keel_parent){EXPORTED(world, parent.body), EXPORTED(world, parent.figure), parent.bone};
}

// A snapshot has the pose of a body's centre of mass.
static Affine body_frame(const Physics *physics, uint32_t body) {
    Affine frame = affine_from_pose(pose_inverse(physics_body_centre(physics, body)));
    vec3s scale = vec3_from_keel(physics_body_scale(physics, body));
    for (int row = 0; row < 3; row++) {
        glm_vec3_mul(frame.rows[row], scale.raw, frame.rows[row]);
    }
    return frame;
}

bool parent_link_describe(const keel_world *world, ParentLink *link, SnapshotParent *parent, Affine *frame) {
    uint32_t body = (uint32_t)link->parent.body.id, place;
    *parent = (SnapshotParent){.body = body};
    *frame = body ? body_frame(world->physics, body) : AFFINE_IDENTITY;
    if (!link->parent.figure.id) {
        return true;
    }
    const SkeletonInstance *instance = world_figure_instance(world, link->parent.figure, &place);
    if (!instance || !instance->is_posed) {
        return false;
    }
    Mount mount;
    if (world_find_mount(world, link->parent.figure, link->parent.bone, &mount)) {
        *parent = (SnapshotParent){0, place + 1, mount.node, true};
        *frame = affine_from_pose(mount.offset);
        for (int row = 0; row < 3; row++) {
            glm_vec3_scale(frame->rows[row], mount.growth, frame->rows[row]);
        }
        return true;
    }
    // Reloading a character's file can move its bones, or drop one.
    if (link->asset_serial != instance->asset->serial) {
        link->asset_serial = instance->asset->serial;
        link->node = 0;
        const char *bone = link->parent.bone;
        if (bone && !rig_find_bone(instance->asset->model, &instance->asset->rig, bone, &link->node)) {
            log_warning("what rides on a bone is left out: %s", keel_last_error());
            link->node = -1;
        }
    }
    *parent = (SnapshotParent){0, place + 1, (uint32_t)link->node, false};
    return link->node >= 0;
}
