// Adds, changes and removes props, and the public calls for that.
#include "asset/model/names.h"
#include "def/definitions.h"
#include "io/path_written.h"
#include "world/scenery/scenery.h"

// A prop that has changed is likely to change again, so it stays out of the still groups for this long.
static const double restless_seconds = 2;

static uint32_t slot_of(const WorldProp *prop) {
    return (uint32_t)prop->slot.id - 1;
}

static bool has_parent(const WorldProp *prop) {
    return prop->link.parent.body.id || prop->link.parent.figure.id;
}

bool prop_has_moving_parent(const keel_world *world, const WorldProp *prop) {
    uint32_t body = (uint32_t)prop->link.parent.body.id;
    return prop->link.parent.figure.id || (body && physics_body_type(world->physics, body) != KEEL_STATIC);
}

// The head of the list that a prop with a parent belongs in.
static uint32_t *list_of(Scenery *scenery, const WorldProp *prop) {
    uint32_t body = (uint32_t)prop->link.parent.body.id;
    return body ? &scenery->bodies.items[body].first_prop : &scenery->first_on_figure;
}

static void note_change(Scenery *scenery, const WorldProp *prop) {
    scenery->fixed_stamp += prop->is_fixed;
    still_set_note_prop(&scenery->still, slot_of(prop));
}

static void note_wearer(Scenery *scenery, const WorldProp *prop) {
    if (prop->settings.worn) {
        still_set_note_body(&scenery->still, (uint32_t)prop->link.parent.body.id);
    }
}

static void empty(Scenery *scenery, WorldProp *prop) {
    if (has_parent(prop)) {
        uint32_t *entry = list_of(scenery, prop);
        while (*entry != slot_of(prop) + 1) {
            entry = &prop_linked(scenery, *entry)->next;
        }
        *entry = prop->next;
    }
    note_wearer(scenery, prop);
    note_change(scenery, prop);
    variant_release(&prop->variant->shown);
    parent_link_free(&prop->link);
}

void prop_fill(Scenery *scenery, WorldProp *prop, const keel_prop_def *def, SharedVariant *variant, ParentLink link) {
    prop->variant = variant;
    prop->link = link;
    prop->settings = (PropSettings){def->position, def->scale,       def->rotation,     {0},
                                    def->tint,     def->visible,     def->shadows,      def->lights,
                                    def->worn,     def->light_scale, def->light_shadows};
    memcpy(prop->settings.parameters, def->parameters, sizeof def->parameters);
    if (has_parent(prop)) {
        uint32_t *list = list_of(scenery, prop);
        prop->next = *list;
        *list = slot_of(prop) + 1;
    }
    note_wearer(scenery, prop);
    note_change(scenery, prop);
}

keel_prop_def prop_def_of(const PropSettings *settings, const VariantKey *key, keel_parent parent) {
    keel_prop_def def = {.size = sizeof def,
                         .tint = settings->tint,
                         .model = key->model,
                         .part = key->part,
                         .parent = parent,
                         .position = settings->position,
                         .rotation = settings->rotation,
                         .scale = settings->scale,
                         .shader = key->shader,
                         .shader_material = key->shader_material,
                         .visible = settings->visible,
                         .shadows = settings->shadows,
                         .lights = settings->lights,
                         .worn = settings->worn,
                         .light_scale = settings->light_scale,
                         .light_shadows = settings->light_shadows};
    memcpy(def.parameters, settings->parameters, sizeof def.parameters);
    return def;
}

VariantKey variant_key_of(const keel_prop_def *def, const VariantKey *edits) {
    VariantKey key = edits ? *edits : (VariantKey){0};
    key.model = def->model, key.part = def->part;
    key.shader = def->shader, key.shader_material = def->shader_material;
    return key;
}

// Does all that can fail. On failure it holds nothing.
static SharedVariant *prepare(keel_world *world, const keel_prop_def *def, const VariantKey *key, ParentLink *link) {
    Scenery *scenery = world->scenery;
    if (!prop_def_check(def) || !(!def->shader || path_require_file(def->shader) || FAIL_IN("shader")) ||
        !parent_link_make(world, def->parent, link)) {
        return NULL;
    }
    SharedVariant *variant = ARRAY_RESERVE(scenery->bodies, (uint32_t)def->parent.body.id + 1)
                                 ? model_library_variant(scenery->library, key)
                                 : NULL;
    if (!variant) {
        parent_link_free(link);
    }
    return variant;
}

