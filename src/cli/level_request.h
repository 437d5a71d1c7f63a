// The level that a command line asks for, with the demo's rules for it.
#pragma once

#include "cli/arguments.h"
#include "keel/session.h"
#include "session/recording.h"

// `level` points into this struct, so it must not be copied.
typedef struct LevelRequest {
    keel_level level;
    keel_world_def world;
    Recording recording; // if the operand is one
    char *name;
} LevelRequest;

// With a NULL operand, it is the demo's 3D level. Free it even after a failure.
bool level_request_read(LevelRequest *request, const Arguments *arguments, const char *operand);
void level_request_free(LevelRequest *request);
