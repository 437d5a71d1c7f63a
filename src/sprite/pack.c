// The order of the packer's steps, and the frames that it adds: mirrored ones, and "default".
#include "io/file.h"
#include "sprite/frame_name.h"
#include "sprite/pack_internal.h"

#include <string.h>
#include <strings.h>

static const char *const ENDINGS[] = {[FACING_RIGHT] = "_right", [FACING_LEFT] = "_left"};

static const PackFrame *find_frame(const Packer *packer, uint32_t among, const char *name) {
    for (uint32_t i = 0; i < among; i++) {
        if (strcmp(packer->frames.items[i].name, name) == 0) {
            return &packer->frames.items[i];
        }
    }
    return NULL;
}

static bool has_side(const char *name) {
    return name_ends_with(name, ENDINGS[FACING_RIGHT]) || name_ends_with(name, ENDINGS[FACING_LEFT]);
}

static bool name_side(Packer *packer, PackFrame *frame) {
    char *sided = text_format("%s%s", frame->name, ENDINGS[packer->options.art_faces]);
    if (!sided) {
        return false;
    }
    free(frame->name);
    frame->name = sided;
    return true;
}

static bool check_side_is_free(const Packer *packer, const PackFrame *frame) {
    char *sided = text_format("%s%s", frame->name, ENDINGS[packer->options.art_faces]);
    const PackFrame *other = sided ? find_frame(packer, packer->frames.count, sided) : NULL;
    bool ok = sided && (!other || FAIL("%s and %s would both be \"%s\". Rename one", frame->path, other->path, sided));
    free(sided);
    return ok;
}

// A side that was drawn is never replaced.
static bool add_other_side(Packer *packer, PackFrame frame, uint32_t drawn) {
    Facing side = name_ends_with(frame.name, ENDINGS[FACING_LEFT]) ? FACING_LEFT : FACING_RIGHT;
    char *name = text_format("%.*s%s", (int)(strlen(frame.name) - strlen(ENDINGS[side])), frame.name, ENDINGS[!side]);
    if (name && find_frame(packer, drawn, name)) {
        free(name);
        return true;
    }
    return pack_add_mirrored(packer, frame, name);
}

// Run_Left is a side that was drawn.
static void lower_side(char *name) {
    for (size_t side = 0, length = strlen(name); side < COUNT_OF(ENDINGS); side++) {
        size_t size = strlen(ENDINGS[side]);
        if (length >= size && strcasecmp(name + length - size, ENDINGS[side]) == 0) {
            memcpy(name + length - size, ENDINGS[side], size + 1);
        }
    }
}

static bool needs_side(const PackFrame *frame) {
    return !has_side(frame->name) && strcmp(frame->name, "default") != 0;
}

static bool mirror_frames(Packer *packer) {
    uint32_t drawn = packer->frames.count;
    for (uint32_t i = 0; i < drawn; i++) {
        lower_side(packer->frames.items[i].name);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < drawn; i++) {
        ok = !needs_side(&packer->frames.items[i]) || check_side_is_free(packer, &packer->frames.items[i]);
    }
    for (uint32_t i = 0; ok && i < drawn; i++) {
        ok = !needs_side(&packer->frames.items[i]) || name_side(packer, &packer->frames.items[i]);
    }
    for (uint32_t i = 0; ok && i < drawn; i++) {
        ok = !has_side(packer->frames.items[i].name) || add_other_side(packer, packer->frames.items[i], drawn);
    }
    return ok;
}

// libGDX games measure an entity by this region. It is the first frame of idle, or else of the first animation.
static bool add_default(Packer *packer) {
    static const char *const choices[] = {"idle", "idle_right", "idle_left"};
    if (find_frame(packer, packer->frames.count, "default")) {
        return true;
    }
    const PackFrame *chosen = NULL;
    for (size_t i = 0; !chosen && i < COUNT_OF(choices); i++) {
        for (uint32_t at = 0; !chosen && at < packer->frames.count; at++) {
            chosen = strcasecmp(packer->frames.items[at].name, choices[i]) == 0 ? &packer->frames.items[at] : NULL;
        }
    }
    PackFrame frame = chosen ? *chosen : packer->frames.items[0];
    frame.index = -1;
    return pack_add_frame(packer, frame, text_copy("default"));
}

static int compare_frames(const void *left, const void *right) {
    const PackFrame *a = left, *b = right;
    int order = natural_compare(a->name, b->name);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void release(Packer *packer) {
    for (uint32_t i = 0; i < packer->sources.count; i++) {
        free(packer->sources.items[i].path);
        free(packer->sources.items[i].name);
    }
    for (uint32_t i = 0; i < packer->frames.count; i++) {
        free(packer->frames.items[i].name);
    }
    for (uint32_t i = 0; i < packer->blocks.count; i++) {
        free(packer->blocks.items[i].pixels.rgba);
    }
    free(packer->sources.items);
    free(packer->frames.items);
    free(packer->blocks.items);
    free(packer->pages.items);
}

bool atlas_pack(const char *source, const char *atlas_path, const PackOptions *options) {
    const char *name = path_name(atlas_path);
    if (!name_ends_with(name, ".atlas") || strpbrk(name, ":\\\n\r") || name[0] == ' ') {
        return FAIL("%s: an atlas's name must end in \".atlas\", start with no space, and have no colon or backslash",
                    atlas_path);
    }
    Packer packer = {.options = *options};
    bool ok = pack_find_sources(&packer, source) && pack_cut_frames(&packer) &&
              (!options->mirrors || mirror_frames(&packer)) && add_default(&packer);
    if (ok) {
        qsort(packer.frames.items, packer.frames.count, sizeof(PackFrame), compare_frames);
    }
    ok = ok && pack_lay_out(&packer) && pack_write(&packer, atlas_path);
    release(&packer);
    return ok;
}
