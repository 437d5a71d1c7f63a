// Finds the images to pack, and derives each one's animation name and frame index from its path.
#include "io/file.h"
#include "io/text.h"
#include "platform/folder.h"
#include "platform/platform.h"
#include "sprite/frame_name.h"
#include "sprite/pack_internal.h"

#include <ctype.h>

typedef struct Folder {
    const struct Folder *parent;
    const char *path;
    const char *prefix; // of its regions' names: "" at the top, else "dog/walk/"
} Folder;

static bool is_frame(const char *path) {
    const char *dot = strrchr(path, '.'), *extension = dot ? dot + 1 : "";
    if (is_listed(extension, strcasecmp, TEXTS("webp", "tif", "tiff", "svg", "avif"))) {
        log_warning("%s is left out: save it as PNG", path);
    }
    bool is_pipe = platform_is_special_file(path) && !path_is_link(path);
    return is_listed(extension, strcasecmp, TEXTS("png", "jpg", "jpeg", "bmp", "tga", "gif")) && !is_pipe &&
           !pixels_is_page(path);
}

static bool add_source(Packer *packer, const char *path) {
    if (!ARRAY_PUSH(packer->sources, (PackSource){.index = -1})) {
        return false;
    }
    PackSource *source = &packer->sources.items[packer->sources.count - 1];
    const char *name = path_name(path), *dot = strrchr(name, '.');
    source->path = text_copy(path);
    source->name = text_format("%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    return source->path && source->name;
}

static bool rename_source(PackSource *source, const char *prefix, const char *name, size_t length, int32_t index) {
    char *whole = text_format("%s%.*s", prefix, (int)length, name);
    free(source->name);
    source->name = whole;
    source->index = index;
    return whole != NULL;
}

static bool differ_only_in_digits(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b)) {
            return *a == *b;
        }
    }
}

// True for attack1_0 and attack2_0, which are two animations. False for tile_1_0 and tile_2_0, where it is a row
// number.
static bool are_numbered_animations(const char *a, const char *b) {
    FrameNumber number = frame_number(a);
    size_t letters = number.stem_length;
    while (letters > 0 && isdigit((unsigned char)a[letters - 1])) {
        letters--;
    }
    return number.is_explicit && letters > 0 && isalpha((unsigned char)a[letters - 1]) &&
           strncasecmp(a, b, number.stem_length + 1) != 0;
}

// Whether a folder's images are one animation, named after the folder: tile000 and tile001, but not walk_1 and idle_1.
static bool is_one_sequence(const Folder *folder, const PackSource *sources, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        if (!differ_only_in_digits(sources[0].name, sources[i].name) ||
            are_numbered_animations(sources[0].name, sources[i].name)) {
            return false;
        }
    }
    return count > 1 || strpbrk(sources->name, "0123456789") || strcasecmp(sources->name, path_name(folder->path)) == 0;
}

static bool has_numbered_sibling(const PackSource *sources, uint32_t count, uint32_t own) {
    size_t length = frame_number(sources[own].name).stem_length;
    for (uint32_t i = 0; i < count; i++) {
        if (i != own && strncmp(sources[i].name, sources[own].name, length) == 0) {
            FrameNumber number = frame_number(sources[i].name);
            if (number.value >= 0 && number.stem_length == length) {
                return true;
            }
        }
    }
    return false;
}

static bool name_frames_by_file(const Folder *folder, PackSource *sources, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        FrameNumber number = frame_number(sources[i].name);
        sources[i].index = number.is_explicit || has_numbered_sibling(sources, count, i) ? number.value : -1;
    }
    char *folder_name = folder_real_name(folder->path);
    bool ok = folder_name != NULL;
    for (PackSource *source = sources; ok && source < sources + count; source++) {
        size_t length = source->index < 0 ? strlen(source->name) : frame_number(source->name).stem_length;
        bool repeats_folder = folder->parent && source->index >= 0 && strlen(folder_name) == length &&
                              strncasecmp(source->name, folder_name, length) == 0;
        if (length > 0 && !repeats_folder) {
            ok = rename_source(source, folder->prefix, source->name, length, source->index);
        } else {
            const char *name = folder->parent ? folder->prefix : folder_name;
            ok = rename_source(source, "", name, strlen(name) - (folder->parent != NULL), source->index);
        }
    }
    free(folder_name);
    return ok;
}

