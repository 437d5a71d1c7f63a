// Reads an action's key "strikes", and guesses what it leaves out: the limbs, and the time of the blow.
#include "asset/character/character_file_internal.h"
#include "asset/model/names.h"
#include "base/suggest.h"
#include "keel/character.h"

#include <string.h>

// What "strikes" names is resolved twice: for the limbs whose swing times the blow, and then for the shapes.
typedef struct StrikeReader {
    CharacterReader *reader;
    bool adds_shapes;
    LimbMask limbs;
} StrikeReader;

// The attachments themselves are read with the scene's props.
static bool find_attachment(const JsonValue *value, const char *given, JsonValue *found) {
    while (value->parent) {
        value = value->parent;
    }
    JsonValue list, name;
    bool has_list = json_find(value, "attachments", &list) && json_kind(&list) == JSON_LIST;
    for (JsonValue item = {0}; has_list && json_next(&list, &item);) {
        if (json_kind(&item) == JSON_OBJECT && json_find(&item, "name", &name) && json_kind(&name) == JSON_STRING &&
            strcmp(json_text(&name), given) == 0) {
            *found = item;
            found->parent = value;
            return true;
        }
    }
    return false;
}

static bool use_attachment(const JsonValue *value, const JsonValue *attachment, const char *name, StrikeReader *own) {
    const CharacterFile *character = own->reader->character;
    JsonValue bone;
    int32_t node = -1;
    LimbMask right_hand = 0;
    if (!json_find(attachment, "bone", &bone) && blows_find_limbs(&own->reader->blows, "right_hand", &right_hand)) {
        own->limbs |= right_hand;
    } else if (json_kind(&bone) == JSON_STRING &&
               rig_find_bone(character->model, &character->rig, json_text(&bone), &node)) {
        own->limbs |= blows_limbs_at(&own->reader->blows, node, true);
    }
    return !own->adds_shapes || blows_add_attachment(name, own->reader->ruled.rules) || JSON_FAIL_AT(value);
}

// The index of the node's first mesh, or -1.
static int32_t find_part(const CharacterFile *character, int32_t node) {
    for (uint32_t i = 0; i < character->model->mesh_count; i++) {
        if ((int32_t)character->model->meshes[i].node == node) {
            return (int32_t)i;
        }
    }
    return -1;
}

static bool use_name(const JsonValue *value, const char *name, StrikeReader *own) {
    CharacterReader *reader = own->reader;
    const CharacterFile *character = reader->character;
    const RuleEntry *entry = &reader->ruled;
    JsonValue attachment;
    if (find_attachment(value, name, &attachment)) {
        return use_attachment(value, &attachment, name, own);
    }
    LimbMask limbs = 0;
    int32_t node = -1;
    bool is_limb = blows_find_limbs(&reader->blows, name, &limbs);
    if (!limbs && !rig_find_bone(character->model, &character->rig, name, &node)) {
        return is_limb ? JSON_FAIL(value, "no \"%s\" was found on the model, so name its bone", name)
                       : JSON_FAIL(value, "%s. It may also be one of the file's attachments, or a limb such as \"%s\"",
                                   keel_last_error(), suggest_nearest(name, LIMB_WORDS, COUNT_OF(LIMB_WORDS) - 1));
    }
    int32_t part = find_part(character, node);
    if (part >= 0 && character->rig.hidden[part]) {
        return JSON_FAIL(value, "\"%s\" is hidden: give the key \"hidden\", and leave it out of that list", name);
    }
    limbs = limbs || part >= 0 ? limbs : blows_limbs_at(&reader->blows, node, false);
    own->limbs |= limbs ? limbs : blows_limbs_at(&reader->blows, node, true);
    return !own->adds_shapes ||
           (limbs ? blows_add_limbs(&reader->blows, entry->clip, limbs, entry->rules)
                  : blows_add_node(&reader->blows, entry->clip, node, entry->rules)) ||
           JSON_FAIL_AT(value);
}

static bool read_name(const JsonValue *value, void *out) {
    char *name = NULL;
    bool ok = json_string(value, &name) && use_name(value, name, out);
    free(name);
    return ok;
}

static bool read_names(const JsonValue *value, StrikeReader *own) {
    bool is_guessed = false;
    if (json_kind(value) == JSON_BOOL && json_boolean(value, &is_guessed) && is_guessed) {
        return true;
    }
    return json_kind(value) == JSON_STRING ? read_name(value, own)
           : json_kind(value) == JSON_LIST && json_count(value) > 0
               ? json_each_item(value, read_name, own)
               : JSON_FAIL(value, "must be true, or one or more names of limbs, bones, parts or attachments");
}

static bool gives_event(const JsonValue *entry, const char *name) {
    JsonValue events;
    return json_find(entry, "events", &events) && json_has(&events, name);
}

// The punch comes with hit events, which were timed by the fist.
static void forget_guessed_times(RigClip *clip) {
    uint32_t kept = 0;
    for (const RigEvent *event = clip->events; event < clip->events + clip->event_count; event++) {
        if (strcmp(event->name, "hit_begin") != 0 && strcmp(event->name, "hit_end") != 0) {
            clip->events[kept++] = *event;
        }
    }
    clip->event_count = kept;
}

static bool needs_whole_body(const Rig *rig, const ActionRules *rules) {
    for (const RigStriker *striker = rules->strikers; striker < rules->strikers + rules->striker_count; striker++) {
        if (striker->node >= 0 && rig->affinity[striker->node] < KEEL_LAYER_ACTION) {
            return true;
        }
    }
    return false;
}

static bool open_finder(CharacterReader *reader) {
    return reader->blows.model || blows_open(&reader->blows, reader->character->model, &reader->character->rig);
}

static bool read_strikes(const JsonValue *entry, const JsonValue *value, CharacterReader *reader) {
    RigClip *clip = reader->ruled.clip;
    StrikeReader own = {.reader = reader};
    if (!open_finder(reader) || !read_names(value, &own)) {
        return false;
    }
    if (!gives_event(entry, "hit_begin")) {
        forget_guessed_times(clip);
        const char *name = rig_action_name(&reader->character->rig, reader->ruled.action);
        if (!blows_guess_time(&reader->blows, name, own.limbs, clip)) {
            return JSON_FAIL_AT(value);
        }
    }
    own.adds_shapes = true;
    return read_names(value, &own);
}

bool character_read_blows(const JsonValue *entry, CharacterReader *reader) {
    const RuleEntry *ruled = &reader->ruled;
    Rig *rig = &reader->character->rig;
    JsonValue strikes;
    bool is_given = ruled->is_action && json_find(entry, "strikes", &strikes);
    if (is_given && !read_strikes(entry, &strikes, reader)) {
        return false;
    }
    if (!ruled->rules || !blows_are_timed(ruled->clip) || (ruled->action == PUNCH_ACTION && !is_given)) {
        return true;
    }
    // A kick that left the legs to locomotion would never be seen, so it takes the whole body unless the file says.
    bool may_spread = !json_has(entry, "whole_body");
    if (ruled->rules->striker_count == 0 &&
        !(open_finder(reader) && blows_guess_limbs(&reader->blows, rig_action_name(rig, ruled->action), ruled->clip,
                                                   may_spread || ruled->clip->whole_body, ruled->rules))) {
        return JSON_FAIL_AT(entry);
    }
    ruled->clip->whole_body |= may_spread && needs_whole_body(rig, ruled->rules);
    rig_copy_hit_times(rig);
    return true;
}
