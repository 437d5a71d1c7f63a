// The SCNY chunk of a save: the sky, the camera, the lights and the props.
#include "base/path.h"
#include "platform/platform.h"
#include "world/scenery/scenery.h"

#include <math.h>

// A prop's record starts with one of these.
enum { PROP_OMITTED, PROP_LOOSE, PROP_FIXED };

// A hash takes only the file's name, since one file can have many paths.
static void put_file(ByteWriter *writer, const char *path) {
    if (writer->is_for_hash) {
        bytes_put_text(writer, path ? path_name(path) : NULL);
    } else {
        bytes_put_path(writer, path);
    }
}

static void put_parent(ByteWriter *writer, const keel_parent *parent) {
    BYTES_PUT(writer, parent->body);
    BYTES_PUT(writer, parent->figure);
    bytes_put_text(writer, parent->bone);
}

static keel_parent get_parent(ByteReader *reader) {
    keel_parent parent;
    BYTES_GET(reader, parent.body);
    BYTES_GET(reader, parent.figure);
    parent.bone = bytes_get_text(reader);
    return parent;
}

// A figure may be gone, since what rides on it is removed only by the next tick, and its model may have been edited.
static bool restore_link(const keel_world *world, keel_parent parent, ParentLink *link) {
    *link = (ParentLink){.parent = {parent.body, parent.figure, NULL}};
    return (!parent.body.id || physics_body_index(world->physics, parent.body)) &&
           (!parent.bone || (link->parent.bone = text_copy(parent.bone)));
}

// The sky and the camera are saved without their sizes and pointers, as the records that follow those.
#define TAIL_OF(value, first) &(value).first, sizeof(value) - offsetof(__typeof__(value), first)

static void save_view(const Scenery *scenery, ByteWriter *writer) {
    const uint32_t words[] = {scenery->sky.size != 0, scenery->sky.color, scenery->camera.size != 0,
                              scenery->camera.placed};
    BYTES_PUT(writer, words);
    put_file(writer, scenery->picture ? scenery->picture->path : NULL);
    bytes_put_block(writer, TAIL_OF(scenery->sky, picture_intensity));
    put_parent(writer, &scenery->camera_link.parent);
    bytes_put_block(writer, TAIL_OF(scenery->camera, position));
}

static bool restore_view(keel_world *world, RestoreContext *from) {
    Scenery *scenery = world->scenery;
    ByteReader *reader = &from->state;
    keel_sky sky = KEEL_SKY_DEFAULTS;
    keel_camera camera = KEEL_CAMERA_DEFAULTS;
    uint32_t has_sky, has_camera;
    BYTES_GET(reader, has_sky);
    BYTES_GET(reader, sky.color);
    BYTES_GET(reader, has_camera);
    BYTES_GET(reader, camera.placed);
    sky.picture = bytes_get_path(reader, from->paths);
    bytes_get_record(reader, TAIL_OF(sky, picture_intensity));
    camera.parent = get_parent(reader);
    bytes_get_record(reader, TAIL_OF(camera, position));
    if (bytes_ok(reader) && sky.picture && !from->is_checkpoint && !platform_is_file(sky.picture)) {
        log_warning("%s: there is no such file, so the save's sky has no picture", sky.picture);
        sky.picture = NULL;
    }
    if (!bytes_ok(reader) || (has_sky && !scenery_set_sky(scenery, &sky, from->old->scenery->picture))) {
        return false;
    }
    if (has_camera && !(camera_check(&camera) && restore_link(world, camera.parent, &scenery->camera_link))) {
        return FAIL_IN("camera");
    }
    camera.parent = (keel_parent){0};
    scenery->camera = has_camera ? camera : (keel_camera){0};
    return true;
}

static void save_lights(Scenery *scenery, ByteWriter *writer) {
    slots_save(&scenery->lights, writer);
    for (uint32_t i = 0; i < scenery->lights.count; i++) {
        const WorldLight *light = slots_at(&scenery->lights, i);
        if (light) {
            put_parent(writer, &light->link.parent);
            bytes_put_block(writer, &light->settings, sizeof light->settings);
        }
    }
    names_save(&scenery->light_names, writer);
}

