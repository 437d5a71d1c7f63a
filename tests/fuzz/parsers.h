// Every parser of untrusted bytes, behind one call.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Parser {
    const char *name; // also that of its folder under inputs/
    bool (*read)(const char *path);
    // Computes a binary format's trailing checksum, so that a mutated input passes that check. NULL for other formats.
    uint64_t (*checksum)(const char *bytes, size_t size);
} Parser;

// It ends with {0}.
extern const Parser PARSERS[];

// Reads the bytes as a file called "input", which has hero.glb, fox.png and figure.gltf beside it and the shipped
// assets in the folder above. A refusal that does not name the file ends the program.
bool parser_try(const Parser *parser, const void *bytes, size_t size);
