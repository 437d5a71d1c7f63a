// Figures: skeletons that play whatever clips you choose, with no controller and no shape in the physics.
#ifndef KEEL_FIGURE_H
#define KEEL_FIGURE_H

#include "keel/character.h"

// Never 0 for a real figure. The id of a removed one is refused.
typedef struct keel_figure {
    uint64_t id;
} keel_figure;

typedef struct keel_figure_def {
    uint32_t size;
    float scale;        // metres in one of the model's own units
    const char *model;  // as for a character
    keel_vec3 position; // m
    keel_quat rotation; // of the model's own axes
    keel_vec3 stretch;  // on top of the scale, across the figure, up it and along its facing
} keel_figure_def;

#define KEEL_FIGURE_DEFAULTS                                                                                           \
    ((keel_figure_def){                                                                                                \
        .size = sizeof(keel_figure_def), .scale = 1, .model = "hero", .rotation = {0, 0, 0, 1}, .stretch = {1, 1, 1}})

// It starts in the model's rest pose.
KEEL_API keel_figure keel_figure_add(keel_world *world, const keel_figure_def *def);
KEEL_API bool keel_figure_remove(keel_world *world, keel_figure figure);
KEEL_API bool keel_figure_set_pose(keel_world *world, keel_figure figure, keel_vec3 position, keel_quat rotation);
KEEL_API bool keel_figure_set_scale(keel_world *world, keel_figure figure, float scale, keel_vec3 stretch);
// A character's skeleton, for the calls below. A clip that you play overrides that layer's states until you stop it.
KEEL_API keel_figure keel_character_figure(const keel_world *world, keel_character character);

// ---- Clips ----

typedef struct keel_clip {
    uint32_t size;
    float blend_time;     // s
    const char *name;     // or an index from 0, as text
    float start, end;     // s: the part to play; an end below 0 is the clip's own
    float time;           // s from the part's start
    float speed;          // 0 holds it, and below 0 plays it backwards
    float weight;         // how far it overrides the layers below, from 0 to 1
    uint32_t loops;       // 0 holds its last pose
    uint32_t additive;    // 1 adds its difference from its first frame to the pose
    uint32_t whole_body;  // 1 drives every bone, whatever its affinity
    uint32_t model_space; // on the action layer, 1 holds the chest's heading however the hips sway
    uint32_t reserved;
} keel_clip;

#define KEEL_CLIP_DEFAULTS                                                                                             \
    ((keel_clip){.size = sizeof(keel_clip), .blend_time = 0.2f, .end = -1, .speed = 1, .weight = 1})

// Fades to the clip from whatever is on screen. The first use of a part bakes it for every figure of that model.
KEEL_API bool keel_figure_play(keel_world *world, keel_figure figure, keel_layer layer, const keel_clip *clip);
// Changes the speed and the weight of what is playing, with no fade.
KEEL_API bool keel_figure_adjust(keel_world *world, keel_figure figure, keel_layer layer, float speed, float weight);
// The layer's bones fade to the layers below.
KEEL_API bool keel_figure_stop(keel_world *world, keel_figure figure, keel_layer layer, float blend_time);
// Fills a clip that started as KEEL_CLIP_DEFAULTS with what you play there, as it is now. Its name is NULL for none.
KEEL_API bool keel_figure_playing(const keel_world *world, keel_figure figure, keel_layer layer, keel_clip *clip);

// ---- Bones, called joints here. Each of the model's nodes is one, after its parent. Names last until a restore. ----

// The top three rows of a matrix that takes a column vector from the joint's space to the world.
typedef struct keel_matrix {
    float rows[3][4];
} keel_matrix;

// 0 on failure.
KEEL_API uint32_t keel_figure_joint_count(const keel_world *world, keel_figure figure);
KEEL_API const char *keel_figure_joint_name(const keel_world *world, keel_figure figure, uint32_t joint);
KEEL_API bool keel_figure_joint_find(const keel_world *world, keel_figure figure, const char *name, uint32_t *joint);
// Fills `count` matrices, from joint `first` on, as the last step posed them. It costs a read from the device.
KEEL_API bool keel_figure_joints(keel_world *world, keel_figure figure, uint32_t first, uint32_t count,
                                 keel_matrix *matrices);

// ---- Turning a bone yourself. It acts after the layers and before IK, and the bone's descendants turn with it. ----

typedef enum keel_turn_axes {
    KEEL_TURN_FIGURE_AXES, // x is the figure's left, y its up and z its forward, on any rig
    KEEL_TURN_BONE_AXES    // the bone's own, as its file has them
} keel_turn_axes;

typedef struct keel_turn {
    uint32_t size;
    keel_quat rotation;
    keel_turn_axes axes;
    // 0 adds the rotation to the clips' pose. 1 starts from the rest pose instead: that of the whole figure in the
    // figure's axes, so the bone holds still however its parent moves, or else that of the bone on its parent.
    uint32_t replaces;
    float weight;     // from 0 to 1
    float blend_time; // s; 0 takes effect at once
} keel_turn;

#define KEEL_TURN_DEFAULTS                                                                                             \
    ((keel_turn){.size = sizeof(keel_turn), .rotation = {0, 0, 0, 1}, .weight = 1, .blend_time = 0.2f})

// Eases to the turn from any that the bone has, and holds it until it is released. Call it as often as you like.
KEEL_API bool keel_figure_turn_bone(keel_world *world, keel_figure figure, const char *bone, const keel_turn *turn);
// Eases back to the clips' pose.
KEEL_API bool keel_figure_release_bone(keel_world *world, keel_figure figure, const char *bone, float blend_time);
// Fills a turn that started as KEEL_TURN_DEFAULTS with the one that the bone holds. Its weight is 0 for none.
KEEL_API bool keel_figure_get_turn(const keel_world *world, keel_figure figure, const char *bone, keel_turn *turn);

// ---- Morph targets. Clips animate their weights through the layers, as they do bones. ----

// Several of a model's meshes may each have a morph of one name, and the calls below act on them all.
KEEL_API uint32_t keel_figure_morph_count(const keel_world *world, keel_figure figure);
// It lasts until the figure is removed, or the world is restored.
KEEL_API const char *keel_figure_morph_name(const keel_world *world, keel_figure figure, uint32_t morph);
// Eases to the weight over `blend_time` seconds, and holds it whatever the clips do.
KEEL_API bool keel_figure_set_morph(keel_world *world, keel_figure figure, const char *name, float weight,
                                    float blend_time);
// Eases back to the clips' weight.
KEEL_API bool keel_figure_release_morph(keel_world *world, keel_figure figure, const char *name, float blend_time);
// The weight that is held, or else the one that the last step gave it, which costs a read from the device.
KEEL_API bool keel_figure_get_morph(keel_world *world, keel_figure figure, const char *name, float *weight);

#endif
