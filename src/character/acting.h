// What joins a character's skeleton to the world: IK's probes, clip events, blows and root motion.
#pragma once

#include "character/member.h"
#include "physics/physics.h"

typedef struct Crowd Crowd;

// Starts zeroed.
typedef struct Acting {
    ARRAY(keel_event) clip_events; // of the tick that has been decided
    Buffer wearers;                // by the animator's instance: its character's place
} Acting;

void acting_free(Acting *acting);
// Call it when the member at this place has taken an instance.
bool acting_dress(Crowd *crowd, const Member *member, uint32_t place);
// Call it when the member has been put somewhere else.
bool acting_restart(Crowd *crowd, Member *member);

// Keeps a decision's events until its tick has run.
bool acting_note_events(Crowd *crowd, const Member *member, const LayerOutput *output);
// Puts the clips' travel and turn in place of locomotion's.
void acting_follow_root(const Member *member, RootMove root, float dt, LocomotionOutput *wanted);
// Poses every skeleton, once the characters have moved.
void acting_enqueue(Crowd *crowd);
// These two add to the crowd's events.
bool acting_report_clips(Crowd *crowd);
bool acting_report_strikes(Crowd *crowd, const Member *member, const MoverRecord *record);
