// Packs images into an atlas, and unpacks an atlas into images. Each writes one set of outputs (io/output.h).
#pragma once

#include "sprite/flipbook.h"

typedef struct PackOptions {
    bool mirrors;     // adds a mirrored copy of each animation, to make NAME_left and NAME_right
    Facing art_faces; // the way that the source images face
    int grid[2];      // the cell size in pixels, for sprite sheets; 0 takes each image as one frame
    int page_side;    // the largest page side in pixels, unless a frame needs more; 0 for 2048
} PackOptions;

// The source is a folder or one image. The pages are written beside the atlas file.
bool atlas_pack(const char *source, const char *atlas_path, const PackOptions *options);
// Writes each region as NAME_INDEX.png or NAME.png: unrotated, untrimmed and with straight alpha.
bool atlas_unpack(const Atlas *atlas, const char *folder);
