// A recording: the player's inputs and rewinds, in order. docs/games.md describes its file.
#pragma once

#include "base/memory.h"
#include "session/stored_input.h"

typedef enum EntryKind { ENTRY_INPUT = 1, ENTRY_REWIND } EntryKind;

typedef struct RecordingEntry {
    uint64_t step; // ticks run before it, including those that were rewound
    EntryKind kind;
    uint64_t tick; // the target of a rewind; 0 is a restart
    StoredInput held_input;
} RecordingEntry;

// Part of the file format: add fields only at the end.
typedef struct RecordingHeader {
    uint64_t build, first_hash, last_hash, step_count;
    uint32_t lanes, reserved;
} RecordingHeader;

// Starts zeroed. Any text may be NULL.
typedef struct Recording {
    char *level, *scene, *character, *device;
    RecordingHeader header;
    bool has_hashes;               // set by reading; those of format 1 cannot be compared with this build's
    ARRAY(RecordingEntry) entries; // in order
} Recording;

// Looks only at the magic number.
bool recording_is_file(const char *path);
bool recording_read(Recording *recording, const char *path);
bool recording_write(const Recording *recording, const char *path);
void recording_free(Recording *recording);
