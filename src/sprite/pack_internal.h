// The packer's steps: find pictures, cut frames, mirror them, lay out pages, and write.
#pragma once

#include "sprite/pack.h"

// Pixels kept round each frame, so that a filter finds no neighbour.
enum { PACK_BORDER = 2 };

typedef struct PackSource {
    char *path, *name;
    int32_t index;
} PackSource;

// A trimmed picture with its border. Equal frames share one.
typedef struct PackBlock {
    Pixels pixels;
    uint64_t hash;
    uint32_t page;
    int x, y;
} PackBlock;

typedef struct PackFrame {
    char *name;
    int32_t index;
    const char *path; // of its source
    uint32_t block;
    int offset_x, offset_y, full_width, full_height; // as in AtlasRegion
} PackFrame;

typedef struct Packer {
    PackOptions options;
    ARRAY(PackSource) sources;
    ARRAY(PackFrame) frames;
    ARRAY(PackBlock) blocks;
    ARRAY(Pixels) pages; // their sizes alone
} Packer;

// Leaves the sources sorted by name and index.
bool pack_find_sources(Packer *packer, const char *source);
bool pack_cut_frames(Packer *packer);
// Adds a frame like `like`, taking the name, which may be NULL after a failure.
bool pack_add_frame(Packer *packer, PackFrame like, char *name);
bool pack_add_mirrored(Packer *packer, PackFrame like, char *name);
bool pack_lay_out(Packer *packer);
bool pack_write(const Packer *packer, const char *atlas_path);