static bool restore_lights(keel_world *world, ByteReader *reader) {
    Scenery *scenery = world->scenery;
    bool ok = slots_load(&scenery->lights, reader);
    for (uint32_t i = 0; ok && i < scenery->lights.count; i++) {
        WorldLight *light = slots_at(&scenery->lights, i);
        if (!light) {
            continue;
        }
        LightSettings settings = {0};
        ParentLink link;
        keel_parent parent = get_parent(reader);
        bytes_get_record(reader, &settings, sizeof settings);
        keel_light_def def = light_def_of(&settings, parent);
        ok = (bytes_ok(reader) && light_def_check(&def) && restore_link(world, parent, &link)) ||
             FAIL_IN("light %u", i + 1);
        if (ok) {
            light_fill(scenery, light, &def, link);
        }
    }
    return ok && names_load(&scenery->light_names, reader);
}

static void put_key(ByteWriter *writer, const VariantKey *key) {
    put_file(writer, key->model);
    put_file(writer, key->shader);
    bytes_put_text(writer, key->part);
    bytes_put_text(writer, key->shader_material);
    BYTES_PUT(writer, key->part_count);
    for (uint32_t i = 0; i < key->part_count; i++) {
        bytes_put_text(writer, key->parts[i].name);
        BYTES_PUT(writer, key->parts[i].visible);
        BYTES_PUT(writer, key->parts[i].tint);
    }
    BYTES_PUT(writer, key->morph_count);
    for (uint32_t i = 0; i < key->morph_count; i++) {
        bytes_put_text(writer, key->morphs[i].name);
        BYTES_PUT(writer, key->morphs[i].weight);
    }
}

// Its texts are borrowed. Even on failure, call free_key_arrays.
static bool get_key(RestoreContext *from, VariantKey *read) {
    ByteReader *reader = &from->state;
    VariantKey key = {.model = bytes_get_path(reader, from->paths)};
    key.shader = bytes_get_path(reader, from->paths);
    key.part = bytes_get_text(reader);
    key.shader_material = bytes_get_text(reader);
    key.part_count = bytes_get_count(reader, 3 * sizeof(uint32_t));
    PartSetting *parts = NEW(PartSetting, key.part_count);
    for (uint32_t i = 0; parts && i < key.part_count; i++) {
        parts[i].name = bytes_get_text(reader);
        BYTES_GET(reader, parts[i].visible);
        BYTES_GET(reader, parts[i].tint);
        reader->failed |= !parts[i].name || parts[i].visible > 1;
    }
    key.morph_count = bytes_get_count(reader, 2 * sizeof(uint32_t));
    MorphSetting *morphs = NEW(MorphSetting, key.morph_count);
    for (uint32_t i = 0; morphs && i < key.morph_count; i++) {
        morphs[i].name = bytes_get_text(reader);
        BYTES_GET(reader, morphs[i].weight);
        reader->failed |= !morphs[i].name || !(fabsf(morphs[i].weight) <= LARGEST_MORPH_WEIGHT);
    }
    key.parts = parts;
    key.morphs = morphs;
    reader->failed |= !key.model;
    *read = key;
    return parts && morphs && bytes_ok(reader);
}

static void free_key_arrays(const VariantKey *key) {
    free((PartSetting *)key->parts);
    free((MorphSetting *)key->morphs);
}

// A variant is written out where it is first used, and is a number from then on. Equal worlds may share their variants
// differently, so a hash has each one in full.
static void put_variant(ByteWriter *writer, SharedVariant *variant, uint32_t *written_count) {
    BYTES_PUT(writer, variant->save_index);
    if (variant->save_index) {
        return;
    }
    variant->save_index = writer->is_for_hash ? 0 : ++*written_count;
    put_key(writer, &variant->key);
}

