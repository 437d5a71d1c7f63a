// What the steps of guessing a rig share. Positions are in the model's units, after the rig's rotation so far.
#pragma once

#include "asset/rig/rig.h"
#include "base/memory.h"
#include "base/vector.h"

typedef enum BodyPart { PART_OTHER, PART_LEG, PART_SPINE, PART_NECK, PART_HEAD, PART_ARM, PART_HAND } BodyPart;

#define PART_BIT(part) (1U << (part))
#define ARM_BITS (PART_BIT(PART_ARM) | PART_BIT(PART_HAND))
#define HEAD_BITS (PART_BIT(PART_NECK) | PART_BIT(PART_HEAD))

typedef struct Bone {
    BodyPart label; // what the node itself is; PART_OTHER for a finger, a cape or a prop
    BodyPart part;  // its label, or else its parent's part
    uint32_t below; // the PART_BIT of each descendant's label
    bool matters;   // it moves some mesh, or the model has none
} Bone;

// A point on the underside of a foot: a vertex, or a joint where the model has no mesh.
typedef struct Sole {
    const ModelVertex *vertex;
    uint32_t node;
} Sole;

// Clips are measured at this many even steps, and at both ends.
enum { STUDY_STEPS = 96, MAX_SOLES = 128 };

typedef struct Study {
    const Model *model;
    const RigHints *hints;
    Rig *rig;
    Bone *bones;       // one a node
    Transform *locals; // one a node
    Affine *worlds;    // one a node: the last pose
    uint32_t sole_count;
    Sole soles[MAX_SOLES];
    vec3s (*paths)[MAX_SOLES]; // one a step: where each sole was in the last clip traced
} Study;

void study_pose(Study *study, int32_t clip, float time);
// Brings the worlds up to date with the locals.
void study_compose(Study *study);
void study_pose_idle(Study *study);
float study_step_time(const RigClip *clip, uint32_t step);
vec3s study_node(const Study *study, uint32_t node);
vec3s study_vertex(const Study *study, const ModelVertex *vertex);
vec3s study_sole(const Study *study, uint32_t sole);
// The turn and scale of a node's space; for -1, of the space that the top nodes are in.
mat3s study_basis(const Study *study, int32_t node);
vec3s study_into_node(const Study *study, uint32_t node, vec3s point);
// Whether a node is the top of a limb, for a set of PART_BITs.
bool study_starts_limb(const Study *study, uint32_t node, uint32_t parts);
// The first node with this label, or -1.
int32_t study_first(const Study *study, BodyPart label);

// How well a clip's name suits a role; 0 or less if it does not.
int rig_score_clip(const Model *model, const ModelClip *clip, RigRole role);

// The steps, in order.
void rig_choose_clips(Study *study);
void rig_label_bones(Study *study);
void rig_hide_props(Study *study);
void rig_stand(Study *study);
void rig_label_by_shape(Study *study);
void rig_assign_layers(Study *study);
void rig_find_chains(Study *study);

void rig_trim_jumps(Study *study);
bool rig_improvise(Study *study, Model *model);
void rig_fill_stand_ins(Rig *rig);
void rig_measure_gaits(Study *study);
void rig_find_strike(Study *study);

// Sets every bone's `part` and `below` from the labels, and drops labels that the hierarchy belies.
void rig_settle_labels(Study *study);
// Which way a gait moves the body over the ground; zero if its feet do not say.
vec3s rig_gait_heading(Study *study, const RigClip *clip);
// The time in a gait when the feet are most nearly side by side.
float rig_passing_time(Study *study, const RigClip *clip);
// The time in a gait when the feet are furthest off the ground.
float rig_leaping_time(Study *study, const RigClip *clip);
// Each pair is a role, and another whose clip it takes if it has none.
void rig_borrow(Rig *rig, const RigRole pairs[][2], size_t count);

void rig_find_soles(Study *study);
