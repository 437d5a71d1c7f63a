// Writes each of an atlas's regions to its own PNG file.
#include "io/output.h"
#include "platform/folder.h"
#include "platform/leftovers.h"
#include "sprite/pack.h"

#include <string.h>

// A region's name as a path that cannot escape the folder: ".." and a leading slash become underscores.
static char *file_stem(const Atlas *atlas, const AtlasRegion *region) {
    char *stem = region->index < 0 ? text_copy(region->name) : text_format("%s_%d", region->name, region->index);
    bool was_changed = stem && stem[0] == '/';
    if (was_changed) {
        stem[0] = '_';
    }
    for (char *dots = stem; dots && (dots = strstr(dots, "../")); dots++) {
        if (dots == stem || dots[-1] == '/') {
            dots[0] = dots[1] = '_';
            was_changed = true;
        }
    }
    if (was_changed) {
        log_warning("%s:%u: \"%s\" would lead out of the folder, so it is written as %s.png", atlas->path, region->line,
                    region->name, stem);
    }
    // Normalise "a//b" and "a/./b" to "a/b", so that a clash between them is detected.
    for (char *part = stem; part;) {
        size_t empty = part[0] == '/' ? 1 : strncmp(part, "./", 2) == 0 ? 2 : 0;
        memmove(part, part + empty, strlen(part + empty) + 1);
        if (!empty) {
            part = strchr(part, '/');
            part += part != NULL;
        }
    }
    return stem;
}

static bool is_taken(const Atlas *atlas, const TextList *paths, const char *path) {
    for (uint32_t i = 0; i < atlas->pages.count; i++) {
        if (path_is_same(atlas->pages.items[i].path, path)) {
            return true;
        }
    }
    return text_list_has(paths, path);
}

// Refuses a path with a symbolic link anywhere below the output folder.
static bool check_no_link(char *path, size_t folder_length) {
    for (char *end = path + folder_length; *end;) {
        end += 1 + strcspn(end + 1, "/");
        char kept = *end;
        *end = '\0';
        leftover_recover(path);
        bool ok = !path_is_link(path) || FAIL("%s: it is a link, which could lead out of the folder", path);
        *end = kept;
        if (!ok) {
            return false;
        }
    }
    return true;
}

static bool choose_path(const Atlas *atlas, const AtlasRegion *region, const char *folder, TextList *paths) {
    char *stem = file_stem(atlas, region);
    char *path = stem ? text_format("%s/%s.png", folder, stem) : NULL;
    unsigned copy = 1;
    while (path && is_taken(atlas, paths, path)) {
        free(path);
        path = text_format("%s/%s (%u).png", folder, stem, ++copy);
    }
    if (path && copy > 1) {
        log_warning("%s:%u: %s.png is a page or another region, so \"%s\" is written as %s", atlas->path, region->line,
                    stem, region->name, path);
    }
    free(stem);
    if (!path || !check_no_link(path, strlen(folder)) || !ARRAY_PUSH(*paths, path)) {
        free(path);
        return false;
    }
    return true;
}

static bool unpack_page(const Atlas *atlas, uint32_t index, const TextList *paths) {
    Pixels page;
    bool ok = atlas_load_page(atlas, index, &page);
    if (ok && atlas->pages.items[index].is_premultiplied) {
        pixels_unpremultiply(&page);
    }
    if (ok && pixels_is_page(atlas->pages.items[index].path)) {
        pixels_clear_transparent(&page); // undoes the packer's alpha bleeding
    }
    for (uint32_t i = 0; ok && i < paths->count; i++) {
        Pixels picture = {0};
        ok = atlas->regions.items[i].page != index ||
             (atlas_cut_region(&atlas->regions.items[i], &page, &picture) && output_make_folders(paths->items[i]) &&
              pixels_save(&picture, paths->items[i]));
        free(picture.rgba);
    }
    free(page.rgba);
    return ok;
}

bool atlas_unpack(const Atlas *atlas, const char *folder) {
    TextList paths = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < atlas->regions.count; i++) {
        ok = choose_path(atlas, &atlas->regions.items[i], folder, &paths);
    }
    output_begin();
    for (uint32_t i = 0; ok && i < atlas->pages.count; i++) {
        ok = unpack_page(atlas, i, &paths);
    }
    text_list_free(&paths);
    return output_end(ok);
}
