// Reads an NPC type's atlas and "animations", and derives its size from the idle frame.
#include "ai/npc_reader.h"
#include "platform/folder.h"

// Looks for the path in each likely asset root: the folder above the file's, as with configs/npcs.json, then the file's
// own, then two above.
static char *find_in_assets(const JsonValue *value, const char *path) {
    static const char *const roots[] = {"../", "", "../../"};
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(roots); i++) {
        char *relative = text_format("%s%s", roots[i], path);
        found = relative ? json_resolve_path(value, relative) : NULL;
        free(relative);
    }
    return found;
}

static char *find_atlas(const JsonValue *object, const NpcType *type) {
    JsonValue key;
    char *written = NULL, *path = NULL;
    if (!json_find(object, "atlas", &key)) {
        written = text_format("images/npc/%s/%s.atlas", type->name, type->name);
        path = written ? find_in_assets(object, written) : NULL;
        if (written && !path) {
            (void)JSON_FAIL(object,
                            "there is no %s in the folder above this file; put it there, or give an \"atlas\" key",
                            written);
        }
    } else if (json_string(&key, &written)) {
        path = json_resolve_path(&key, written);
        path = path ? path : find_in_assets(&key, written);
        path = path ? path : json_resolve_path(&key, written); // sets the error for the path as written
    }
    free(written);
    return path;
}

static bool is_premultiplied(const Atlas *atlas) {
    for (uint32_t i = 0; i < atlas->pages.count; i++) {
        if (!atlas->pages.items[i].is_premultiplied) {
            return false;
        }
    }
    return true;
}

static bool find_or_load_atlas(NpcFile *file, const char *path, const NpcSpriteOptions *options, uint32_t *index) {
    for (*index = 0; *index < file->atlases.count; ++*index) {
        const Atlas *atlas = file->atlases.items[*index];
        if (path_is_same(atlas->path, path) && (!options->is_premultiplied || is_premultiplied(atlas))) {
            return true;
        }
    }
    Atlas *atlas = atlas_load(path, options->is_premultiplied);
    if (!atlas || !ARRAY_PUSH(file->atlases, atlas)) {
        atlas_destroy(atlas);
        return false;
    }
    return true;
}

typedef struct AnimationEntry {
    char *name;
    Flipbook book;
} AnimationEntry;

static bool read_animation(const JsonValue *value, void *out) {
    NpcType *type = out;
    static const JsonField fields[] = {
        {"name", json_string, offsetof(AnimationEntry, name), .required = true},
        {"frameDuration", npc_read_positive, .offset = offsetof(AnimationEntry, book.frame_duration)},
        {"playMode", .offset = offsetof(AnimationEntry, book.mode), .choices = PLAY_MODE_NAMES},
        {0}};
    AnimationEntry entry = {.book = {DEFAULT_FRAME_DURATION, KEEL_PLAY_NORMAL}};
    bool ok = json_fields(value, fields, &entry);
    if (ok && !json_has(value, "playMode")) {
        uint32_t existing = atlas_find(type->flipbooks.atlas, entry.name);
        existing =
            existing != SPRITE_NONE ? existing : flipbooks_find(&type->flipbooks, entry.name).books[FACING_RIGHT];
        entry.book.mode = existing != SPRITE_NONE ? type->flipbooks.books[existing].mode : KEEL_PLAY_LOOP;
    }
    if (ok && !flipbooks_set(&type->flipbooks, entry.name, entry.book)) {
        atlas_require(type->flipbooks.atlas, entry.name, &(uint32_t){0});
        json_warn(value, "this animation is ignored: %s", keel_last_error());
    }
    free(entry.name);
    return ok;
}

static bool read_animations(const JsonValue *object, NpcType *type) {
    // Every built-in event but the gaits plays once by default.
    for (int event = NPC_RUN + 1; event < NPC_BUILT_IN_EVENTS; event++) {
        flipbooks_set(&type->flipbooks, type->events[event].name, (Flipbook){DEFAULT_FRAME_DURATION, KEEL_PLAY_NORMAL});
    }
    JsonValue list;
    return !json_find(object, "animations", &list) || json_kind(&list) == JSON_NULL ||
           json_each_item(&list, read_animation, type);
}

// A frame is 1 m wide by default. If "scale" gives only one axis, the other keeps the aspect ratio.
static void derive_size(NpcType *type, const NpcSpriteOptions *options) {
    const Atlas *atlas = type->flipbooks.atlas;
    const AtlasRegion *idle =
        &atlas->regions.items[atlas_frame(atlas, type->events[NPC_IDLE].pair.books[FACING_RIGHT], 0)];
    float x_scale = options->is_scaled ? options->scale[0] / (float)idle->full_width : 0;
    float y_scale = options->is_scaled ? options->scale[1] / (float)idle->full_height : 0;
    type->metres_per_pixel[0] = x_scale > 0 ? x_scale : y_scale > 0 ? y_scale : 1 / (float)idle->full_width;
    type->metres_per_pixel[1] = y_scale > 0 ? y_scale : type->metres_per_pixel[0];
    type->feet = (float)idle->offset_y;
    type->body_size[0] = (float)idle->width * type->metres_per_pixel[0];
    type->body_size[1] = (float)idle->height * type->metres_per_pixel[1];
}

bool npc_read_sprite(const JsonValue *object, const NpcSpriteOptions *options, NpcFile *file, NpcType *type) {
    char *path = find_atlas(object, type);
    if (!path) {
        return false;
    }
    bool ok = find_or_load_atlas(file, path, options, &type->atlas);
    free(path);
    if (!ok) {
        return JSON_FAIL_AT(object);
    }
    const Atlas *atlas = file->atlases.items[type->atlas];
    if (!flipbooks_create(&type->flipbooks, atlas)) {
        return false;
    }
    type->flipbooks.ignores_case = true; // event names are lower case, and artists often use capitals
    type->flipbooks.folder = type->name; // try "TYPE/idle" first, for an atlas that several types share
    if (!flipbook_exists(flipbooks_find(&type->flipbooks, "idle"))) {
        type->flipbooks.folder = NULL;
    }
    if (!read_animations(object, type)) {
        return false;
    }
    npc_type_bind_events(type);
    if (!type->events[NPC_IDLE].is_own) {
        atlas_require(atlas, "idle", &(uint32_t){0});
        return JSON_FAIL(object,
                         "it has no idle animation, which is \"idle\", or both \"idle_left\" and \"idle_right\": %s",
                         keel_last_error());
    }
    derive_size(type, options);
    return true;
}