static int compare_sources(const void *left, const void *right) {
    const PackSource *a = left, *b = right;
    int order = natural_compare(a->name, b->name);
    order = order ? order : COMPARE(a->index, b->index);
    return order ? order : strcmp(a->path, b->path);
}

static bool name_frames(const Folder *folder, PackSource *sources, uint32_t count) {
    qsort(sources, count, sizeof *sources, compare_sources);
    if (!folder->parent || !is_one_sequence(folder, sources, count)) {
        return name_frames_by_file(folder, sources, count);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = rename_source(&sources[i], "", folder->prefix, strlen(folder->prefix) - 1, (int32_t)i + 1);
    }
    return ok;
}

static bool scan_folder(Packer *packer, const Folder *folder);

// A "left" or "right" folder becomes a facing suffix: walk/left holds the animation walk_left.
static char *subfolder_prefix(const Folder *parent, const char *name) {
    const char *facing = strcasecmp(name, "left") == 0 ? "left" : strcasecmp(name, "right") == 0 ? "right" : NULL;
    return facing && parent->parent ? text_format("%.*s_%s/", (int)strlen(parent->prefix) - 1, parent->prefix, facing)
                                    : text_format("%s%s/", parent->prefix, name);
}

static bool scan_subfolder(Packer *packer, const Folder *parent, const char *path) {
    for (const Folder *ancestor = parent; ancestor; ancestor = ancestor->parent) {
        if (path_is_same(ancestor->path, path)) {
            return true; // a symbolic link to an ancestor, which would loop
        }
    }
    char *prefix = subfolder_prefix(parent, path_name(path));
    bool ok = prefix && scan_folder(packer, &(Folder){parent, path, prefix});
    free(prefix);
    return ok;
}

static bool scan_folder(Packer *packer, const Folder *folder) {
    TextList paths = {0};
    uint32_t first = packer->sources.count;
    bool ok = folder_list(folder->path, &paths);
    for (uint32_t i = 0; ok && i < paths.count; i++) {
        char *path = text_format("%s%s%s", folder->path, ends_with(folder->path, "/") ? "" : "/", paths.items[i]);
        free(paths.items[i]);
        paths.items[i] = path;
        ok = path && (folder_exists(path) || !is_frame(path) || add_source(packer, path));
    }
    uint32_t count = packer->sources.count - first;
    ok = ok && (count == 0 || name_frames(folder, packer->sources.items + first, count));
    for (uint32_t i = 0; ok && i < paths.count; i++) {
        ok = !folder_exists(paths.items[i]) || scan_subfolder(packer, folder, paths.items[i]);
    }
    text_list_free(&paths);
    return ok;
}

static bool check_source(const PackSource *source, const PackSource *before) {
    const char *name = source->name;
    if (!name[0] || strpbrk(name, ":\n\r") || isspace((unsigned char)name[0]) ||
        isspace((unsigned char)name[strlen(name) - 1])) {
        return FAIL("%s: a region cannot be called \"%s\": a name has no colon or line break, and no space at either "
                    "end. Rename it",
                    source->path, name);
    }
    if (!text_is_utf8(name)) {
        return FAIL("%s: its name is not UTF-8, as an atlas is. Rename it", source->path);
    }
    if (!before || strcmp(before->name, name) != 0 || (before->index != source->index && before->index >= 0)) {
        return true;
    }
    return before->index == source->index
               ? FAIL("%s and %s would both be \"%s\", index %d. Rename one", before->path, source->path, name,
                      source->index)
               : FAIL("%s has no number, but has the name of the animation \"%s\" of %s. Rename it or move it away",
                      before->path, name, source->path);
}

bool pack_find_sources(Packer *packer, const char *source) {
    if (!(platform_is_file(source) ? add_source(packer, source) : scan_folder(packer, &(Folder){NULL, source, ""}))) {
        return false;
    }
    if (packer->sources.count == 0) {
        return FAIL("%s: there are no pictures in it to pack (PNG, JPEG, BMP, TGA or GIF)", source);
    }
    PackSource *sources = packer->sources.items;
    qsort(sources, packer->sources.count, sizeof *sources, compare_sources);
    for (uint32_t i = 0; i < packer->sources.count; i++) {
        if (!check_source(&sources[i], i ? &sources[i - 1] : NULL)) {
            return false;
        }
    }
    return true;
}
