// Works out an action's blows from its clip: which limbs it swings, when, and the shapes that they strike with.
#pragma once

#include "asset/rig/rig.h"

// The limbs to strike with. A mask has a bit for each limb of a BlowFinder.
typedef uint32_t LimbMask;

enum { MAX_SWUNG_LIMBS = MAX_RIG_LIMBS + 3 };

// Holds no pointer into the model's clips, so more may be added while it is open.
typedef struct BlowFinder {
    const Model *model;
    const Rig *rig;
    uint32_t limb_count;
    RigLimb limbs[MAX_SWUNG_LIMBS]; // the rig's, and then its head, its tail, and a fist that is on none of them
    float tips[MAX_SWUNG_LIMBS][3]; // each in its node's space
    Transform *locals;
    Affine *worlds;
    bool *is_inside;        // for each node: whether it is in the subtree that is being measured
    bool *is_prop;          // for each mesh: whether it is a weapon in that subtree
    struct LimbPath *paths; // for each limb
} BlowFinder;

// Close it even if it fails.
bool blows_open(BlowFinder *finder, const Model *model, const Rig *rig);
void blows_close(BlowFinder *finder);

// The limbs that a word such as "left_hand", "feet" or "tail" means. False if it is not one of LIMB_WORDS.
bool blows_find_limbs(const BlowFinder *finder, const char *word, LimbMask *limbs);
static const char *const LIMB_WORDS[] = {"left_hand", "right_hand", "hands", "left_foot", "right_foot",
                                         "feet",      "head",       "tail",  NULL};
// The limbs whose hand, foot or head is this node or, with `or_carry`, that carry it.
LimbMask blows_limbs_at(const BlowFinder *finder, int32_t node, bool or_carry);

// Whether the clip has a hit_begin event.
bool blows_are_timed(const RigClip *clip);
// Gives the clip hit events round the main stroke of these limbs, or of any for 0. `name` is the action's.
bool blows_guess_time(BlowFinder *finder, const char *name, LimbMask limbs, RigClip *clip);
// Gives each of the clip's hit windows the limbs that it swings. `may_use_legs` allows those that an action drives only
// if it is whole_body.
bool blows_guess_limbs(BlowFinder *finder, const char *name, const RigClip *clip, bool may_use_legs,
                       ActionRules *rules);

// These add strikers for all of the clip's hit windows, and fail if there are too many.
bool blows_add_limbs(BlowFinder *finder, const RigClip *clip, LimbMask limbs, ActionRules *rules);
bool blows_add_node(BlowFinder *finder, const RigClip *clip, int32_t node, ActionRules *rules);
bool blows_add_attachment(const char *name, ActionRules *rules);
// The sphere that the rig's punch analysis fitted, and what that hand holds.
bool blows_add_fist(const Model *model, const Rig *rig, ActionRules *rules);

// The names of the bones, parts and attachments that it strikes with, each once. Returns how many.
uint32_t blows_list_names(const Model *model, const ActionRules *rules, const char *names[MAX_STRIKERS]);
