// One character, on the host.
#pragma once

#include "animation/layers.h"
#include "character/locomotion.h"

// A model and what was guessed about it, shared by the characters that use it.
typedef struct Costume {
    char *name;
    Model *model;
    Rig rig;
    uint32_t skeleton;
} Costume;

// It has no pointers or padding, so its bytes can be hashed and saved.
typedef struct MemberControls {
    float move[2], look_at[3];
    uint32_t gait, looking;
    uint32_t jump_held, action_held;
    uint32_t jump_pressed, action_pressed; // since the last tick, however briefly
} MemberControls;

// All that a decision changes.
typedef struct Mind {
    Locomotion locomotion;
    Layers layers;
    uint32_t punch; // the start counter that `struck` belongs to
    uint32_t struck[MAX_STRUCK];
} Mind;

typedef struct Member {
    keel_character_def def; // without its texts
    const Costume *costume;
    LocomotionSettings locomotion;
    MoverSettings mover;
    ModelFit fit;
    MemberControls controls;
    Mind mind, decided;
    MoverRecord record;
} Member;

// `first_joint` is where the animator keeps its matrices, and `body` is its puppet.
Member member_start(const keel_character_def *def, const Costume *costume, uint32_t first_joint, uint32_t body);
bool member_set_input(Member *member, const keel_input *input);
void member_decide(Member *member, float dt, float gravity, MoverCommand *command, PoseControl *control);
void member_conclude(Member *member, const MoverRecord *record);
keel_character_state member_state(const Member *member);
