// Matches names, and suggests near ones.
#include "asset/model/names.h"

#include "base/ascii.h"
#include "base/suggest.h"

#include <stdio.h>

enum { NEAREST_COUNT = 3, LISTING_SIZE = 512 };

typedef const char *NameAt(const Model *model, uint32_t index);

static const char *clip_name(const Model *model, uint32_t index) {
    return model->clips[index].name;
}

static const char *node_name(const Model *model, uint32_t index) {
    return model->nodes[index].name;
}

static const char *morph_name(const Model *model, uint32_t index) {
    return model->morphs[index].name;
}

const char *name_without_prefix(const char *name) {
    static const char *const prefixes[] = {"mixamorig_", "mixamorig", "Armature_", "DEF-", "Bip001", "Bip01"};
    for (const char *mark; (mark = strpbrk(name, ":|")) && mark[1];) {
        name = mark + 1;
    }
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        name += strncmp(name, prefixes[i], length) == 0 && name[length] ? length : 0;
    }
    return name;
}

static int next_letter(const char **name) {
    *name += strspn(*name, " _-.");
    int letter = ascii_lower(**name);
    *name += letter != 0;
    return letter;
}

bool names_match(const char *a, const char *b) {
    a = name_without_prefix(a);
    b = name_without_prefix(b);
    for (int letter; (letter = next_letter(&a)) == next_letter(&b);) {
        if (letter == 0) {
            return true;
        }
    }
    return false;
}

static bool fail_with_nearest(const Model *model, NameAt *name_at, uint32_t count, const char *kind, const char *name) {
    static const char *const separators[NEAREST_COUNT] = {"", ", then ", " and "};
    const char *listed[NEAREST_COUNT] = {0};
    char listing[LISTING_SIZE] = "";
    for (uint32_t rank = 0; rank < MIN(count, NEAREST_COUNT); rank++) {
        Suggestion suggestion = {.given = name_without_prefix(name)};
        const char *nearest = NULL;
        for (uint32_t i = 0; i < count; i++) {
            const char *known = name_at(model, i), *before = suggestion.nearest;
            if ((!listed[0] || strcmp(known, listed[0]) != 0) && (!listed[1] || strcmp(known, listed[1]) != 0)) {
                suggest_offer(&suggestion, name_without_prefix(known));
                nearest = suggestion.nearest != before ? known : nearest;
            }
        }
        if (!nearest) {
            break; // the rest are repeats
        }
        listed[rank] = nearest;
        size_t used = strlen(listing);
        snprintf(listing + used, sizeof listing - used, "%s\"%s\"", separators[rank], nearest);
    }
    return count == 0 ? FAIL("there is no %s \"%s\": the model has none", kind, name)
                      : FAIL("there is no %s \"%s\"; the nearest is %s", kind, name, listing);
}

static bool find(const Model *model, NameAt *name_at, uint32_t count, const char *kind, const char *name,
                 int32_t *index) {
    for (int skips_prefix = 0; skips_prefix < 2; skips_prefix++) {
        for (uint32_t i = 0; i < count; i++) {
            if (strcmp(skips_prefix ? name_without_prefix(name_at(model, i)) : name_at(model, i), name) == 0) {
                *index = (int32_t)i;
                return true;
            }
        }
    }
    return fail_with_nearest(model, name_at, count, kind, name);
}

bool model_find_clip(const Model *model, const char *name, int32_t *clip) {
    return find(model, clip_name, model->clip_count, "clip", name, clip);
}

bool model_find_clip_or_index(const Model *model, const char *text, int32_t *clip) {
    if (model_find_clip(model, text, clip)) {
        return true;
    }
    char *end;
    long index = strtol(text, &end, 10);
    if (*end || end == text) {
        return false;
    }
    *clip = (int32_t)index;
    return (index >= -1 && index < (long)model->clip_count) ||
           (model->clip_count > 0 && FAIL("there is no clip %s: they run from 0 to %u", text, model->clip_count - 1));
}

bool model_find_node(const Model *model, const char *name, const char *kind, int32_t *node) {
    return find(model, node_name, model->node_count, kind, name, node);
}

bool model_find_morph(const Model *model, const char *name, int32_t *morph) {
    return find(model, morph_name, model->morph_count, "morph", name, morph);
}

HumanBone human_bone_named(const char *name) {
    HumanBone bone = 0;
    while (bone < HUMAN_BONE_COUNT && !names_match(human_bone_name(bone), name)) {
        bone++;
    }
    return bone;
}
