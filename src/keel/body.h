// Rigid bodies.
#ifndef KEEL_BODY_H
#define KEEL_BODY_H

#include "keel/shape.h"

// Never 0 for a real body. The id of a removed body is refused, even after its slot is reused.
typedef struct keel_body {
    uint64_t id;
} keel_body;

typedef enum keel_body_type {
    KEEL_DYNAMIC,
    KEEL_STATIC,
    KEEL_KINEMATIC // keeps the velocities it is given
} keel_body_type;

// The material that a body is drawn with. It does not affect the physics: see docs/rendering.md.
typedef enum keel_look {
    KEEL_LOOK_AUTO,
    KEEL_LOOK_PLAIN,
    KEEL_LOOK_WOOD,
    KEEL_LOOK_STONE,
    KEEL_LOOK_LAND,
    KEEL_LOOK_GLOW
} keel_look;

// Bits for the world axes along which, and about which, a dynamic body cannot move.
typedef enum keel_lock {
    KEEL_LOCK_X = 1,
    KEEL_LOCK_Y = 2,
    KEEL_LOCK_Z = 4,
    KEEL_LOCK_ROTATION_X = 8,
    KEEL_LOCK_ROTATION_Y = 16,
    KEEL_LOCK_ROTATION_Z = 32
} keel_lock;

#define KEEL_ALL_LAYERS 0xffffffffU
// The colour of a body that only the debug view draws, such as one that has a sprite.
#define KEEL_INVISIBLE 0xffffff00U

typedef struct keel_body_def {
    uint32_t size;
    keel_body_type type;
    const char *name; // optional; copied
    keel_shape shape;
    keel_vec3 position; // m
    keel_quat rotation;
    keel_vec3 velocity;         // m/s
    keel_vec3 angular_velocity; // rad/s
    float density;              // kg/m3, or kg/m2 in two dimensions

    float friction;                        // a pair uses the geometric mean
    float restitution;                     // 0 to 1; a pair uses the larger
    uint32_t color;                        // sRGB as 0xRRGGBBAA; 0 leaves it to the renderer
    float linear_damping, angular_damping; // 1/s
    float gravity_scale;
    uint32_t lock_rotation; // 1 keeps it from turning
    // A bit for each of up to 32 layers, whose meaning is yours. Two bodies collide if each one's collides_with has a
    // layer of the other.
    uint32_t layers, collides_with;
    uint32_t sensor; // 1 makes it a trigger: it blocks nothing, and reports what begins and ends overlapping it
    uint32_t events; // 1 reports its contacts
    // Above 0, a static box is a volume of water of this density, in kg/m3. It is also a sensor.
    float water_density;
    float water_drag;     // 1/s
    keel_vec3 water_flow; // m/s
    keel_look look;
    uint32_t reserved;
    // A coefficient: the torque that resists rolling is this times the normal force times the radius.
    float rolling_resistance;
    keel_vec3 surface_velocity;  // m/s, in the body's frame: its surface carries what touches it, as a conveyor's does
    uint32_t locks;              // keel_lock bits
    uint32_t group;              // bodies with the same group never collide or sense each other; 0 is none
    float mass;                  // kg; 0 takes it from the density and the shape
    uint32_t has_centre_of_mass; // 1 replaces the shape's with the next field, and leaves its inertia the same
    keel_vec3 centre_of_mass;    // m, in the body's frame
    // The principal moments about the centre of mass, in kg m2, and their axes in the body's frame. Two dimensions use
    // only z. Zeros take them from the shape. They need not be those of a real solid.
    keel_vec3 inertia;
    keel_quat inertia_rotation;
    uint64_t user_data; // yours: an index, or a pointer. It is saved, but not hashed
} keel_body_def;

