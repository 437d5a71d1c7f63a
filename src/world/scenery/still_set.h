// Sorts static bodies and resting props into the groups that snapshots share. An edit renews only its own group, and a
// world that is never drawn has none.
#pragma once

#include "world/scenery/slot_set.h"
#include "world/shared_surfaces.h"
#include "world/snapshot.h"

enum { STILL_GROUP_SIZE = 256 };

typedef struct SharedGroup {
    StillGroup shown;
    _Atomic uint32_t users;
    const uint32_t *bodies, *serials; // for each of its poses: the body's index, and its serial
    SurfaceList surfaces;
} SharedGroup;

// A member is twice a body's index, or twice a prop's slot plus 1.
typedef struct GroupMembers {
    uint32_t count;
    uint32_t members[STILL_GROUP_SIZE];
    float low[3], high[3]; // round their positions
    bool is_stale;
} GroupMembers;

// Starts zeroed.
typedef struct StillSet {
    bool is_tracking;       // until then no edit is noted, and the next update takes in everything
    uint64_t revision;      // of the groups
    uint64_t change_serial; // is new after any update that found an edit
    uint64_t body_serial;   // and this, after one that found an edit of a body
    bool has_edits, has_body_edits;
    ARRAY(SharedGroup *) groups;
    ARRAY(GroupMembers) lists; // for each group
    ARRAY(uint32_t) group_of;  // by member: its group plus 1, or 0
    ARRAY(uint32_t) noted;     // the members to look at again
    SlotSet is_noted;
    SlotSet moving_props, lit_props; // by slot: those in no group, and those whose models' lights shine
    SlotSet waters;                  // by body: their poses are in groups, but not their shapes
} StillSet;

// ---- still_sorting.c ----
// Call these when anything changes about a static body, a prop, or how a body is drawn. They cannot fail.
void still_set_note_body(StillSet *set, uint32_t body);
void still_set_note_prop(StillSet *set, uint32_t slot);
// Whether the prop is in a group, or known to be moving.
bool still_set_has_prop(const StillSet *set, uint32_t slot);
// Takes in what was noted.
bool still_set_update(keel_world *world);
void still_set_free(StillSet *set);

// ---- still_group.c ----
// It has one user.
SharedGroup *still_group_create(keel_world *world, const GroupMembers *list);
// It may be NULL. Any thread may release one.
void still_group_release(const StillGroup *shown);
