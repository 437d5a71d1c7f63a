// Rigid bodies on a device. A tick is physics_apply_edits, physics_enqueue, a read of the Tick, and physics_conclude.
#pragma once

#include "compute/program.h"
#include "compute/readback.h"
#include "compute/stage_timer.h"
#include "keel/event.h"
#include "kernels/physics/tick.h"
#include "kernels/physics/types.h"
#include "physics/shape/shape_store.h"

typedef struct Physics Physics;

Physics *physics_create(Device *device, const keel_world_def *def);
void physics_destroy(Physics *physics);
ShapeStore *physics_shape_store(const Physics *physics);

// ---- Bodies. An index is the low half of a public id. Changes wait on the host until the edits are applied. ----

// The definition has been checked.
keel_body physics_add_body(Physics *physics, const keel_body_def *def);
bool physics_add_bodies(Physics *physics, const keel_body_def *def, uint32_t count, const keel_vec3 *positions,
                        const keel_quat *rotations, keel_body *ids);
// A kinematic body whose pose a kernel sets after each tick. It never sleeps, and has no shape to draw. By its index,
// it can be placed, given layers and removed like any other.
keel_body physics_add_kinematic_proxy(Physics *physics, const keel_body_def *def);
// Gives it another box, sphere or capsule, which has been checked, centred on the position. It reads nothing.
bool physics_resize_kinematic_proxy(Physics *physics, uint32_t index, keel_shape shape, keel_vec3 position,
                                    keel_quat rotation);
// 0, with the last error set, for an id that is not a live body's, or is a puppet's.
uint32_t physics_body_index(const Physics *physics, keel_body body);
// An id of 0 if no body has that index now.
keel_body physics_body_id(const Physics *physics, uint32_t index);
// No index is this high.
uint32_t physics_body_end(const Physics *physics);
keel_body_type physics_body_type(const Physics *physics, uint32_t index);

// The definition that would make the body as it is now. It reads, as physics_get_body does.
bool physics_describe_body(Physics *physics, uint32_t index, keel_body_def *def);
// Makes it afresh, under the same id, from a definition of the same type that has been checked.
bool physics_rebuild_body(Physics *physics, uint32_t index, const keel_body_def *def);
bool physics_remove_body(Physics *physics, uint32_t index);
bool physics_set_velocity(Physics *physics, uint32_t index, keel_vec3 velocity, keel_vec3 angular_velocity);
bool physics_set_pose(Physics *physics, uint32_t index, keel_vec3 position, keel_quat rotation);
bool physics_set_layers(Physics *physics, uint32_t index, uint32_t layers, uint32_t collides_with);
bool physics_set_scale(Physics *physics, uint32_t index, keel_vec3 scale);
keel_vec3 physics_body_scale(const Physics *physics, uint32_t index);
// The device holds the pose of a body's centre of mass and principal axes. This is that pose in the body's own frame,
// the one that it is placed by and scaled in. It is the identity for a box or a round shape, and changes with the
// scale.
Pose physics_body_centre(const Physics *physics, uint32_t index);
// The body's own frame in the world, from its pose on the device.
Pose physics_body_frame(const Physics *physics, uint32_t index, Pose centre);

typedef enum PushKind { PUSH_IMPULSE, PUSH_FORCE } PushKind;
// At the centre of mass if the point is NULL. It does nothing to a body that is not dynamic.
bool physics_push(Physics *physics, uint32_t index, PushKind kind, keel_vec3 linear, const keel_vec3 *point,
                  keel_vec3 angular);

// From a body's rows on the device to what its owner sees.
keel_body_state physics_body_state(const Physics *physics, uint32_t index, const Pose *centre, const Motion *motion,
                                   uint32_t activity);
// These two read all bodies from the device, unless nothing has changed since they last did.
bool physics_get_body(Physics *physics, uint32_t index, keel_body_state *state);
bool physics_hash(Physics *physics, uint64_t *hash);

// ---- Joints, which have indices and ids as bodies do ----

// The definition has been checked, but for its bodies.
keel_joint physics_add_joint(Physics *physics, const keel_joint_def *def);
uint32_t physics_joint_index(const Physics *physics, keel_joint joint);
keel_joint physics_joint_id(const Physics *physics, uint32_t index);
bool physics_remove_joint(Physics *physics, uint32_t index);
// Keeps two bodies from colliding, once their pairs are reviewed. It is not saved.
bool physics_mute(Physics *physics, uint32_t a, uint32_t b);
void physics_unmute_all(Physics *physics);
// Wakes a dynamic body, and has its pairs look again at whether they may collide.
bool physics_review_pairs(Physics *physics, uint32_t index);
bool physics_set_motor(Physics *physics, uint32_t index, float speed, float force);

// ---- The tick ----

bool physics_apply_edits(Physics *physics);
// The timer may be NULL.
bool physics_enqueue(Physics *physics, const StageTimer *timer);
// Queues the search for events, which comes after puppets have moved, and adds the results to the report.
void physics_send(Physics *physics, Readback *readback);
// If the tick halted, this makes the room that it needs, or fails; it must then be queued again.
bool physics_conclude(Physics *physics, Readback *readback, bool *halted);

// The last tick's. A character's capsule is a body like any other here.
const keel_event *physics_events(const Physics *physics, uint32_t *count);

// ---- For kernels and snapshots that read the world ----

typedef struct PhysicsView {
    const Buffer *tick, *nodes, *proxies, *shapes, *geometry, *pairs, *manifolds, *joints, *poses, *motions, *masses,
        *graph, *moved, *leaf_of;
    uint32_t dimensions;
    const Shape *host_shapes;
    uint32_t shape_end, pair_end, joint_end;
    uint64_t shape_revision; // rises whenever a shape comes or goes
} PhysicsView;

PhysicsView physics_view(const Physics *physics);
#define COLLISION_WORLD_BUFFERS(view)                                                                                  \
    (view).nodes, (view).proxies, (view).shapes, (view).geometry, (view).poses, (view).motions, (view).masses

// Call after queuing a kernel that moves puppets.
void physics_refit(Physics *physics);
