// Attachments: named frames on the bones of a figure or a character, which hold a model or carry a body.
//
//     keel_attachment_def def = KEEL_ATTACHMENT_DEFAULTS;
//     def.name = "sword", def.model = "sword.glb", def.bone = "palm_r";
//     keel_attachment sword = keel_attachment_add(world, keel_character_figure(world, hero), &def);
//
// A prop, a light, an emitter or the camera rides on one by giving its name as the bone of a keel_parent.
#ifndef KEEL_ATTACHMENT_H
#define KEEL_ATTACHMENT_H

#include "keel/prop.h"

// Never 0 for a real attachment. The id of a removed or dropped one is refused. It is removed with its figure.
typedef struct keel_attachment {
    uint64_t id;
} keel_attachment;

enum { KEEL_MAX_ATTACHMENTS = 64 }; // on one figure

// Lengths are metres, whatever the skeleton's units. They grow with a character's scale, and with a figure's stretch.
typedef struct keel_attachment_def {
    uint32_t size;
    float blend_time;  // s in which it moves into place, when a body is taken up or it is changed
    const char *name;  // unlike those of the figure's bones and other attachments
    const char *bone;  // NULL is the right hand. "palm_r" and "palm_l" are the same frame in any humanoid's fist
    const char *model; // optional: a model's file
    keel_body body;    // in place of a model: a body to take up. It collides with nothing until it is dropped
    keel_vec3 offset;  // from the bone's origin, along the bone's axes
    keel_quat rotation;
    keel_vec3 scale;     // of the model
    keel_vec3 forward;   // in its own frame: what aiming points. Zeros take the way to the model's furthest end
    uint32_t two_handed; // 1 brings the other hand to the grip
    keel_vec3 grip;      // in its own frame
    float mass;          // kg, of the body that the model becomes if it is dropped
    uint32_t reserved;
} keel_attachment_def;

#define KEEL_ATTACHMENT_DEFAULTS                                                                                       \
    ((keel_attachment_def){.size = sizeof(keel_attachment_def),                                                        \
                           .blend_time = 0.2f,                                                                         \
                           .rotation = {0, 0, 0, 1},                                                                   \
                           .scale = {1, 1, 1},                                                                         \
                           .mass = 2})

// In the world, as the last step posed it.
typedef struct keel_attachment_state {
    uint32_t size;
    keel_vec3 position; // m
    keel_quat rotation;
    keel_vec3 velocity;         // m/s, of its origin
    keel_vec3 angular_velocity; // rad/s
    keel_vec3 forward;          // of length 1
    float grip;                 // how far the other hand has taken hold, from 0 to 1
} keel_attachment_state;

#define KEEL_ATTACHMENT_STATE ((keel_attachment_state){.size = sizeof(keel_attachment_state)})

// Taking up a body costs reads from the device.
KEEL_API keel_attachment keel_attachment_add(keel_world *world, keel_figure figure, const keel_attachment_def *def);
// Removes it with what rides on it. If it carries a body, it is dropped instead.
KEEL_API bool keel_attachment_remove(keel_world *world, keel_attachment attachment);
// Ends the attachment, and gives a dynamic body that is where it was and moves as it moved. What rode on it rides on
// the body. A body that was taken up is the same one again; a model becomes a new one, with the model's hull, and the
// attachment's name and mass. A definition, which may be NULL, gives a new body all its other settings, and a name
// and a shape if it has them. Its velocities are added to either kind, for a throw.
KEEL_API keel_body keel_attachment_drop(keel_world *world, keel_attachment attachment, const keel_body_def *def);

KEEL_API keel_attachment keel_attachment_find(const keel_world *world, keel_figure figure, const char *name);
KEEL_API bool keel_attachment_exists(const keel_world *world, keel_attachment attachment);
// Returns how many attachments the figure has, and writes the first `capacity` of their ids.
KEEL_API uint32_t keel_attachment_list(const keel_world *world, keel_figure figure, keel_attachment *ids,
                                       uint32_t capacity);
// The prop that shows its model, or that its body wears; else 0.
KEEL_API keel_prop keel_attachment_prop(const keel_world *world, keel_attachment attachment);

// Fills a definition that started as KEEL_ATTACHMENT_DEFAULTS. Its texts last until the attachment or its prop changes,
// or the world is restored.
KEEL_API bool keel_attachment_get_def(const keel_world *world, keel_attachment attachment, keel_attachment_def *def);
// Changes every setting but its name, model and body. A change of bone costs a read from the device.
KEEL_API bool keel_attachment_change(keel_world *world, keel_attachment attachment, const keel_attachment_def *def);
// Fills a state that started as KEEL_ATTACHMENT_STATE. It reads nothing, and fails until a step has posed it.
KEEL_API bool keel_attachment_get(const keel_world *world, keel_attachment attachment, keel_attachment_state *state);

#endif
