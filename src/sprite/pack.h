// Makes an atlas from pictures, and pictures from an atlas. Neither ever writes over its input.
#pragma once

#include "sprite/flipbook.h"

typedef struct PackOptions {
    bool mirrors;
    Facing art_faces;
    int grid[2];   // pixels in a cell of each sheet; 0 for whole pictures
    int page_side; // the most, unless a frame needs more; 0 for 2048
} PackOptions;

// The source is a folder or one picture. Pages are written beside the atlas, and the atlas last.
bool atlas_pack(const char *source, const char *atlas_path, const PackOptions *options);
// Writes each region as NAME_INDEX.png or NAME.png, upright, untrimmed and with straight alpha.
bool atlas_unpack(const Atlas *atlas, const char *folder);
