// Rigid-body physics on an OpenCL device. A tick is physics_apply_edits, physics_enqueue, physics_send, the readback,
// and physics_conclude.
#pragma once

#include "compute/program.h"
#include "compute/readback.h"
#include "compute/stage_timer.h"
#include "keel/event.h"
#include "kernels/physics/tick.h"
#include "kernels/physics/types.h"
#include "physics/shape/shape_store.h"

typedef struct Physics Physics;

// A keel_body_def also has fields that are not physics. The owner of the Physics keeps those, by body index.
typedef struct BodyDefHooks {
    void *user;
    bool (*reserve)(void *user, uint32_t body_end);                   // so that `take` cannot fail
    void (*take)(void *user, uint32_t index, keel_body_def *def);     // moves them out, as a body is built
    void (*put_back)(void *user, uint32_t index, keel_body_def *def); // for physics_describe_body, and so for saves
} BodyDefHooks;

// Tells the owner of what it may be keeping about a body, by its index. Neither function may call back.
typedef struct BodyListener {
    void *user;
    void (*changed)(void *user, uint32_t index); // anything about a static body, or any body's layers
    void (*removed)(void *user, uint32_t index);
} BodyListener;

Physics *physics_create(Device *device, const keel_world_def *def, BodyDefHooks hooks);
void physics_destroy(Physics *physics);
// All zero stops it.
void physics_listen(Physics *physics, BodyListener listener);
// Gives the device the programs for events, water and queries, without putting them to use.
bool physics_compile(const Physics *physics);
ShapeStore *physics_shape_store(const Physics *physics);
// Holds the shapes of the bodies that are not static.
bool physics_hold_moving_shapes(Physics *physics, ShapeHolds *holds);

// ---- Bodies. An index is the low half of a public id. Changes stay on the host until physics_apply_edits. ----

// The caller has validated the definition.
keel_body physics_add_body(Physics *physics, const keel_body_def *def);
bool physics_add_bodies(Physics *physics, const keel_body_def *def, uint32_t count, const keel_vec3 *positions,
                        const keel_quat *rotations, keel_body *ids);
// A kinematic proxy is a character's collider: a kinematic body that never sleeps, and whose pose a kernel sets after
// each tick. By its index, it can be placed, given layers and removed like any other body.
keel_body physics_add_kinematic_proxy(Physics *physics, const keel_body_def *def);
// Gives the proxy another validated box, sphere or capsule, centred on the position. Needs no device read.
bool physics_resize_kinematic_proxy(Physics *physics, uint32_t index, keel_shape shape, keel_vec3 position,
                                    keel_quat rotation);
// The proxy collides with no body that is in any of these layers.
bool physics_ignore_layers(Physics *physics, uint32_t index, uint32_t layers);
// Pairs the proxy with every sensor within a distance, for a tick in which the caller may move it that far.
bool physics_expect_travel(Physics *physics, uint32_t index, float distance);
// 0, with the last error set, if the id is not a live body's, or is a kinematic proxy's.
uint32_t physics_body_index(const Physics *physics, keel_body body);
// The same test, which sets no error.
bool physics_has_body(const Physics *physics, keel_body body);
// An id of 0 if no body has that index now.
keel_body physics_body_id(const Physics *physics, uint32_t index);
// One past the highest body index.
uint32_t physics_body_end(const Physics *physics);
keel_body_type physics_body_type(const Physics *physics, uint32_t index);
// The indices of the bodies that are not static, in rising order, after a 0. NULL on failure.
const uint32_t *physics_moving_bodies(Physics *physics, uint32_t *count);
// The pose of a static body's centre of mass, as the device has it.
Pose physics_static_pose(const Physics *physics, uint32_t index);
// Into PhysicsView.host_shapes, where each shape names the body's next.
uint32_t physics_first_shape(const Physics *physics, uint32_t index);

