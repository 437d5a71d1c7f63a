#include "animation/instance/clip_player.h"

#include "asset/model/names.h"
#include "def/definitions.h"

#include <math.h>
#include <stdio.h>

#define LONGEST_BLEND 100.0F
#define FASTEST_CLIP 1000.0F
// Keeps its starts apart from those of a character's states, so that a change between the two always fades.
#define CHOSEN_START 0x80000000U

static bool layer_check(keel_layer layer) {
    return (unsigned)layer < LAYER_COUNT || FAIL("layer: must be from 0 to %d, not %d", LAYER_COUNT - 1, (int)layer);
}

static bool pace_check(float speed, float weight) {
    return range_check("speed", speed, -FASTEST_CLIP, FASTEST_CLIP) && range_check("weight", weight, 0, 1);
}

static bool find_part(const Model *model, keel_clip *clip, int32_t *index) {
    if (!(clip->name || FAIL("name: a clip needs one")) || !model_find_clip_or_index(model, clip->name, index) ||
        !(*index >= 0 || FAIL("name: the rest pose is not a clip: stop the layer instead"))) {
        return false;
    }
    float duration = model->clips[*index].duration;
    clip->end = clip->end < 0 ? duration : clip->end;
    return range_check("end", clip->end, 0, duration) && range_check("start", clip->start, 0, clip->end);
}

// Finds the clip in the model, and gives its index in the skeleton, or NO_INDEX.
static uint32_t bake_part(const ClipBakeContext *bakery, keel_clip *clip, int32_t *number) {
    const CharacterAsset *asset = bakery->asset;
    ClipDef def = {.additive = clip->additive};
    if (!find_part(asset->model, clip, &def.clip) || !ARRAY_RESERVE(*bakery->recipes, bakery->recipes->count + 1)) {
        return NO_INDEX;
    }
    def.start = clip->start, def.end = clip->end;
    clip->name = asset->model->clips[def.clip].name;
    *number = def.clip;
    uint32_t known = animator_root_paths(bakery->animator, asset->skeleton)->count;
    uint32_t index = animator_add_clip(bakery->animator, asset->skeleton, asset->model, &def);
    if (index == known) {
        bakery->recipes->items[bakery->recipes->count++] = (ClipRecipe){asset, def};
    }
    return index;
}

static double time_after(const Playing *playing, float dt) {
    double length = playing->clip.end - playing->clip.start, time = playing->time + (double)playing->clip.speed * dt;
    return playing->clip.loops && length > 0 ? time - floor(time / length) * length : fmin(fmax(time, 0), length);
}

bool clip_player_play(ClipPlayer *playlist, const ClipBakeContext *bakery, keel_layer layer, const keel_clip *clip) {
    if (!layer_check(layer) || !pace_check(clip->speed, clip->weight) ||
        !range_check("blend_time", clip->blend_time, 0, LONGEST_BLEND) ||
        !range_check("time", clip->time, -LARGEST_VALUE, LARGEST_VALUE)) {
        return false;
    }
    Playing playing = {*clip, clip->time, .start = playlist->playing[layer].start + 1};
    playing.index = bake_part(bakery, &playing.clip, &playing.number);
    if (playing.index == NO_INDEX) {
        return false;
    }
    playing.time = time_after(&playing, 0);
    playlist->playing[layer] = playing;
    playlist->layers |= 1U << layer;
    return true;
}

bool clip_player_adjust(ClipPlayer *playlist, keel_layer layer, float speed, float weight) {
    if (!layer_check(layer) || !pace_check(speed, weight) ||
        !(playlist->playing[layer].clip.name || FAIL("layer: no clip of yours is playing on layer %d", (int)layer))) {
        return false;
    }
    playlist->playing[layer].clip.speed = speed;
    playlist->playing[layer].clip.weight = weight;
    return true;
}

bool clip_player_stop(ClipPlayer *playlist, keel_layer layer, float blend_time) {
    if (!layer_check(layer) || !range_check("blend_time", blend_time, 0, LONGEST_BLEND)) {
        return false;
    }
    Playing *playing = &playlist->playing[layer];
    if (playing->clip.name) {
        *playing = (Playing){.clip.blend_time = blend_time, .start = playing->start, .has_stopped = true};
    }
    return true;
}

bool clip_player_get(const ClipPlayer *playlist, keel_layer layer, keel_clip *clip) {
    if (!layer_check(layer)) {
        return false;
    }
    const Playing *playing = &playlist->playing[layer];
    *clip = playing->clip.name ? playing->clip : KEEL_CLIP_DEFAULTS;
    clip->time = (float)playing->time;
    return true;
}