#define KEEL_BODY_DEFAULTS                                                                                             \
    ((keel_body_def){.size = sizeof(keel_body_def),                                                                    \
                     .rotation = {0, 0, 0, 1},                                                                         \
                     .density = 1000,                                                                                  \
                     .friction = 0.6f,                                                                                 \
                     .gravity_scale = 1,                                                                               \
                     .layers = 1,                                                                                      \
                     .collides_with = KEEL_ALL_LAYERS,                                                                 \
                     .water_drag = 2,                                                                                  \
                     .inertia_rotation = {0, 0, 0, 1}})

typedef struct keel_body_state {
    uint32_t size;
    keel_vec3 position; // m
    keel_quat rotation;
    keel_vec3 velocity;         // m/s
    keel_vec3 angular_velocity; // rad/s
    uint32_t asleep;            // 0 or 1
} keel_body_state;

#define KEEL_BODY_STATE ((keel_body_state){.size = sizeof(keel_body_state)})

// The mass properties in force, whether stated or taken from the shape. The fields are as in keel_body_def.
typedef struct keel_mass {
    uint32_t size;
    float mass; // 0 unless the body is dynamic
    keel_vec3 centre_of_mass;
    keel_vec3 inertia; // also 0 if it cannot turn at all
    keel_quat inertia_rotation;
} keel_mass;

#define KEEL_MASS ((keel_mass){.size = sizeof(keel_mass)})

KEEL_API keel_body keel_body_add(keel_world *world, const keel_body_def *def);
// Adds `count` copies of an unnamed definition, each at its own position. On failure it adds none. Without `rotations`
// all have the definition's. `ids` receives their ids, and may be NULL too.
KEEL_API bool keel_body_add_many(keel_world *world, const keel_body_def *def, uint32_t count,
                                 const keel_vec3 *positions, const keel_quat *rotations, keel_body *ids);
KEEL_API bool keel_body_remove(keel_world *world, keel_body body);
// The first body with this name.
KEEL_API keel_body keel_body_find(const keel_world *world, const char *name);
KEEL_API bool keel_body_exists(const keel_world *world, keel_body body);
// It is "" if the body has none. The text lasts until the body is removed or the world is restored.
KEEL_API const char *keel_body_name(const keel_world *world, keel_body body);
// Returns how many bodies there are, and writes the first `capacity` of their ids. Ragdolls' limbs are among them.
KEEL_API uint32_t keel_body_list(const keel_world *world, keel_body *ids, uint32_t capacity);
// 0 if there is no such body.
KEEL_API uint64_t keel_body_user_data(const keel_world *world, keel_body body);
KEEL_API bool keel_body_set_user_data(keel_world *world, keel_body body, uint64_t user_data);

// Fills a state that started as KEEL_BODY_STATE. The first call after a step costs a read from the device, and so does
// a call for a body that has since had an impulse, or a new mass or scale. Changes to other bodies cost it nothing.
KEEL_API bool keel_body_get(keel_world *world, keel_body body, keel_body_state *state);
// Fills a definition that started as KEEL_BODY_DEFAULTS with the body's current settings, pose and velocities. It reads
// the device as keel_body_get does.
KEEL_API bool keel_body_get_def(keel_world *world, keel_body body, keel_body_def *def);
// Fills a result that started as KEEL_MASS.
KEEL_API bool keel_body_get_mass(const keel_world *world, keel_body body, keel_mass *mass);
KEEL_API bool keel_body_get_scale(const keel_world *world, keel_body body, keel_vec3 *scale);

// All of these wake the body, and take effect at once.
// Teleports a body of any type.
KEEL_API bool keel_body_set_pose(keel_world *world, keel_body body, keel_vec3 position, keel_quat rotation);
// In m/s, of the centre of mass, and rad/s.
KEEL_API bool keel_body_set_velocity(keel_world *world, keel_body body, keel_vec3 velocity, keel_vec3 angular_velocity);
// Moves a kinematic body to a pose at constant velocities, so that it pushes and carries others, and then stops it. The
// time is rounded to whole ticks, and 0 takes one. It starts with the next step. Setting its velocity cancels the move,
// and setting its pose does not.
KEEL_API bool keel_body_move_to(keel_world *world, keel_body body, keel_vec3 position, keel_quat rotation,
                                float seconds);
