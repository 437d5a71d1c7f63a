// What a character file says of an action besides its clip: combos, cancel windows, a lock, and what it strikes with.
// All zeros is an action that any press interrupts, that leaves movement free, and that strikes with the fist.
#pragma once

#include "asset/model/model.h"

enum { RIG_NAME_SIZE = 32 };
enum { MAX_COMBOS = 4, MAX_CANCELS = 4, MAX_CANCELLERS = 8, MAX_STRIKERS = 24 };

// In fractions of the part of the clip that plays, so that it follows the action's pace and duration.
typedef struct ActionWindow {
    float from, to;
} ActionWindow;

typedef struct ActionCombo {
    ActionWindow window;
    uint32_t next;   // an action's number
    uint32_t button; // the action whose press leads there, or OWN_BUTTON
} ActionCombo;

// The action whose press started the one that is playing.
#define OWN_BUTTON UINT32_MAX

typedef struct ActionCancel {
    ActionWindow window;
    bool by_any_action, by_move, by_jump;
    uint32_t action_count;
    uint32_t actions[MAX_CANCELLERS];
} ActionCancel;

typedef struct ActionLock {
    ActionWindow window;
    float slowing; // the fraction of its speed that the character loses
    bool stops_turning, stops_jumping;
} ActionLock;

typedef enum StrikerKind {
    STRIKER_SPHERE, // a hand, a foot or a head; its hull strikes instead, if the character has hulls
    STRIKER_BOX,
    STRIKER_HELD,      // the attachments on the node and its descendants
    STRIKER_ATTACHMENT // the attachment of this name
} StrikerKind;

// A hitbox on a bone.
typedef struct RigStriker {
    StrikerKind kind;
    uint32_t blows; // a bit for each of the clip's hit windows in which it strikes
    int32_t node;
    Affine box;   // in the node's space, as in a StrikeShape. A sphere has only the translation
    float radius; // of a sphere, in the model's space
    char name[RIG_NAME_SIZE];
} RigStriker;

typedef struct ActionRules {
    uint32_t combo_count, cancel_count, striker_count;
    ActionCombo combos[MAX_COMBOS];
    ActionCancel cancels[MAX_CANCELS];
    bool has_cancels; // it can be cancelled only as they say, even if there are none
    float buffer;     // seconds for which an early press waits; 0 is until the action ends
    ActionLock lock;
    RigStriker strikers[MAX_STRIKERS];
} ActionRules;
