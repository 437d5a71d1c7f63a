// The insides of a Crowd, for its own files alone.
#pragma once

#include "character/acting.h"
#include "character/briefs.h"
#include "character/crowd.h"
#include "physics/facts.h"

typedef struct FilterSet {
    ARRAY(keel_filter) given; // in the order first set
    bool is_stale;
    uint64_t shape_revision; // of the physics, when their bodies were last checked
    uint32_t body_end;
    Buffer entries, of_body;
} FilterSet;

#define FILTER_BUFFERS(set) &(set).entries, &(set).of_body, (set).body_end

struct Crowd {
    Device *device;
    Physics *physics;
    float dt, gravity;
    keel_vec3 up; // against gravity
    bool is_flat;
    Program *program; // waits for the first character, so that a world without one never compiles it
    Wardrobe wardrobe;
    Acting acting;
    ARRAY(Member) members;
    uint32_t first_free;    // no place before this is free
    ARRAY(uint32_t) owners; // by body: the place of the character whose puppet it is, plus 1
    FilterSet filters;
    ARRAY(keel_impulse) impulses;
    ARRAY(keel_event) events;
    ARRAY(MoverCommand) commands;
    ARRAY(PoseControl) controls; // by the animator's instance
    Buffer command_buffer, record_buffer, placements, trial_command, trial;
    Buffer haunts;
    Briefs briefs;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_MEMBERS(member, crowd)                                                                                     \
    for (Member *member = (crowd)->members.items; (member) < (crowd)->members.items + (crowd)->members.count;          \
         (member)++)
// NOLINTEND(bugprone-macro-parentheses)

// crowd.c. A member with no puppet yet, to be put in a place that is free or just past the end.
bool crowd_prepare(Crowd *crowd, const keel_character_def *def, uint32_t place, Member *member);
// The instance is NO_INDEX for any.
bool crowd_enlist(Crowd *crowd, Member *member, uint32_t place, uint32_t puppet, uint32_t instance);
// Call it after the wardrobe has gained some.
bool crowd_fit_instances(Crowd *crowd);
// Gives the physics a member's present size and place.
bool crowd_refit_puppet(Crowd *crowd, Member *member);
bool crowd_refresh_layers(Crowd *crowd, const Member *member);

// filters.c
bool filters_update(Crowd *crowd);
void filters_free(FilterSet *set);

// impulses.c
bool impulses_add(Crowd *crowd, const Member *source, keel_impulse_kind kind, const Push *push);
bool impulses_gather(Crowd *crowd, Member *member, const MoverRecord *record);
void impulses_sort(Crowd *crowd);
bool impulses_apply(Crowd *crowd);

// hits.c
void hits_gather(const Crowd *crowd, Member *member, const MoverRecord *record);

// riding.c
void riding_remember(const Crowd *crowd, Member *member);
// Lets go of a carrier that was removed, and keeps its place on one that was scaled.
void riding_update(const Crowd *crowd, Member *member);