static void save_props(Scenery *scenery, ByteWriter *writer) {
    uint32_t written_count = 0;
    slots_save(&scenery->props, writer);
    for (uint32_t i = 0; i < scenery->props.count; i++) {
        WorldProp *prop = slots_at(&scenery->props, i);
        if (!prop) {
            continue;
        }
        uint8_t kind = !prop->is_fixed || writer->is_for_hash ? PROP_LOOSE
                       : writer->omits_statics                ? PROP_OMITTED
                                                              : PROP_FIXED;
        uint64_t look = writer->is_for_hash ? prop->shape_look != 0 : prop->shape_look;
        BYTES_PUT(writer, kind);
        if (kind != PROP_OMITTED) {
            put_variant(writer, prop->variant, &written_count);
            put_parent(writer, &prop->link.parent);
            bytes_put_block(writer, &prop->settings, sizeof prop->settings);
            BYTES_PUT(writer, look);
        }
    }
    for (uint32_t i = 0; i < scenery->library->variants.count; i++) {
        scenery->library->variants.items[i]->save_index = 0;
    }
    names_save(&scenery->prop_names, writer);
}

typedef struct PropReader {
    keel_world *world;
    RestoreContext *from;
    ARRAY(SharedVariant *) variants; // in the save's order; NULL for one that can no longer be shown
    ARRAY(uint64_t) dropped;         // the props of those
} PropReader;

// A model that an update has deleted, or a part that it has renamed, does not cost the player the save.
static bool load_variant(PropReader *props, const VariantKey *key) {
    ModelLibrary *library = props->world->scenery->library;
    if (!ARRAY_RESERVE(props->variants, props->variants.count + 1)) {
        return false;
    }
    SharedVariant *variant = model_library_variant(library, key);
    props->variants.items[props->variants.count++] = variant;
    if (!variant && platform_is_file(key->model) && !model_library_load(library, key->model)) {
        return false;
    }
    if (!variant) {
        log_warning("some of this save's props are left out: %s", keel_last_error());
    }
    return true;
}

static bool read_new_variant(PropReader *props) {
    VariantKey key;
    bool ok = get_key(props->from, &key) && load_variant(props, &key);
    free_key_arrays(&key);
    return ok;
}

// Fills in all but the slot and the links. The variant and the bone's name are borrowed.
static bool read_prop(PropReader *props, uint32_t index, WorldProp *read) {
    ByteReader *reader = &props->from->state;
    uint8_t kind;
    uint32_t variant;
    BYTES_GET(reader, kind);
    if (kind == PROP_OMITTED) {
        const Slots *old = &props->from->old->scenery->props;
        const WorldProp *kept = props->from->is_checkpoint && index < old->count ? slots_at(old, index) : NULL;
        *read = kept ? *kept : *read;
        return (kept && kept->is_fixed) || FAIL("it is not a fixed prop of this world");
    }
    BYTES_GET(reader, variant);
    if (!(variant <= props->variants.count || FAIL("its model is damaged")) || (!variant && !read_new_variant(props))) {
        return false;
    }
    read->variant = props->variants.items[(variant ? variant : props->variants.count) - 1];
    read->link.parent = get_parent(reader);
    read->is_fixed = kind == PROP_FIXED;
    bytes_get_record(reader, &read->settings, sizeof read->settings);
    BYTES_GET(reader, read->shape_look);
    return bytes_ok(reader);
}

static bool restore_prop(PropReader *props, WorldProp *prop, uint32_t index) {
    WorldProp read = {0};
    ParentLink link;
    if (!read_prop(props, index, &read)) {
        return false;
    }
    if (!read.variant) {
        return ARRAY_PUSH(props->dropped, prop->slot.id);
    }
    keel_prop_def def = prop_def_of(&read.settings, &read.variant->key, read.link.parent);
    if (!prop_def_check(&def) || !restore_link(props->world, def.parent, &link)) {
        return false;
    }
    variant_retain(read.variant);
    prop_fill(props->world->scenery, prop, &def, read.variant, link);
    prop->is_fixed = read.is_fixed;
    prop->shape_look = read.shape_look;
    return true;
}

