// Every reader of outside bytes, behind one call.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Parser {
    const char *name; // also that of its folder under inputs/
    bool (*read)(const char *path);
    // Gives a binary format's last eight bytes, so that a changed input gets past its checksum. NULL for the others.
    uint64_t (*checksum)(const char *bytes, size_t size);
} Parser;

// It ends with {0}.
extern const Parser PARSERS[];

// Reads the bytes as a file called "input", which has hero.glb, fox.png and figure.gltf beside it and the shipped
// assets in the folder above. A refusal that does not name the file ends the program.
bool parser_try(const Parser *parser, const void *bytes, size_t size);
