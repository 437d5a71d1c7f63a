// The packer's state and its steps: find images, cut frames, mirror them, lay out pages, and write.
#pragma once

#include "sprite/pack.h"

// Pixels of padding around each frame, so that texture filtering never samples a neighbouring frame.
enum { PACK_BORDER = 2 };

typedef struct PackSource {
    char *path, *name;
    int32_t index;
} PackSource;

// A trimmed image with its padding, and its position on a page. Identical frames share one.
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
    ARRAY(Pixels) pages; // sizes only; `rgba` is NULL
} Packer;

// Leaves the sources sorted by name and index.
bool pack_find_sources(Packer *packer, const char *source);
bool pack_cut_frames(Packer *packer);
// Both add a copy of `like` and take ownership of `name`. A NULL name, from a failed allocation, makes them fail.
bool pack_add_frame(Packer *packer, PackFrame like, char *name);
bool pack_add_mirrored(Packer *packer, PackFrame like, char *name);
bool pack_lay_out(Packer *packer);
bool pack_write(const Packer *packer, const char *atlas_path);
