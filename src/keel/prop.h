// Props: models that are drawn and never collide. One stands in the world, or rides on a body or a bone.
//
//     keel_prop_place(world, "banner.glb", (keel_vec3){0, 2, 0});
//     keel_body_set_model(world, car, "car.glb");
#ifndef KEEL_PROP_H
#define KEEL_PROP_H

#include "keel/body.h"
#include "keel/figure.h"

// What a prop, a light or the camera rides on: a body, or a figure's bone. All zero is nothing. Positions and
// directions are then in its frame, and scale with it.
typedef struct keel_parent {
    keel_body body;
    keel_figure figure; // for a character, see keel_character_figure
    const char *bone;   // or an attachment's name; NULL is the figure's first
} keel_parent;

// Never 0 for a real prop. The id of a removed one is refused. A prop is removed with its parent.
typedef struct keel_prop {
    uint64_t id;
} keel_prop;

#define KEEL_SHADER_PARAMETERS 8

typedef struct keel_prop_def {
    uint32_t size;
    uint32_t tint;     // sRGB as 0xRRGGBBAA; it multiplies the materials' colours
    const char *name;  // optional
    const char *model; // a model's file. Props with the same path share one copy of it
    const char *part;  // optional: only this node and those below it, with the node's origin as the prop's
    keel_parent parent;
    keel_vec3 position; // m
    keel_quat rotation;
    keel_vec3 scale;
    const char *shader;                       // optional: a fragment shader's file, for its materials
    const char *shader_material;              // optional: the shader is for the material of this name alone
    float parameters[KEEL_SHADER_PARAMETERS]; // for the shader
    uint32_t visible, shadows;                // 0 or 1; the second is whether it casts them
    uint32_t lights;                          // 1 lets the lights in the model's file shine
    uint32_t worn;                            // 1 draws it in place of its parent body's shape
    // Times the intensities of the model's lights. With 0 it is 1, or 1/683 if they are as bright as Blender exports
    // them.
    float light_scale;
    uint32_t light_shadows; // 1 asks for shadows from the model's lights
} keel_prop_def;

#define KEEL_PROP_DEFAULTS                                                                                             \
    ((keel_prop_def){.size = sizeof(keel_prop_def),                                                                    \
                     .tint = 0xffffffff,                                                                               \
                     .rotation = {0, 0, 0, 1},                                                                         \
                     .scale = {1, 1, 1},                                                                               \
                     .visible = 1,                                                                                     \
                     .shadows = 1,                                                                                     \
                     .lights = 1})

// It is drawn upright, in the model's rest pose. To animate a model, make it a figure.
KEEL_API keel_prop keel_prop_add(keel_world *world, const keel_prop_def *def);
// The same, with the defaults for everything else.
KEEL_API keel_prop keel_prop_place(keel_world *world, const char *model, keel_vec3 position);
KEEL_API bool keel_prop_remove(keel_world *world, keel_prop prop);
// The first prop with this name.
KEEL_API keel_prop keel_prop_find(const keel_world *world, const char *name);
KEEL_API bool keel_prop_exists(const keel_world *world, keel_prop prop);
// Returns how many props there are, and writes the first `capacity` of their ids.
KEEL_API uint32_t keel_prop_list(const keel_world *world, keel_prop *ids, uint32_t capacity);

// Fills a definition that started as KEEL_PROP_DEFAULTS. Its texts last until the prop changes or the world is
// restored.
KEEL_API bool keel_prop_get_def(const keel_world *world, keel_prop prop, keel_prop_def *def);
// Changes every setting but its name. Its parts and morphs keep theirs, unless the model changes.
KEEL_API bool keel_prop_change(keel_world *world, keel_prop prop, const keel_prop_def *def);
KEEL_API bool keel_prop_set_pose(keel_world *world, keel_prop prop, keel_vec3 position, keel_quat rotation);
KEEL_API bool keel_prop_set_tint(keel_world *world, keel_prop prop, uint32_t tint);
KEEL_API bool keel_prop_set_visible(keel_world *world, keel_prop prop, bool is_visible);

// A part is one of the model's nodes. These settings reach the nodes below it too, unless they have their own.
KEEL_API bool keel_prop_set_part(keel_world *world, keel_prop prop, const char *part, bool is_visible, uint32_t tint);
// Either pointer may be NULL.
KEEL_API bool keel_prop_get_part(const keel_world *world, keel_prop prop, const char *part, bool *is_visible,
                                 uint32_t *tint);

// Sets the weight of every morph target of this name. That does not change a body's shape.
KEEL_API bool keel_prop_set_morph(keel_world *world, keel_prop prop, const char *name, float weight);
// Until it is set, that is the weight in the model's file.
KEEL_API bool keel_prop_get_morph(const keel_world *world, keel_prop prop, const char *name, float *weight);

// ---- Bodies that wear models ----

// Adds a worn prop, in place of those that the body wore. With a NULL model, the body's shape is drawn again.
KEEL_API bool keel_body_set_model(keel_world *world, keel_body body, const char *model);
// The prop that the body wears, or 0. A body whose shape was made from a model wears that model from the start, unless
// it has a colour or a look.
KEEL_API keel_prop keel_body_model(const keel_world *world, keel_body body);

typedef enum keel_fit {
    KEEL_FIT_BOX, // the model's bounding box
    KEEL_FIT_HULL,
    KEEL_FIT_MESH,    // for static bodies
    KEEL_FIT_COMPOUND // a hull for each node
} keel_fit;

// A shape that fits what a prop would draw: it reads the definition's model, part, position, rotation and scale. Parts
// named in `left_out`, a list that ends with NULL, are neither collided nor drawn. The list may be NULL.
KEEL_API keel_shape keel_shape_from_model(keel_world *world, keel_fit fit, const keel_prop_def *def,
                                          const char *const *left_out);

#endif
