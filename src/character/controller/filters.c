// The user's filters, and the linked lists in which the mover reads them.
#include "base/hash.h"
#include "base/vector.h"
#include "character/character_system_internal.h"

static uint32_t traits_of(const keel_filter *filter) {
    return (filter->no_collision ? TRAIT_IGNORED : 0) | (filter->not_ground ? TRAIT_NOT_GROUND : 0) |
           (filter->no_step ? TRAIT_NO_STEP : 0) | (filter->one_way ? TRAIT_ONE_WAY : 0);
}

static uint64_t subject_hash(const keel_filter *filter) {
    return HASH_VALUE(HASH_VALUE(HASH_VALUE(HASH_START, filter->body), filter->layers), filter->character);
}

bool characters_set_filter(CharacterSystem *system, const keel_filter *filter) {
    FilterSet *set = &system->filters;
    if (!hash_index_reserve(&set->index, set->given.count) ||
        !physics_refilter_pairs(system->physics, (uint32_t)filter->body.id)) {
        return false;
    }
    while (set->index.count < set->given.count) {
        hash_index_add(&set->index, subject_hash(&set->given.items[set->index.count]));
    }
    set->is_stale = true;
    for (uint32_t item = hash_index_first(&set->index, subject_hash(filter)); item;
         item = hash_index_next(&set->index, item)) {
        keel_filter *old = &set->given.items[item - 1];
        if (old->body.id == filter->body.id && old->layers == filter->layers &&
            old->character.id == filter->character.id) {
            *old = *filter;
            return true;
        }
    }
    return ARRAY_PUSH(set->given, *filter);
}

bool characters_map_layers(CharacterSystem *system, const LayerMap *map) {
    FilterSet *set = &system->filters;
    for (uint32_t i = 0; i < set->given.count; i++) {
        set->given.items[i].layers = layer_map_apply(map, set->given.items[i].layers);
        set->is_stale = true;
    }
    hash_index_clear(&set->index);
    bool ok = true;
    FOR_CHARACTERS (character, system) {
        keel_controller *own = &character->controller;
        uint32_t *masks[] = {&own->layers,          &own->character_layers, &own->body_layers,
                             &own->platform_layers, &own->ground_layers,    &character->ignored_layers};
        for (size_t i = 0; i < COUNT_OF(masks); i++) {
            *masks[i] = layer_map_apply(map, *masks[i]);
        }
        ok = ok && (!character->is_alive || characters_apply_settings(system, character));
    }
    return ok;
}

static bool is_needed(const CharacterSystem *system, const keel_filter *filter) {
    bool has_effect = traits_of(filter) || filter->mass > 0 || filter->friction != 1 ||
                      glms_vec3_norm2(vec3_from_keel(filter->launch)) > 0;
    return has_effect && body_is_current(system, filter->body) &&
           (!filter->character.id || characters_find(system, filter->character));
}

static void drop_unneeded(CharacterSystem *system) {
    FilterSet *set = &system->filters;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->given.count; i++) {
        set->given.items[kept] = set->given.items[i];
        kept += is_needed(system, &set->given.items[i]);
    }
    if (kept != set->given.count) {
        set->is_stale = true;
        hash_index_clear(&set->index);
    }
    set->given.count = kept;
}

// Prepends either the per-character filters, or those for all characters, to their lists.
static void link_filters(CharacterSystem *system, bool per_character, MoverFilter *entries, uint32_t *of_body,
                         uint32_t *of_all) {
    for (uint32_t i = 0; i < system->filters.given.count; i++) {
        const keel_filter *filter = &system->filters.given.items[i];
        if ((filter->character.id != 0) != per_character) {
            continue;
        }
        Character *character = per_character ? characters_find(system, filter->character) : NULL;
        uint32_t *head = filter->body.id ? &of_body[(uint32_t)filter->body.id]
                         : character     ? &character->mover.first_filter
                                         : of_all;
        entries[i + 1] = (MoverFilter){*head,
                                       character ? character->mover.body : 0,
                                       filter->body.id ? KEEL_ALL_LAYERS : filter->layers,
                                       traits_of(filter),
                                       filter->mass,
                                       filter->friction,
                                       {filter->launch.x, filter->launch.y, filter->launch.z}};
        *head = i + 1;
    }
}

// A body that the mover ignores must not collide with the kinematic proxy in the solver either.
static bool apply_to_kinematic_proxy(CharacterSystem *system, Character *character) {
    character->ignored_layers = 0;
    for (uint32_t i = 0; i < system->filters.given.count; i++) {
        const keel_filter *filter = &system->filters.given.items[i];
        uint32_t body = (uint32_t)filter->body.id;
        if (filter->character.id && filter->character.id != character->id.id) {
            continue;
        }
        character->ignored_layers |= filter->no_collision ? filter->layers : 0;
        if (body && (filter->no_collision || filter->one_way) &&
            physics_body_def(system->physics, body)->type == KEEL_DYNAMIC &&
            !physics_filter_pair(system->physics, character->mover.body, body)) {
            return false;
        }
    }
    return physics_ignore_layers(system->physics, character->mover.body, character->ignored_layers) &&
           characters_refresh_layers(system, character);
}

static bool upload_filters(CharacterSystem *system) {
    FilterSet *set = &system->filters;
    uint32_t filtered_end = 0, of_all = 0;
    for (uint32_t i = 0; i < set->given.count; i++) {
        filtered_end = MAX(filtered_end, (uint32_t)set->given.items[i].body.id + 1);
    }
    MoverFilter *entries = NEW(MoverFilter, set->given.count + 1);
    uint32_t *of_body = NEW(uint32_t, filtered_end);
    if (entries && of_body) {
        link_filters(system, false, entries, of_body, &of_all);
        FOR_CHARACTERS (character, system) {
            character->mover.first_filter = of_all;
        }
        link_filters(system, true, entries, of_body, &of_all);
        buffer_upload(system->device, &set->filter_entries, 0, entries, (set->given.count + 1) * sizeof *entries);
        buffer_upload(system->device, &set->filter_of_body, 0, of_body, filtered_end * sizeof *of_body);
        set->filtered_end = filtered_end;
        set->is_stale = false;
        physics_clear_filtered_pairs(system->physics);
        FOR_CHARACTERS (character, system) {
            set->is_stale |= character->is_alive && !apply_to_kinematic_proxy(system, character);
        }
    }
    free(entries);
    free(of_body);
    return !set->is_stale;
}

bool filters_update(CharacterSystem *system) {
    FilterSet *set = &system->filters;
    uint64_t revision = physics_view(system->physics).shape_revision;
    if (set->is_stale || set->shape_revision != revision) {
        drop_unneeded(system);
        set->shape_revision = revision;
    }
    return !set->is_stale || upload_filters(system);
}