// It keeps its velocities, unless it becomes static. A joint with no dynamic body does nothing until it has one again.
// It costs a read from the device.
KEEL_API bool keel_body_set_type(keel_world *world, keel_body body, keel_body_type type);
// Its mass is recomputed, its scale returns to 1, and its joints stay where they are. It costs a read from the device.
KEEL_API bool keel_body_set_shape(keel_world *world, keel_body body, keel_shape shape);
// Stretches the shape that the body was given, along the body's axes and about its position, and reads nothing. Each
// factor is from 0.0001 to 10,000, and replaces the last. Its mass is recomputed. Round shapes stay round: see
// docs/shapes.md.
KEEL_API bool keel_body_set_scale(keel_world *world, keel_body body, keel_vec3 scale);
KEEL_API bool keel_body_set_layers(keel_world *world, keel_body body, uint32_t layers, uint32_t collides_with);
// These change the fields of keel_body_def that have their names.
KEEL_API bool keel_body_set_group(keel_world *world, keel_body body, uint32_t group);
KEEL_API bool keel_body_set_friction(keel_world *world, keel_body body, float friction);
KEEL_API bool keel_body_set_restitution(keel_world *world, keel_body body, float restitution);
KEEL_API bool keel_body_set_rolling_resistance(keel_world *world, keel_body body, float rolling_resistance);
KEEL_API bool keel_body_set_surface_velocity(keel_world *world, keel_body body, keel_vec3 velocity);
KEEL_API bool keel_body_set_damping(keel_world *world, keel_body body, float linear, float angular);
KEEL_API bool keel_body_set_gravity_scale(keel_world *world, keel_body body, float gravity_scale);
// It also clears lock_rotation.
KEEL_API bool keel_body_set_locks(keel_world *world, keel_body body, uint32_t locks);
// It also clears a stated mass.
KEEL_API bool keel_body_set_density(keel_world *world, keel_body body, float density);
KEEL_API bool keel_body_set_mass(keel_world *world, keel_body body, float mass);
// NULL returns to the shape's. It costs a read from the device.
KEEL_API bool keel_body_set_centre_of_mass(keel_world *world, keel_body body, const keel_vec3 *centre);
KEEL_API bool keel_body_set_inertia(keel_world *world, keel_body body, keel_vec3 inertia, keel_quat rotation);
// In N s and N m s. The impulse acts at a point in the world, or at the centre of mass if that is NULL.
KEEL_API bool keel_body_apply_impulse(keel_world *world, keel_body body, keel_vec3 impulse, const keel_vec3 *point,
                                      keel_vec3 angular_impulse);
// In N and N m, with `point` as for an impulse. They act throughout the next tick.
KEEL_API bool keel_body_apply_force(keel_world *world, keel_body body, keel_vec3 force, const keel_vec3 *point,
                                    keel_vec3 torque);

// ---- The same calls for `count` bodies, through plain arrays. If one id or value is refused, nothing changes. ----

// Arrays that are NULL are left out. It costs one read at most.
KEEL_API bool keel_body_get_many(keel_world *world, uint32_t count, const keel_body *ids, keel_vec3 *positions,
                                 keel_quat *rotations, keel_vec3 *velocities, keel_vec3 *angular_velocities);
// Without `rotations`, all become unrotated.
KEEL_API bool keel_body_set_pose_many(keel_world *world, uint32_t count, const keel_body *ids,
                                      const keel_vec3 *positions, const keel_quat *rotations);
// In these two, an array that is NULL is all zeros. Forces act at the centres of mass.
KEEL_API bool keel_body_set_velocity_many(keel_world *world, uint32_t count, const keel_body *ids,
                                          const keel_vec3 *velocities, const keel_vec3 *angular_velocities);
KEEL_API bool keel_body_apply_force_many(keel_world *world, uint32_t count, const keel_body *ids,
                                         const keel_vec3 *forces, const keel_vec3 *torques);

#endif