void clip_player_fill(const ClipPlayer *playlist, float dt, PoseControl *control) {
    for (int layer = 0; playlist->layers >> layer; layer++) {
        const Playing *playing = &playlist->playing[layer];
        const keel_clip *clip = &playing->clip;
        if (clip->name) {
            float time = (float)time_after(playing, dt);
            control->slots[layer] = (LayerSlot){
                .clips = {{playing->index, time, clip->loops || time > 0 ? clip->speed : 0}, {.index = NO_INDEX}},
                .weight = clip->weight,
                .flags = (clip->loops ? SLOT_LOOPS : 0) | (clip->whole_body ? SLOT_WHOLE_BODY : 0) |
                         (clip->model_space ? SLOT_MODEL_SPACE : 0),
                .start = CHOSEN_START | playing->start};
        }
        if (clip->name || playing->has_stopped) {
            control->slots[layer].blend_time = clip->blend_time;
        }
    }
}

void clip_player_advance(ClipPlayer *playlist, float dt) {
    for (int layer = 0; playlist->layers >> layer; layer++) {
        Playing *playing = &playlist->playing[layer];
        playing->time = time_after(playing, dt);
        playing->has_stopped = false;
        playlist->layers &= ~((uint32_t)!playing->clip.name << layer);
    }
}

// It only ever gains fields at its end.
typedef struct SavedPlaying {
    double time;
    uint32_t start, has_stopped;
} SavedPlaying;

// By its name, which outlasts edits to the model, unless that would find another clip.
static void save_clip_name(const Model *model, int32_t number, ByteWriter *writer) {
    char text[16];
    int32_t found = -1;
    snprintf(text, sizeof text, "%d", number);
    bool is_named = model_find_clip(model, model->clips[number].name, &found) && found == number;
    bytes_put_text(writer, is_named ? model->clips[number].name : text);
}

void clip_player_save(const ClipPlayer *playlist, const CharacterAsset *asset, ByteWriter *writer) {
    for (const Playing *playing = playlist->playing; playing < playlist->playing + LAYER_COUNT; playing++) {
        const SavedPlaying saved = {playing->time, playing->start, playing->has_stopped};
        keel_clip clip = playing->clip;
        if (clip.name) {
            save_clip_name(asset->model, playing->number, writer);
        } else {
            bytes_put_text(writer, NULL);
        }
        clip.name = NULL;
        bytes_put_block(writer, &clip, playing->start ? sizeof clip : 0);
        bytes_put_block(writer, &saved, playing->start ? sizeof saved : 0);
    }
}

void clip_player_load(ClipPlayer *playlist, const ClipBakeContext *bakery, ByteReader *reader) {
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const char *name = bytes_get_text(reader);
        keel_clip clip = KEEL_CLIP_DEFAULTS;
        SavedPlaying saved = {0};
        bytes_get_record(reader, &clip, sizeof clip);
        bytes_get_record(reader, &saved, sizeof saved);
        clip.size = sizeof clip;
        clip.name = name;
        Playing *playing = &playlist->playing[layer];
        if (!name || !bakery->asset || !bakery->asset->model) {
            *playing = (Playing){.clip.blend_time = clip.blend_time, .has_stopped = saved.has_stopped};
            playlist->layers |= (uint32_t)(saved.has_stopped != 0) << layer;
        } else if (clip_player_play(playlist, bakery, layer, &clip)) {
            playing->time = isfinite(saved.time) ? saved.time : 0;
        } else {
            log_warning("a saved clip no longer plays: %s", keel_last_error());
        }
        playing->start = saved.start;
    }
}

void recipes_save(const ClipRecipes *recipes, ByteWriter *writer) {
    BYTES_PUT(writer, recipes->count);
    for (const ClipRecipe *recipe = recipes->items; recipe < recipes->items + recipes->count; recipe++) {
        const keel_clip part = {.start = recipe->def.start, .end = recipe->def.end, .additive = recipe->def.additive};
        bytes_put_path(writer, recipe->asset->name);
        save_clip_name(recipe->asset->model, recipe->def.clip, writer);
        bytes_put_block(writer, &part, sizeof part);
    }
}

bool recipes_load(ClipRecipes *recipes, CharacterAssetCache *asset_cache, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, 3 * sizeof(uint32_t)); i < count; i++) {
        const char *model = bytes_get_text(reader), *name = bytes_get_text(reader);
        keel_clip part = {0};
        bytes_get_record(reader, &part, sizeof part);
        part.name = name;
        const CharacterAsset *asset =
            model || FAIL("a clip has no model") ? asset_cache_find(asset_cache, model) : NULL;
        if (!asset) {
            return false;
        }
        // One that the model has lost matters only if it is playing.
        bake_part(&(ClipBakeContext){asset_cache->animator, recipes, asset}, &part, &(int32_t){0});
    }
    return bytes_ok(reader);
}
