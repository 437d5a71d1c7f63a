// Reads the key "clip_files": other model files, whose clips are retargeted to the character. Also finds clips by name.
#include "asset/character/character_file_internal.h"
#include "asset/humanoid/retarget.h"
#include "asset/import/load.h"
#include "asset/model/borrow.h"
#include "asset/model/name_tokens.h"
#include "asset/model/names.h"
#include "asset/rig/hero_clips.h"
#include "io/file.h"

#include <stdio.h>
#include <string.h>

typedef struct ClipFile {
    char *file, *name;
} ClipFile;

typedef struct ClipImport {
    Model *model;
    const Rig *rig; // as detected before any clips were added
} ClipImport;

static char *stem_of(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return text_format("%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

// A source with no fingers leaves them relaxed, unless the clip's name says that they strike.
static FitStyle style_of(const char *name) {
    return (FitStyle){.grip = name_has_token(name, "punch* jab* box* fight* attack* sword* slash*") ? 1 : 0.25F,
                      .is_afloat = name_has_token(name, "swim* tread*")};
}

static bool retarget_all(const ClipImport *import, const Model *source, const HumanMap *map, const char *only_name) {
    RetargetRequest *requests = NEW(RetargetRequest, source->clip_count);
    ModelClip *clips = NEW(ModelClip, source->clip_count);
    uint32_t count = 0;
    for (uint32_t i = 0; requests && i < source->clip_count; i++) {
        const char *name = borrowed_clip_name(source, &source->clips[i], only_name);
        if (name) {
            requests[count++] = (RetargetRequest){(int32_t)i, style_of(name)};
        }
    }
    RetargetTarget target;
    bool ok = requests && clips && (count > 0 || FAIL("it has no clips")) &&
              rig_retarget_target(import->model, import->rig, &target) &&
              retarget_clips(&target, source, map, requests, count, clips);
    for (uint32_t i = 0; clips && i < count; i++) {
        const ModelClip *from = &source->clips[requests[i].clip];
        ModelClip *to = ok ? model_add_or_clear_clip(import->model, borrowed_clip_name(source, from, only_name)) : NULL;
        if (to) {
            clips[i].name = to->name;
            *to = clips[i];
        } else {
            clip_free_channels(&clips[i]);
        }
        ok = to && model_borrow_morphs(import->model, source, from, to);
    }
    free(requests);
    free(clips);
    return ok;
}

// The model is still posed if a bone is missing from the source, but not as the source was.
static void warn_of_missing_bones(const HumanMap *own, const HumanMap *source) {
    static const HumanBone needed[] = {HUMAN_FOREARM, HUMAN_SHIN, HUMAN_FOOT};
    char listing[HUMAN_REASON_SIZE] = "";
    for (size_t i = 0; i < 2 * COUNT_OF(needed); i++) {
        HumanBone bone = human_sided(needed[i / 2], (int)(i % 2));
        size_t used = strlen(listing);
        if (own->nodes[bone] >= 0 && source->nodes[bone] < 0) {
            snprintf(listing + used, sizeof listing - used, "%s%s", used ? ", " : "", human_bone_name(bone));
        }
    }
    if (listing[0]) {
        log_warning("the file has no bones for %s, so those will not bend; \"humanoid\" can name them", listing);
    }
}

// Clips for the very same skeleton are copied, which keeps all that they do. Only a humanoid's can go to another.
static bool add_clips(const ClipImport *import, const Model *source, const HumanHints *hints, const char *name) {
    const HumanMap *own = &import->rig->human;
    HumanMap map;
    bool is_same = false;
    if (!human_find(source, hints, &map) ||
        (own->is_humanoid && map.is_humanoid && !model_has_same_skeleton(import->model, source, own, &map, &is_same))) {
        return false;
    }
    if (own->is_humanoid && map.is_humanoid && !is_same) {
        warn_of_missing_bones(own, &map);
        return retarget_all(import, source, &map, name);
    }
    if (model_borrow_clips(import->model, source, name)) {
        return true;
    }
    char reason[HUMAN_REASON_SIZE];
    human_explain(own->is_humanoid ? &map : own, reason);
    return own->is_humanoid != map.is_humanoid && source->clip_count > 0 &&
           FAIL_IN("its clips cannot be retargeted, since %s is no humanoid (%s)",
                   own->is_humanoid ? "it" : "the character", reason);
}

static bool add_clips_from(const JsonValue *value, const char *path, const char *name, const ClipImport *import) {
    Model *source = model_load_tracked(path, ((const CharacterReader *)json_context(value))->files);
    char *place = json_place(value), *stem = stem_of(path);
    HumanHints hints = {0};
    JsonValue given;
    bool is_read = !source || json_kind(value) != JSON_OBJECT || !json_find(value, "humanoid", &given) ||
                   character_read_human_hints(&given, source, &hints);
    log_set_place(place);
    bool ok =
        is_read && source && stem && (add_clips(import, source, &hints, name ? name : stem) || FAIL_IN("%s", path));
    log_set_place(NULL);
    if (!ok && is_read) {
        json_locate_error(value);
    }
    model_free(source);
    free(place);
    free(stem);
    return ok;
}

// A path, or {"file": PATH, "name": NAME, "humanoid": BONES}.
static bool read_clip_file(const JsonValue *value, void *import) {
    static const JsonField fields[] = {{"file", json_string, offsetof(ClipFile, file), .required = true},
                                       JSON_FIELD(ClipFile, name, json_string),
                                       {.key = "humanoid"},
                                       {0}};
    ClipFile given = {0};
    bool ok = json_kind(value) == JSON_OBJECT ? json_fields(value, fields, &given) : json_string(value, &given.file);
    char *path = ok ? character_find_file(value, given.file) : NULL;
    ok = path && add_clips_from(value, path, given.name, import);
    free(path);
    free(given.file);
    free(given.name);
    return ok;
}

bool character_read_clip_files(const JsonValue *value, void *out) {
    CharacterReader *reader = out;
    Model *model = reader->character->model;
    Rig rig = {0};
    bool ok =
        (json_kind(value) == JSON_LIST && json_count(value) == 0) || rig_detect_stance(model, &reader->hints, &rig);
    ok = ok && json_each_item(value, read_clip_file, &(ClipImport){model, &rig});
    rig_free(&rig);
    return ok;
}

bool character_find_clip(CharacterReader *reader, const char *name, int32_t *clip) {
    Model *model = reader->character->model;
    if (model_find_clip(model, name, clip)) {
        return true;
    }
    const char *own_name = strncmp(name, HERO_PREFIX, strlen(HERO_PREFIX)) == 0 ? name + strlen(HERO_PREFIX) : name;
    Rig early = {0};
    const Rig *rig = reader->character->rig.affinity ? &reader->character->rig : &early;
    int32_t borrowed = -1;
    bool ok = (rig != &early || rig_detect_stance(model, &reader->hints, &early)) &&
              (!rig->human.is_humanoid || rig_borrow_clips(model, rig, &own_name, 1, &borrowed));
    rig_free(&early);
    *clip = borrowed < 0 ? *clip : borrowed;
    return ok && (borrowed >= 0 || model_find_clip(model, name, clip)); // which sets the error again
}