WorldProp *prop_add(keel_world *world, const keel_prop_def *def, const VariantKey *key) {
    Scenery *scenery = world->scenery;
    ParentLink link;
    char *name = NULL;
    SharedVariant *variant = prepare(world, def, key, &link);
    if (!variant) {
        return NULL;
    }
    WorldProp *prop = names_prepare(&scenery->prop_names, def->name, &name) ? slots_take(&scenery->props) : NULL;
    names_add(&scenery->prop_names, name, prop ? prop->slot.id : 0);
    if (!prop) {
        variant_release(&variant->shown);
        parent_link_free(&link);
        return NULL;
    }
    prop->link = link;
    prop->is_fixed = !prop_has_moving_parent(world, prop);
    prop_fill(scenery, prop, def, variant, link);
    return prop;
}

static void note_edit(keel_world *world, WorldProp *prop) {
    if (still_set_has_prop(&world->scenery->still, slot_of(prop))) {
        prop->rests_at = world->tick_count + (uint64_t)(restless_seconds * world->def.tick_rate);
    }
    note_change(world->scenery, prop);
    prop->is_fixed = false;
}

bool prop_change(keel_world *world, WorldProp *prop, const keel_prop_def *def, const VariantKey *key) {
    ParentLink link;
    SharedVariant *variant = prepare(world, def, key, &link);
    if (variant) {
        note_edit(world, prop);
        empty(world->scenery, prop);
        prop_fill(world->scenery, prop, def, variant, link);
        prop->shape_look = def->worn ? prop->shape_look : 0;
    }
    return variant != NULL;
}

void prop_remove(Scenery *scenery, WorldProp *prop) {
    empty(scenery, prop);
    names_remove(&scenery->prop_names, prop->slot.id);
    slots_release(&scenery->props, &prop->slot);
}

static WorldProp *find(const keel_world *world, keel_prop prop) {
    return slots_find(&world->scenery->props, IMPORTED(world, prop).id);
}

static bool read_def(const keel_world *world, const keel_prop_def *given, keel_prop_def *def) {
    *def = KEEL_PROP_DEFAULTS;
    bool ok = definition_read(def, given, "keel_prop_def");
    def->parent = parent_imported(world, def->parent);
    return ok;
}

keel_prop keel_prop_add(keel_world *world, const keel_prop_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_prop){0});
    keel_prop_def def;
    if (!read_def(world, given, &def)) {
        return (keel_prop){0};
    }
    VariantKey key = variant_key_of(&def, NULL);
    WorldProp *prop = prop_add(world, &def, &key);
    if (!prop) {
        error_prefix("prop %s", def.name ? def.name : "definition");
        return (keel_prop){0};
    }
    if (def.worn) {
        body_undress(world->scenery, (uint32_t)def.parent.body.id, prop, true);
    }
    return (keel_prop){id_export(&world->ids, prop->slot.id)};
}

keel_prop keel_prop_place(keel_world *world, const char *model, keel_vec3 position) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_prop){0});
    keel_prop_def def = KEEL_PROP_DEFAULTS;
    def.model = model;
    def.position = position;
    return keel_prop_add(world, &def);
}

bool keel_prop_remove(keel_world *world, keel_prop prop) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    WorldProp *found = find(world, prop);
    if (found) {
        prop_remove(world->scenery, found);
    }
    return found != NULL;
}

keel_prop keel_prop_find(const keel_world *world, const char *name) {
    REFUSE_NULL(world, (keel_prop){0});
    return (keel_prop){id_export(&world->ids, names_find(&world->scenery->prop_names, name, "prop"))};
}

bool keel_prop_exists(const keel_world *world, keel_prop prop) {
    REFUSE_NULL(world, false);
    return find(world, prop) != NULL;
}

uint32_t keel_prop_list(const keel_world *world, keel_prop *ids, uint32_t capacity) {
    REFUSE_NULL(world, 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->scenery->props.count; i++) {
        const WorldProp *prop = slots_at(&world->scenery->props, i);
        if (prop && ids && count < capacity) {
            ids[count].id = id_export(&world->ids, prop->slot.id);
        }
        count += prop != NULL;
    }
    return count;
}

bool keel_prop_get_def(const keel_world *world, keel_prop prop, keel_prop_def *def) {
    REFUSE_NULL(world, false);
    const WorldProp *found = find(world, prop);
    if (!found) {
        return false;
    }
    keel_prop_def result =
        prop_def_of(&found->settings, &found->variant->key, parent_exported(world, found->link.parent));
    result.name = names_of(&world->scenery->prop_names, found->slot.id);
    return definition_write(def, &result, "keel_prop_def");
}

bool keel_prop_change(keel_world *world, keel_prop prop, const keel_prop_def *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldProp *found = find(world, prop);
    keel_prop_def def;
    if (!found || !read_def(world, given, &def)) {
        return false;
    }
    const VariantKey *old = &found->variant->key;
    VariantKey key = variant_key_of(&def, def.model && !strcmp(def.model, old->model) ? old : NULL);
    return prop_change(world, found, &def, &key);
}

