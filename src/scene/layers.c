// Turns the names of collision layers into bits. Bit 0 is always "default".
#include "scene/reader.h"

#include "base/suggest.h"

#include <string.h>

static const char default_layer[] = "default";

static const char *name_of(const SceneLayers *layers, uint32_t bit) {
    return bit ? layers->names[bit] : default_layer;
}

// Returns the layer's bit, or `layers->count` for an unknown name.
static uint32_t find_layer(const SceneLayers *layers, const char *name) {
    uint32_t bit = 0;
    while (bit < layers->count && strcmp(name_of(layers, bit), name) != 0) {
        bit++;
    }
    return bit;
}

static const char *nearest_layer(const SceneLayers *layers, const char *name, uint32_t among) {
    Suggestion suggestion = {.given = name};
    for (uint32_t bit = 0; bit < layers->count; bit++) {
        if (among >> bit & 1) {
            suggest_offer(&suggestion, name_of(layers, bit));
        }
    }
    return suggestion.nearest;
}

static bool add_layer(const JsonValue *value, SceneLayers *layers, const char *name) {
    if (layers->is_declared) {
        return JSON_FAIL(value, "the scene's \"layers\" has no \"%s\"; the nearest is \"%s\"", name,
                         nearest_layer(layers, name, KEEL_ALL_LAYERS));
    }
    if (layers->count == MAX_LAYERS) {
        return JSON_FAIL(value, "\"%s\" is one layer too many: there can be %d, with \"%s\"", name, MAX_LAYERS,
                         default_layer);
    }
    uint32_t bit = layers->count++;
    return scene_own(value, layers->names[bit] = text_copy(name)) &&
           scene_own(value, layers->places[bit] = json_place(value));
}

static bool read_layer(const JsonValue *value, uint32_t *bit) {
    SceneLayers *layers = &((SceneReader *)json_context(value))->layers;
    const char *name = json_text(value);
    *bit = name ? find_layer(layers, name) : 0;
    return name && (*bit < layers->count || add_layer(value, layers, name));
}

bool scene_declare_layers(const JsonValue *value, void *out) {
    (void)out;
    SceneLayers *layers = &((SceneReader *)json_context(value))->layers;
    bool ok = json_expect(value, JSON_LIST);
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        uint32_t bit = 0, next = layers->count;
        ok = read_layer(&item, &bit) && (bit == next || item.index == 0 ||
                                         JSON_FAIL(&item, "\"%s\" already has bit %u", name_of(layers, bit), bit));
    }
    layers->is_declared = true;
    return ok;
}

static bool include_layer(const JsonValue *value, void *mask) {
    uint32_t bit = 0;
    if (!read_layer(value, &bit)) {
        return false;
    }
    *(uint32_t *)mask |= 1U << bit;
    return true;
}

bool scene_read_layers(const JsonValue *value, void *out) {
    *(uint32_t *)out = 0;
    if (json_kind(value) == JSON_STRING) {
        return include_layer(value, out);
    }
    return json_kind(value) == JSON_LIST ? json_each_item(value, include_layer, out)
                                         : JSON_FAIL(value, "must be a layer's name, or a list of names");
}

bool scene_read_own_layers(const JsonValue *value, void *out) {
    bool ok = scene_read_layers(value, out);
    ((SceneReader *)json_context(value))->layers.occupied |= *(const uint32_t *)out;
    return ok;
}

void scene_check_layers(const SceneLayers *layers) {
    for (uint32_t bit = 1; !layers->is_declared && bit < layers->count; bit++) {
        if (!(layers->occupied >> bit & 1)) {
            log_warning("%s: no body is in the layer \"%s\"; the nearest known one is \"%s\"", layers->places[bit],
                        layers->names[bit], nearest_layer(layers, layers->names[bit], layers->occupied | 1));
        }
    }
}
