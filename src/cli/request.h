// The level that a command line asks for, with the demo's rules for it.
#pragma once

#include "cli/arguments.h"
#include "keel/session.h"
#include "session/recording.h"

// The level points into it, so it must not be copied.
typedef struct Request {
    keel_level level;
    keel_world_def world;
    Recording recording; // if the operand is one
    char *name;
} Request;

// With a NULL operand, it is the demo's 3D level. Free it even after a failure.
bool request_read(Request *request, const Arguments *arguments, const char *operand);
void request_free(Request *request);
