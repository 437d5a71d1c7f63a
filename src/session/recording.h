// A play-through as a list of what the player did, and its file. docs/games.md describes the format.
#pragma once

#include "base/memory.h"
#include "session/stored_input.h"

typedef enum DeedKind { DEED_STEER = 1, DEED_REWIND } DeedKind;

typedef struct Deed {
    uint64_t step; // how many ticks had been played, those that were taken back included
    DeedKind kind;
    uint64_t tick; // that a rewind goes back to; 0 is a restart
    StoredInput steering;
} Deed;

// Starts zeroed. Any text may be NULL.
typedef struct Recording {
    char *level, *scene, *character, *device;
    uint64_t build, first_hash, last_hash, step_count;
    uint32_t lanes;
    bool has_hashes;   // set by reading; those of format 1 cannot be compared with this build's
    ARRAY(Deed) deeds; // in order
} Recording;

// By its first bytes.
bool recording_is_file(const char *path);
bool recording_read(Recording *recording, const char *path);
bool recording_write(const Recording *recording, const char *path);
void recording_free(Recording *recording);