// The physical fields as last set, with no pose, velocities or user data. The pointer is valid until the body changes.
const keel_body_def *physics_body_def(const Physics *physics, uint32_t index);
// A definition that would recreate the body in its current state. May read the device, as physics_get_body does.
bool physics_describe_body(Physics *physics, uint32_t index, keel_body_def *def);
// Recreates the body under the same id, from a validated definition. A new shape must have a scale of 1.
bool physics_rebuild_body(Physics *physics, uint32_t index, const keel_body_def *def, keel_vec3 scale);
// These three take physics_body_def's definition, validated after a change to some fields:
// friction, restitution, rolling resistance, surface velocity or group;
bool physics_set_material(Physics *physics, uint32_t index, const keel_body_def *def);
// damping or gravity scale;
bool physics_set_damping_and_gravity(Physics *physics, uint32_t index, const keel_body_def *def);
// density, mass, inertia or locks, or the centre of mass, which costs a read.
bool physics_set_mass(Physics *physics, uint32_t index, const keel_body_def *def);
keel_mass physics_body_mass(const Physics *physics, uint32_t index);
uint64_t physics_user_data(const Physics *physics, uint32_t index);
void physics_set_user_data(Physics *physics, uint32_t index, uint64_t user_data);
bool physics_move_to(Physics *physics, uint32_t index, keel_vec3 position, keel_quat rotation, float seconds);
// Fails for a static body.
bool physics_can_move_check(const Physics *physics, uint32_t index);
bool physics_remove_body(Physics *physics, uint32_t index);
bool physics_set_velocity(Physics *physics, uint32_t index, keel_vec3 velocity, keel_vec3 angular_velocity);
bool physics_set_pose(Physics *physics, uint32_t index, keel_vec3 position, keel_quat rotation);
bool physics_set_layers(Physics *physics, uint32_t index, uint32_t layers, uint32_t collides_with);
bool physics_set_scale(Physics *physics, uint32_t index, keel_vec3 scale);
keel_vec3 physics_body_scale(const Physics *physics, uint32_t index);
// The device holds the pose of a body's centre of mass and principal axes. This gives that pose in the body's frame, in
// which the user places and scales it. It is the identity for a box or a round shape, and changes with the scale.
Pose physics_body_centre(const Physics *physics, uint32_t index);
// The body's frame in world space, given its centre-of-mass pose from the device.
Pose physics_body_frame(const Physics *physics, uint32_t index, Pose centre);

typedef enum PushKind { PUSH_IMPULSE, PUSH_FORCE } PushKind;
// Applies an impulse or a force, at the centre of mass if `point` is NULL. Only dynamic bodies are affected.
bool physics_push(Physics *physics, uint32_t index, PushKind kind, keel_vec3 linear, const keel_vec3 *point,
                  keel_vec3 angular);

// A mass that stands on a body for the coming tick.
typedef struct Rider {
    float mass;
    keel_vec3 weight, point;
    Pose body_pose; // the body's centre of mass and principal axes, which spares a read
} Rider;

bool physics_carry(Physics *physics, uint32_t index, const Rider *rider);

// Converts a body's device rows to the public state.
keel_body_state physics_body_state(const Physics *physics, uint32_t index, const Pose *centre, const Motion *motion,
                                   uint32_t activity);
// Applies the pending edits if physics_get_body would. Call it for each of many bodies first, to get them in one read.
bool physics_prepare_get(Physics *physics, uint32_t index);
// These two read the moving bodies from the device once after a tick, and again those that get an impulse after that.
bool physics_get_body(Physics *physics, uint32_t index, keel_body_state *state);
bool physics_hash(Physics *physics, uint64_t *hash);

// Marks a body of one shape as a ragdoll's limb, before its first tick. `owner` is not 0. `pass_mask` has a bit for
// each of the owner's limbs, by number, that this one does not collide with.
void physics_mark_limb(Physics *physics, uint32_t index, uint32_t owner, uint32_t number, uint32_t pass_mask);
// 0 if the body is not a limb.
uint32_t physics_limb_owner(const Physics *physics, uint32_t index);

