// Reads the "attachments" of a character file or of a scene's character, and what its inputs do to them.
#include "asset/character/character_file.h"
#include "base/hash.h"
#include "scene/reader.h"

// Of the values as they are written, so it depends on neither a folder's path nor a machine's rounding.
static uint64_t digest_json(uint64_t hash, const JsonValue *value) { // NOLINT(misc-no-recursion): as deep as the file
    JsonKind kind = json_kind(value);
    double number = 0;
    if (kind == JSON_STRING) {
        const char *text = json_text(value);
        return hash_text(hash, text ? text : "");
    }
    if (kind != JSON_LIST && kind != JSON_OBJECT) {
        return kind == JSON_NUMBER && json_double(value, &number) ? HASH_VALUE(hash, number)
                                                                  : HASH_VALUE(hash, *value->text);
    }
    for (JsonValue child = {0}; json_next(value, &child);) {
        char key[JSON_KEY_SIZE] = "";
        if (kind == JSON_OBJECT) {
            json_key(&child, key);
        }
        hash = digest_json(hash_text(hash, key), &child);
    }
    return hash;
}

// The readers of a body's lights and emitters need one, whose index is never used here.
enum { ANY_BODY = 0 };

static bool read_model(const JsonValue *value, void *out) {
    SceneAttachment *attachment = out;
    static const char *const placing[] = {"position", "rotation", "scale"};
    for (size_t i = 0; json_kind(value) == JSON_OBJECT && i < COUNT_OF(placing); i++) {
        if (json_has(value, placing[i])) {
            return JSON_FAIL(value, "\"%s\" does not go here: the attachment has an offset, a rotation and a scale",
                             placing[i]);
        }
    }
    bool ok = scene_read_worn_prop(value, ANY_BODY, &attachment->prop);
    attachment->prop.def.worn = 0;
    attachment->def.model = attachment->prop.def.model;
    return ok;
}

static bool read_one_or_many(const JsonValue *value, bool (*read)(const JsonValue *, uint32_t)) {
    if (json_kind(value) != JSON_LIST) {
        return read(value, ANY_BODY);
    }
    bool ok = true;
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = read(&item, ANY_BODY);
    }
    return ok;
}

// Those readers add to the scene's own lists, so this copies their additions out. NULL on failure.
static const void *copy_items(const JsonValue *value, const void *items, uint32_t first, uint32_t count, size_t size) {
    void *copy = allocate(count, size);
    if (!scene_own(value, copy)) {
        return NULL;
    }
    return count ? memcpy(copy, (const char *)items + first * size, count * size) : copy;
}

static bool read_lights(const JsonValue *value, void *out) {
    SceneAttachment *attachment = out;
    SceneScenery *scenery = scene_of(value)->scenery;
    uint32_t first = scenery->lights.count;
    bool ok = read_one_or_many(value, scene_read_body_light);
    attachment->light_count = scenery->lights.count - first;
    scenery->lights.count = first;
    return ok && (attachment->lights =
                      copy_items(value, scenery->lights.items, first, attachment->light_count, sizeof(SceneLight)));
}

static bool read_emitters(const JsonValue *value, void *out) {
    SceneAttachment *attachment = out;
    SceneScenery *scenery = scene_of(value)->scenery;
    uint32_t first = scenery->emitters.count;
    bool ok = read_one_or_many(value, scene_read_body_emitter);
    attachment->emitter_count = scenery->emitters.count - first;
    scenery->emitters.count = first;
    return ok && (attachment->emitters = copy_items(value, scenery->emitters.items, first, attachment->emitter_count,
                                                    sizeof(SceneEmitter)));
}

static bool read_grip(const JsonValue *value, void *out) {
    keel_attachment_def *def = out;
    def->two_handed = 1;
    return scene_read_point(value, &def->grip);
}

