// Runs the packer's steps, and adds the generated frames: mirrored ones, and "default".
#include "io/file.h"
#include "io/text.h"
#include "sprite/frame_name.h"
#include "sprite/pack_internal.h"

static const char *const FACING_SUFFIXES[] = {[FACING_RIGHT] = "_right", [FACING_LEFT] = "_left"};

static const PackFrame *find_frame(const Packer *packer, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(packer->frames.items[i].name, name) == 0) {
            return &packer->frames.items[i];
        }
    }
    return NULL;
}

static bool has_facing(const char *name) {
    return ends_with(name, FACING_SUFFIXES[FACING_RIGHT]) || ends_with(name, FACING_SUFFIXES[FACING_LEFT]);
}

static bool append_facing(Packer *packer, PackFrame *frame) {
    char *suffixed = text_format("%s%s", frame->name, FACING_SUFFIXES[packer->options.art_faces]);
    if (!suffixed) {
        return false;
    }
    free(frame->name);
    frame->name = suffixed;
    return true;
}

static bool check_suffixed_name_is_free(const Packer *packer, const PackFrame *frame) {
    char *suffixed = text_format("%s%s", frame->name, FACING_SUFFIXES[packer->options.art_faces]);
    const PackFrame *other = suffixed ? find_frame(packer, packer->frames.count, suffixed) : NULL;
    bool ok =
        suffixed && (!other || FAIL("%s and %s would both be \"%s\". Rename one", frame->path, other->path, suffixed));
    free(suffixed);
    return ok;
}

// Mirrors the frame, unless the sources already have the opposite facing.
static bool add_opposite_facing(Packer *packer, PackFrame frame, uint32_t source_count) {
    Facing facing = ends_with(frame.name, FACING_SUFFIXES[FACING_LEFT]) ? FACING_LEFT : FACING_RIGHT;
    char *name = text_format("%.*s%s", (int)(strlen(frame.name) - strlen(FACING_SUFFIXES[facing])), frame.name,
                             FACING_SUFFIXES[!facing]);
    if (name && find_frame(packer, source_count, name)) {
        free(name);
        return true;
    }
    return pack_add_mirrored(packer, frame, name);
}

// Turns "Run_Left" into "Run_left", so that it counts as having a facing.
static void lowercase_facing(char *name) {
    for (size_t facing = 0, length = strlen(name); facing < COUNT_OF(FACING_SUFFIXES); facing++) {
        size_t size = strlen(FACING_SUFFIXES[facing]);
        if (length >= size && strcasecmp(name + length - size, FACING_SUFFIXES[facing]) == 0) {
            memcpy(name + length - size, FACING_SUFFIXES[facing], size + 1);
        }
    }
}

static bool needs_facing(const PackFrame *frame) {
    return !has_facing(frame->name) && strcmp(frame->name, "default") != 0;
}

static bool mirror_frames(Packer *packer) {
    uint32_t source_count = packer->frames.count;
    for (uint32_t i = 0; i < source_count; i++) {
        lowercase_facing(packer->frames.items[i].name);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < source_count; i++) {
        ok = !needs_facing(&packer->frames.items[i]) || check_suffixed_name_is_free(packer, &packer->frames.items[i]);
    }
    for (uint32_t i = 0; ok && i < source_count; i++) {
        ok = !needs_facing(&packer->frames.items[i]) || append_facing(packer, &packer->frames.items[i]);
    }
    for (uint32_t i = 0; ok && i < source_count; i++) {
        ok = !has_facing(packer->frames.items[i].name) ||
             add_opposite_facing(packer, packer->frames.items[i], source_count);
    }
    return ok;
}

// libGDX games size an entity by its "default" region. It is the first frame of idle, or else of the first animation.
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
    return order ? order : COMPARE(a->index, b->index);
}

static void free_packer(Packer *packer) {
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
    if (!ends_with(name, ".atlas") || strpbrk(name, ":\\\n\r") || name[0] == ' ' || !text_is_utf8(name)) {
        return FAIL(
            "%s: an atlas's name must be UTF-8, end in \".atlas\", start with no space, and have no colon or backslash",
            atlas_path);
    }
    Packer packer = {.options = *options};
    bool ok = pack_find_sources(&packer, source) && pack_cut_frames(&packer) &&
              (!options->mirrors || mirror_frames(&packer)) && add_default(&packer);
    if (ok) {
        qsort(packer.frames.items, packer.frames.count, sizeof(PackFrame), compare_frames);
    }
    ok = ok && pack_lay_out(&packer) && pack_write(&packer, atlas_path);
    free_packer(&packer);
    return ok;
}