static bool restore_props(keel_world *world, RestoreContext *from) {
    Scenery *scenery = world->scenery;
    PropReader props = {world, from, {0}, {0}};
    bool ok = slots_load(&scenery->props, &from->state);
    for (uint32_t i = 0; ok && i < scenery->props.count; i++) {
        WorldProp *prop = slots_at(&scenery->props, i);
        ok = !prop || restore_prop(&props, prop, i) || FAIL_IN("prop %u", i + 1);
    }
    ok = ok && names_load(&scenery->prop_names, &from->state);
    for (uint32_t i = 0; ok && i < props.dropped.count; i++) {
        names_remove(&scenery->prop_names, props.dropped.items[i]);
        slots_release(&scenery->props, slots_find(&scenery->props, props.dropped.items[i]));
    }
    for (uint32_t i = 0; i < props.variants.count; i++) {
        variant_release((const ModelVariant *)props.variants.items[i]);
    }
    free(props.variants.items);
    free(props.dropped.items);
    return ok;
}

// The shape of a restored body may be given to another, which must then wear the same models.
static void save_worn_looks(Scenery *scenery, ByteWriter *writer) {
    const ShapeLooks *looks = &scenery->library->looks;
    uint64_t since = use_worn_looks(scenery);
    for (uint32_t i = 0; i < looks->list.count; i++) {
        const ShapeLook *look = &looks->list.items[i];
        if (look->last_use <= since) {
            continue;
        }
        BYTES_PUT(writer, look->count);
        BYTES_PUT(writer, look->key);
        for (const ShapeModel *model = look->models; model < look->models + look->count; model++) {
            put_key(writer, &model->key);
            BYTES_PUT(writer, model->position);
            BYTES_PUT(writer, model->scale);
            BYTES_PUT(writer, model->rotation);
        }
    }
    const uint32_t end = 0;
    BYTES_PUT(writer, end);
}

// A model's placement is checked when a body comes to wear it, as any prop's is.
static bool restore_look(ShapeLooks *looks, RestoreContext *from, uint32_t count) {
    uint64_t key;
    BYTES_GET(&from->state, key);
    ShapeModel *models = NEW(ShapeModel, count);
    bool ok = models != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = get_key(from, &models[i].key);
        BYTES_GET(&from->state, models[i].position);
        BYTES_GET(&from->state, models[i].scale);
        BYTES_GET(&from->state, models[i].rotation);
    }
    ok = ok && bytes_ok(&from->state) && (key || FAIL("a shape's model is damaged")) &&
         shape_looks_add(looks, key, models, count);
    for (uint32_t i = 0; models && i < count; i++) {
        free_key_arrays(&models[i].key);
    }
    free(models);
    return ok;
}

static bool restore_looks(ShapeLooks *looks, RestoreContext *from) {
    bool ok = true;
    for (uint32_t count; ok && (count = bytes_get_count(&from->state, sizeof(keel_quat)));) {
        ok = restore_look(looks, from, count);
    }
    return ok && bytes_ok(&from->state);
}

void scenery_save(keel_world *world, ByteWriter *writer) {
    if (writer->is_checkpoint) {
        BYTES_PUT(writer, writer->omits_statics);
    }
    save_view(world->scenery, writer);
    save_lights(world->scenery, writer);
    save_props(world->scenery, writer);
    // A checkpoint is restored into its own world, whose library has them.
    if (!writer->is_checkpoint && !writer->is_for_hash) {
        save_worn_looks(world->scenery, writer);
    }
}

bool scenery_restore(keel_world *world, RestoreContext *from) {
    if (from->is_checkpoint) {
        BYTES_GET(&from->state, world->scenery->keeps_statics);
    }
    return ARRAY_RESERVE(world->scenery->bodies, physics_body_end(world->physics)) && restore_view(world, from) &&
           restore_lights(world, &from->state) && restore_props(world, from) &&
           (from->is_checkpoint || restore_looks(&world->scenery->library->looks, from));
}
