#include "character/costume.h"

#include "asset/character_file.h"
#include "base/hash.h"

#include <string.h>

static void costume_free(Costume *costume) {
    if (costume) {
        rig_free(&costume->rig);
        model_free(costume->model);
        free(costume->name);
        free(costume);
    }
}

static uint64_t digest_clip(uint64_t hash, const RigClip *clip) {
    const float facts[] = {(float)clip->clip, clip->start, clip->end, (float)clip->event_count};
    return HASH_VALUE(hash, facts);
}

static uint64_t digest(const Model *model, const Rig *rig) {
    uint64_t hash = HASH_VALUE(HASH_START, model->node_count);
    for (int role = 0; role < ROLE_COUNT; role++) {
        hash = digest_clip(hash, &rig->roles[role]);
    }
    for (const RigAction *action = rig->actions; action < rig->actions + rig->action_count; action++) {
        hash = digest_clip(hash_text(hash, action->name), &action->clip);
    }
    return hash;
}

static bool load_costume(Wardrobe *wardrobe, Costume *costume, const char *name) {
    costume->controller = KEEL_CONTROLLER_DEFAULTS;
    if (!name) {
        for (int role = 0; role < ROLE_COUNT; role++) {
            costume->rig.roles[role].clip = -1;
        }
        return true;
    }
    Character character;
    costume->name = text_copy(name);
    if (!costume->name || !character_load(name, &character)) {
        return false;
    }
    costume->model = character.model, costume->rig = character.rig, costume->controller = character.controller;
    character.model = NULL, character.rig = (Rig){0};
    character_free(&character);
    costume->digest = digest(costume->model, &costume->rig);
    wardrobe->animator = wardrobe->animator ? wardrobe->animator : animator_create(wardrobe->device);
    costume->skeleton =
        wardrobe->animator ? animator_add_rig(wardrobe->animator, costume->model, &costume->rig) : NO_INDEX;
    return costume->skeleton != NO_INDEX;
}

Costume *wardrobe_find(Wardrobe *wardrobe, const char *name) {
    for (uint32_t i = 0; i < wardrobe->costumes.count; i++) {
        Costume *costume = wardrobe->costumes.items[i];
        if (name && costume->name ? strcmp(costume->name, name) == 0 : name == costume->name) {
            return costume;
        }
    }
    Costume *costume = NEW(Costume, 1);
    if (costume && load_costume(wardrobe, costume, name) && ARRAY_PUSH(wardrobe->costumes, costume)) {
        return costume;
    }
    costume_free(costume);
    return NULL;
}

void wardrobe_free(Wardrobe *wardrobe) {
    animator_free(wardrobe->animator);
    for (uint32_t i = 0; i < wardrobe->costumes.count; i++) {
        costume_free(wardrobe->costumes.items[i]);
    }
    free(wardrobe->costumes.items);
    free(wardrobe->instances.items);
}

const char *costume_action_name(const Costume *costume, uint32_t action) {
    return action == 0 ? "punch" : action == 1 ? "interact" : costume->rig.actions[action - 2].name;
}

uint32_t wardrobe_add_instance(Wardrobe *wardrobe, Costume *costume) {
    if (!ARRAY_RESERVE(wardrobe->instances, wardrobe->instances.count + 1)) {
        return NO_INDEX;
    }
    uint32_t instance = animator_add_instance(wardrobe->animator, costume->skeleton);
    if (instance != NO_INDEX) {
        wardrobe->instances.items[wardrobe->instances.count++] = (Instance){costume, false};
        costume->spare_count++;
    }
    return instance;
}

uint32_t wardrobe_take_instance(Wardrobe *wardrobe, Costume *costume, uint32_t wanted) {
    uint32_t instance = wanted != NO_INDEX     ? wanted
                        : costume->spare_count ? costume->first_spare
                                               : wardrobe_add_instance(wardrobe, costume);
    for (; instance < wardrobe->instances.count; instance++) {
        Instance *each = &wardrobe->instances.items[instance];
        if (each->costume == costume && !each->is_worn) {
            each->is_worn = true;
            costume->spare_count--;
            costume->first_spare = wanted == NO_INDEX ? instance + 1 : 0;
            return instance;
        }
    }
    if (wanted != NO_INDEX) {
        error_set("its skeleton is missing");
    }
    return NO_INDEX;
}

void wardrobe_return_instance(Wardrobe *wardrobe, uint32_t instance) {
    Instance *returned = &wardrobe->instances.items[instance];
    returned->is_worn = false;
    returned->costume->spare_count++;
    returned->costume->first_spare = MIN(returned->costume->first_spare, instance);
}
