// All that a world only draws: props, lights, the sky and the camera. Ids here are plain, as in world/ids.h.
#pragma once

#include "world/scenery/library.h"
#include "world/scenery/still_set.h"
#include "world/slots.h"
#include "world/world_internal.h"

// A keel_parent that owns its bone's name.
typedef struct ParentLink {
    keel_parent parent;
    int32_t node;          // the bone, or -1 if the model lacks it
    uint64_t asset_serial; // of the model in which that was looked for
} ParentLink;

// These two are part of the save format: add fields only at their ends.
typedef struct PropSettings {
    keel_vec3 position, scale;
    keel_quat rotation;
    float parameters[KEEL_SHADER_PARAMETERS];
    uint32_t tint, visible, shadows, lights, worn;
    float light_scale;
    uint32_t light_shadows;
} PropSettings;

typedef struct LightSettings {
    keel_vec3 position, direction;
    uint32_t type, color, shadows;
    float intensity, range, inner_angle, outer_angle, flicker;
} LightSettings;

typedef struct WorldProp {
    Slot slot;
    SharedVariant *variant;
    ParentLink link;
    PropSettings settings;
    uint64_t shape_look; // if it came with its body's shape, the shape's key for it; else 0
    uint64_t rests_at;   // until this tick it counts as moving
    uint32_t next;       // the slot plus 1 of the next prop on its body, or on any figure
    // Rewind points leave it out, like a static body. It was added with no parent that moves, and has not changed.
    bool is_fixed;
} WorldProp;

typedef struct WorldLight {
    Slot slot;
    ParentLink link;
    LightSettings settings;
} WorldLight;

typedef struct SharedPicture {
    SkyPicture shown;
    _Atomic uint32_t users;
    char *path;
} SharedPicture;

typedef struct BodyScenery {
    uint32_t first_prop; // a slot plus 1, or 0
    bool may_have_lights;
} BodyScenery;

typedef struct Scenery {
    ModelLibrary *library; // the world's
    Slots props, lights;
    Names prop_names, light_names;
    ARRAY(BodyScenery) bodies; // by index, up to its capacity
    uint32_t first_on_figure;  // a prop's slot plus 1, or 0
    keel_sky sky;              // its size is 0 for none, and its picture is below
    SharedPicture *picture;
    keel_camera camera; // likewise, with its parent below
    ParentLink camera_link;
    uint64_t fixed_stamp; // rises when the fixed props change, and with every restore
    bool keeps_statics; // it was restored from a checkpoint that has the same static bodies and fixed props as the old
                        // world
    StillSet still;
} Scenery;

// ---- parent_link.c ----
// Checks that the parent exists, and copies it. On failure the link is all zero.
bool parent_link_make(const keel_world *world, keel_parent parent, ParentLink *link);
void parent_link_free(ParentLink *link);
bool parent_link_has_lost_figure(const keel_world *world, const ParentLink *link);
keel_parent parent_imported(const keel_world *world, keel_parent parent);
keel_parent parent_exported(const keel_world *world, keel_parent parent);
// Gives the parent as a snapshot knows it, and the matrix from its frame to the pose that the snapshot has for it.
// False while there is no such pose.
bool parent_link_describe(const keel_world *world, ParentLink *link, SnapshotParent *parent, Affine *frame);

// ---- props.c ----
// Gives a prop all that a checked definition says, but for its name. It takes the variant and the link.
void prop_fill(Scenery *scenery, WorldProp *prop, const keel_prop_def *def, SharedVariant *variant, ParentLink link);
// Adds a prop whose definition has plain ids. The key is of its model.
WorldProp *prop_add(keel_world *world, const keel_prop_def *def, const VariantKey *key);
bool prop_change(keel_world *world, WorldProp *prop, const keel_prop_def *def, const VariantKey *key);
void prop_remove(Scenery *scenery, WorldProp *prop);
// Whether it rides on a bone, or on a body that is not static.
bool prop_has_moving_parent(const keel_world *world, const WorldProp *prop);
// With no name.
keel_prop_def prop_def_of(const PropSettings *settings, const VariantKey *key, keel_parent parent);
// With the settings of parts and morphs that `edits` has. That may be NULL.
VariantKey variant_key_of(const keel_prop_def *def, const VariantKey *edits);