// ---- Joints, which have indices and ids as bodies do ----

// The caller has validated the definition, except for its bodies.
keel_joint physics_add_joint(Physics *physics, const keel_joint_def *def);
uint32_t physics_joint_index(const Physics *physics, keel_joint joint);
keel_joint physics_joint_id(const Physics *physics, uint32_t index);
// Gives their indices. False if no joint has that index now.
bool physics_joint_bodies(const Physics *physics, uint32_t index, uint32_t bodies[2]);
bool physics_remove_joint(Physics *physics, uint32_t index);
// Disables collision between two bodies, from when their pairs are next refiltered. This is not saved.
bool physics_filter_pair(Physics *physics, uint32_t a, uint32_t b);
void physics_clear_filtered_pairs(Physics *physics);
// Wakes a dynamic body, and has the collision filter applied to its pairs again.
bool physics_refilter_pairs(Physics *physics, uint32_t index);
// Without its name.
keel_joint_def physics_joint_def(const Physics *physics, uint32_t index);
// The definition is valid, and differs from the joint's only in its settings.
bool physics_change_joint(Physics *physics, uint32_t index, const keel_joint_def *def);
// A joint that has just broken still has its own, for its event.
uint64_t physics_joint_user_data(const Physics *physics, keel_joint joint);
void physics_set_joint_user_data(Physics *physics, uint32_t index, uint64_t user_data);
// Lists a body's joints, or all for body 0. Returns how many there are.
uint32_t physics_list_joints(const Physics *physics, uint32_t body, keel_joint *list, uint32_t capacity);
// Reads all joints from the device, unless nothing has changed since it last did.
bool physics_get_joint(Physics *physics, uint32_t index, keel_joint_state *state);

// ---- The tick ----

// Gives each kinematic body that has a target its velocities for the coming tick. Apply the edits straight afterwards.
bool physics_aim_at_targets(Physics *physics);
bool physics_apply_edits(Physics *physics);
// The timer may be NULL.
bool physics_enqueue(Physics *physics, const StageTimer *timer);
// Queues event detection, and adds the tick's results to the readback. Call it after kinematic proxies have moved.
void physics_send(Physics *physics, Readback *readback);
// If the tick halted because a buffer was full, this grows the buffer or fails. The tick must then be queued again.
bool physics_conclude(Physics *physics, Readback *readback, bool *halted);

// The last tick's events. They name a character's kinematic proxy like any other body.
const keel_event *physics_events(const Physics *physics, uint32_t *count);

// ---- For kernels and snapshots that read the world ----

typedef struct PhysicsView {
    const Buffer *tick, *nodes, *proxies, *shapes, *geometry, *pairs, *manifolds, *joints, *poses, *motions, *masses,
        *graph, *moved, *leaf_of, *displacements, *rests;
    uint32_t dimensions;
    const Shape *host_shapes;
    uint32_t shape_end, pair_end, joint_end;
    uint64_t shape_revision; // rises whenever a shape is added, removed or resized
} PhysicsView;

PhysicsView physics_view(const Physics *physics);
#define COLLISION_WORLD_BUFFERS(view)                                                                                  \
    (view).nodes, (view).proxies, (view).shapes, (view).geometry, (view).poses, (view).motions, (view).masses

// Changes whenever the static BVH does, and is never 0 once a tick has been queued.
uint32_t physics_static_revision(const Physics *physics);
// Rises with every change to anything about a static body, and with every restore.
uint64_t physics_static_stamp(const Physics *physics);
// Call it after queuing a kernel that sets poses or velocities between ticks.
void physics_forget_states(Physics *physics);
// Refits the moving BVH. Call it after queuing a kernel that moves kinematic proxies.
void physics_refit(Physics *physics);
