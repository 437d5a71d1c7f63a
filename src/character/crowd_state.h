// The insides of a Crowd, for its own files alone.
#pragma once

#include "character/crowd.h"
#include "character/member.h"

struct Crowd {
    Device *device;
    Physics *physics;
    float dt, gravity;
    // Both wait for the first character, so that a world without one never compiles them.
    Program *program;
    Animator *animator;
    ARRAY(Costume *) costumes;
    ARRAY(Member) members;
    ARRAY(uint32_t) owners; // by body: the character whose puppet it is, plus 1
    ARRAY(MoverCommand) commands;
    ARRAY(PoseControl) controls;
    Buffer command_buffer, record_buffer, placements;
    size_t record_offset; // in the report
};

// Adds a character whose puppet exists.
bool crowd_enlist(Crowd *crowd, const keel_character_def *def, uint32_t body);