// A SceneAttachment starts with its definition. Only "take" has the first key.
enum { BODY_KEY_COUNT = 1 };
static const JsonField fields[] = {
    {"body", scene_read_text, offsetof(SceneAttachment, body), .required = true},
    JSON_FIELD(keel_attachment_def, name, scene_read_text),
    JSON_FIELD(keel_attachment_def, bone, scene_read_text),
    JSON_FIELD(keel_attachment_def, offset, scene_read_point),
    JSON_FIELD(keel_attachment_def, rotation, scene_read_rotation_3d),
    JSON_FIELD(keel_attachment_def, forward, scene_read_point),
    {"grip", .read = read_grip},
    JSON_FIELD(keel_attachment_def, two_handed, json_flag),
    JSON_FIELD(keel_attachment_def, blend_time, json_float),
    {"light", .read = read_lights},
    {"emitter", .read = read_emitters},
    {"position", .advice = "the key is \"offset\""},
    {"joint", .advice = "the key is \"bone\""},
    {"lights", .advice = "the key is \"light\", which also takes a list"},
    {"emitters", .advice = "the key is \"emitter\", which also takes a list"},
    {"model", .read = read_model},
    JSON_FIELD(keel_attachment_def, scale, scene_read_prop_scale),
    JSON_FIELD(keel_attachment_def, mass, json_float),
    {0},
};

static bool read_attachment(const JsonValue *value, AttachmentDeed deed, SceneAttachment *attachment) {
    keel_attachment_def *def = &attachment->def;
    if (deed != DEED_ATTACH && (deed != DEED_TAKE || json_kind(value) == JSON_STRING)) {
        bool ok = scene_read_text(value, &def->name);
        attachment->body = deed == DEED_TAKE ? def->name : NULL;
        attachment->is_bare = true;
        return ok;
    }
    if (!json_fields(value, fields + (deed == DEED_TAKE ? 0 : BODY_KEY_COUNT), attachment)) {
        return false;
    }
    if (deed == DEED_TAKE && (def->model || json_has(value, "scale") || json_has(value, "mass"))) {
        return JSON_FAIL(value, "a body that is taken up keeps its own model, scale and mass");
    }
    def->name = def->name ? def->name : attachment->body;
    attachment->digest = digest_json(HASH_START, value);
    return attachment_def_check(def) || json_blame(value);
}

bool scene_read_attachment_deed(const JsonValue *value, AttachmentDeed deed, double at, SceneCharacter *character) {
    SceneAttachment attachment = {KEEL_ATTACHMENT_DEFAULTS, .deed = deed, .at = at};
    char *place = json_place(value);
    attachment.place = place;
    return scene_own(value, place) && read_attachment(value, deed, &attachment) &&
           ARRAY_PUSH(character->attachments, attachment);
}

static bool read_listed(const JsonValue *value, void *out) {
    SceneCharacter *character = out;
    if (!scene_read_attachment_deed(value, DEED_ATTACH, FROM_THE_START, character)) {
        return false;
    }
    if (value->index == KEEL_MAX_ATTACHMENTS) {
        return JSON_FAIL(value, "a character may have at most %d attachments", KEEL_MAX_ATTACHMENTS);
    }
    const SceneAttachment *last = &character->attachments.items[character->attachments.count - 1];
    for (const SceneAttachment *other = character->attachments.items; other < last; other++) {
        if (other->at == FROM_THE_START && strcmp(other->def.name, last->def.name) == 0) {
            return JSON_FAIL(value, "there are two attachments named \"%s\"", last->def.name);
        }
    }
    return true;
}

bool scene_read_attachments(const JsonValue *value, void *out) {
    return json_each_item(value, read_listed, out);
}

static bool read_character_file(const JsonValue *root, void *out) {
    JsonValue list;
    return !json_find(root, "attachments", &list) || scene_read_attachments(&list, out);
}

Scene *scene_load_attachments(const char *character_name) {
    Scene *scene = NEW(Scene, 1);
    // A character file serves any scene, so it knows no collision layer but the default.
    SceneReader reader = {scene, .layers = {.count = 1, .is_declared = true}};
    if (!scene || !(scene->path = character_file_path(character_name)) || !(scene->scenery = NEW(SceneScenery, 1)) ||
        !(scene->characters = NEW(SceneCharacter, 1))) {
        scene_free(scene);
        return NULL;
    }
    scene->dimensions = 3;
    scene->character_count = 1;
    if (!json_read_file(scene->path, read_character_file, scene->characters, &reader)) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}