// The prop that a `first_prop` or a `next` names, or NULL.
static inline WorldProp *prop_linked(const Scenery *scenery, uint32_t link) {
    return link ? slots_at(&scenery->props, link - 1) : NULL;
}

static inline WorldProp *first_prop_on(const Scenery *scenery, uint32_t body) {
    return prop_linked(scenery, body < scenery->bodies.capacity ? scenery->bodies.items[body].first_prop : 0);
}

// ---- wearing.c. Bodies are given by index. ----
// The first prop that it wears, or NULL.
WorldProp *body_worn_prop(const Scenery *scenery, uint32_t body);
// Removes its worn props but for `kept`: all of them, or only those that came with its shape.
void body_undress(Scenery *scenery, uint32_t body, const WorldProp *kept, bool only_shape_looks);
// Call it once the body has this shape. It then wears the models that the shape was made from, unless it has a colour,
// a look or a model of its own. Since the body itself is sound, a model that cannot be loaded is only a warning.
void body_wear_shape(keel_world *world, keel_body body, keel_shape shape);
// Gives a compound the looks of its parts, if they all have one.
bool compound_take_looks(keel_world *world, keel_shape *compound, const keel_part *parts, uint32_t count);
// Uses each look that a body wears. Returns the table's `use_count` from before that.
uint64_t use_worn_looks(Scenery *scenery);

// ---- lights.c ----
void light_fill(Scenery *scenery, WorldLight *light, const keel_light_def *def, ParentLink link);
void light_remove(Scenery *scenery, WorldLight *light);
keel_light_def light_def_of(const LightSettings *settings, keel_parent parent);

// ---- view.c ----
void picture_release(SharedPicture *picture);
// `known` is a picture that is loaded already, or NULL.
bool scenery_set_sky(Scenery *scenery, const keel_sky *sky, SharedPicture *known);
void scenery_clear_camera(Scenery *scenery);

// ---- saving.c ----
void scenery_save(keel_world *world, ByteWriter *writer);
bool scenery_restore(keel_world *world, RestoreContext *from);

// ---- snapshot.c ----
// Starts zeroed.
typedef struct SceneryCapture {
    uint64_t revision, shape_revision; // when the props were last copied
    ARRAY(SnapshotProp) props;         // each holds its variant
    ARRAY(SnapshotLight) lights;
    SharedPicture *picture;
} SceneryCapture;

// False if the prop is not drawn now. It holds no reference.
bool prop_describe(const keel_world *world, WorldProp *prop, SnapshotProp *described);
// With no parent.
SnapshotLight light_described(const keel_light_def *from, uint64_t id);
// Moves it through a frame, and gives it a range. False if it is off.
bool light_place(SnapshotLight *light, const Affine *frame);
bool scenery_snapshot(keel_world *world, Capture *capture, void *memory);
void scenery_free_snapshot(void *memory);

// ---- scene_loading.c ----
// The ids of the things of kind THING_VIEW.
enum { VIEW_SKY = 1, VIEW_CAMERA };

// Call it once the bodies and characters exist, and before the script is sorted. `changes` is NULL for a new world;
// for a restored one, it says what to add or reset.
bool scenery_load_scene(keel_world *world, const Scene *scene, ThingChange *const *changes);
// Fills in the ids. False if the parent has been removed in play.
bool scenery_find_parent(keel_world *world, SceneParent from, keel_parent *parent);
// Fails if what was found is a character with no model.
bool scenery_figure_check(SceneParent from, keel_parent parent);
VariantKey scene_prop_key(const SceneProp *prop);
// Points its texts to those of its variant, so that it outlasts its scene.
void scene_prop_borrow_texts(SceneProp *prop, const VariantKey *kept);
// Leaves out its hidden parts.
keel_shape scenery_fit_prop(keel_world *world, keel_fit fit, const SceneProp *prop);
// For a shape source of kind SCENE_FITTED.
keel_shape scenery_make_fitted_shape(keel_world *world, const Scene *scene, const SceneShape *source);
// For COMMAND_ADD_PROP and COMMAND_ADD_LIGHT.
bool scenery_run_command(keel_world *world, const ScriptCommand *command);
// One that is gone already needs no removing.
bool scenery_remove_thing(keel_world *world, ThingKind kind, uint64_t id);