bool keel_prop_set_pose(keel_world *world, keel_prop prop, keel_vec3 position, keel_quat rotation) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldProp *found = find(world, prop);
    if (!found || !vector_check("position", position) || !rotation_check("rotation", rotation)) {
        return false;
    }
    found->settings.position = position;
    found->settings.rotation = rotation;
    note_edit(world, found);
    return true;
}

static bool set_word(keel_world *world, WorldProp *prop, uint32_t *word, uint32_t value) {
    if (*word != value) {
        *word = value;
        note_edit(world, prop);
    }
    return true;
}

bool keel_prop_set_tint(keel_world *world, keel_prop prop, uint32_t tint) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldProp *found = find(world, prop);
    return found && set_word(world, found, &found->settings.tint, tint);
}

bool keel_prop_set_visible(keel_world *world, keel_prop prop, bool is_visible) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldProp *found = find(world, prop);
    return found && set_word(world, found, &found->settings.visible, is_visible);
}

static bool change_variant(keel_world *world, WorldProp *prop, const VariantKey *key) {
    keel_prop_def def = prop_def_of(&prop->settings, key, prop->link.parent);
    return variant_key_hash(key) == prop->variant->hash || prop_change(world, prop, &def, key);
}

static bool find_part(const WorldProp *prop, const char *part, int32_t *node) {
    return (part || FAIL("the part is NULL")) &&
           (model_find_node(prop->variant->shown.model, part, "part", node) || FAIL_IN("%s", prop->variant->key.model));
}

bool keel_prop_set_part(keel_world *world, keel_prop prop, const char *part, bool is_visible, uint32_t tint) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldProp *found = find(world, prop);
    int32_t node;
    if (!found || !find_part(found, part, &node)) {
        return false;
    }
    const VariantKey *old = &found->variant->key;
    PartSetting *parts = NEW(PartSetting, old->part_count + 1);
    if (!parts) {
        return false;
    }
    VariantKey key = *old;
    key.parts = parts;
    key.part_count = 0;
    for (uint32_t i = 0; i < old->part_count; i++) {
        int32_t other;
        if (find_part(found, old->parts[i].name, &other) && other != node) {
            parts[key.part_count++] = old->parts[i];
        }
    }
    parts[key.part_count++] = (PartSetting){part, is_visible, tint};
    bool ok = change_variant(world, found, &key);
    free(parts);
    return ok;
}

bool keel_prop_get_part(const keel_world *world, keel_prop prop, const char *part, bool *is_visible, uint32_t *tint) {
    REFUSE_NULL(world, false);
    const WorldProp *found = find(world, prop);
    int32_t node;
    if (!found || !find_part(found, part, &node)) {
        return false;
    }
    if (is_visible) {
        *is_visible = found->variant->nodes[node].visible;
    }
    if (tint) {
        *tint = found->variant->nodes[node].tint;
    }
    return true;
}

static bool find_morph(const WorldProp *prop, const char *name, int32_t *morph) {
    return (name || FAIL("name: must not be NULL")) &&
           (model_find_morph(prop->variant->shown.model, name, morph) || FAIL_IN("%s", prop->variant->key.model));
}

bool keel_prop_set_morph(keel_world *world, keel_prop prop, const char *name, float weight) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldProp *found = find(world, prop);
    int32_t morph, other;
    if (!found || !find_morph(found, name, &morph)) {
        return false;
    }
    VariantKey key = found->variant->key;
    MorphSetting *morphs = NEW(MorphSetting, key.morph_count + 1);
    if (!morphs) {
        return false;
    }
    uint32_t place = key.morph_count;
    for (uint32_t i = 0; i < key.morph_count; i++) {
        morphs[i] = key.morphs[i];
        place = find_morph(found, morphs[i].name, &other) && other == morph ? i : place;
    }
    morphs[place] = (MorphSetting){name, weight};
    key.morphs = morphs;
    key.morph_count += place == key.morph_count;
    bool ok = change_variant(world, found, &key);
    free(morphs);
    return ok;
}

bool keel_prop_get_morph(const keel_world *world, keel_prop prop, const char *name, float *weight) {
    REFUSE_NULL(world, false);
    REFUSE_NULL(weight, false);
    const WorldProp *found = find(world, prop);
    int32_t morph;
    if (!found || !find_morph(found, name, &morph)) {
        return false;
    }
    *weight = variant_morph_weight(&found->variant->shown, (uint32_t)morph);
    return true;
}
