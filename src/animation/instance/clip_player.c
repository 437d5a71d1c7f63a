// Plays the user's clips on a skeleton, baking each range at its first use.
#include "animation/instance/clip_player.h"

#include "asset/model/names.h"
#include "asset/rig/hero_clips.h"
#include "base/ascii.h"
#include "base/hash.h"
#include "def/definitions.h"

#include <math.h>
#include <stdio.h>

#define MAX_BLEND_TIME 100.0F
#define MAX_CLIP_SPEED 1000.0F
// Keeps these start numbers distinct from those of a character's states, so that a change between the two always fades.
#define USER_CLIP_START 0x80000000U

// Once a model has this many ranges that are not whole clips, a new one replaces one that is not needed.
enum { KEPT_RANGES = 32 };

static bool layer_check(keel_layer layer) {
    return (unsigned)layer < LAYER_COUNT || FAIL("layer: must be from 0 to %d, not %d", LAYER_COUNT - 1, (int)layer);
}

static bool speed_and_weight_check(float speed, float weight) {
    return range_check("speed", speed, -MAX_CLIP_SPEED, MAX_CLIP_SPEED) && range_check("weight", weight, 0, 1);
}

static bool resolve_range(ClipBakeContext context, keel_clip *clip, int32_t *index) {
    if (!(clip->name || FAIL("name: a clip needs one")) ||
        !character_asset_find_clip(context.asset, context.names, clip->name, index) ||
        !(*index >= 0 || FAIL("name: the rest pose is not a clip: stop the layer instead"))) {
        return false;
    }
    float duration = context.asset->model->clips[*index].duration;
    clip->end = clip->end < 0 ? duration : clip->end;
    return range_check("end", clip->end, 0, duration) && range_check("start", clip->start, 0, clip->end);
}

static bool is_partial(const CharacterAsset *asset, const ClipDef *def) {
    return def->start > 0 || def->end < asset->model->clips[def->clip].duration;
}

// The range that a new one replaces, or NULL. Whole clips are few, and stay. The search starts at a hash of the new
// range: random replacement needs no history, so a restored world chooses alike.
static BakedClip *range_to_replace(ClipBakeContext context, const ClipDef *def) {
    const BakedClips *baked = context.baked;
    if (!context.is_needed || !is_partial(context.asset, def)) {
        return NULL;
    }
    uint32_t partial_count = 0;
    for (const BakedClip *each = baked->items; each < baked->items + baked->count; each++) {
        partial_count += each->asset == context.asset && is_partial(each->asset, &each->def);
    }
    // A borrowed clip's number depends on what was borrowed before it.
    bool is_borrowed = starts_with(context.asset->model->clips[def->clip].name, HERO_PREFIX);
    const float key[] = {is_borrowed ? -1 : (float)def->clip, def->start, def->end};
    uint64_t first = HASH_VALUE(HASH_START, key) >> 16;
    for (uint32_t i = 0; partial_count >= KEPT_RANGES && i < baked->count; i++) {
        BakedClip *each = &baked->items[(first + i) % baked->count];
        if (each->asset == context.asset && is_partial(each->asset, &each->def) &&
            !context.is_needed(context.user, each)) {
            return each;
        }
    }
    return NULL;
}

// Bakes the clip's range if need be. Returns its index in the skeleton, or NO_INDEX.
static uint32_t bake_range(ClipBakeContext context, keel_clip *clip, int32_t *number) {
    const CharacterAsset *asset = context.asset;
    ClipDef def = {.in_place = context.stays && clip->loops,
                   .anchored = context.stays && !clip->loops,
                   .additive = clip->additive};
    if (!resolve_range(context, clip, &def.clip) || !ARRAY_RESERVE(*context.baked, context.baked->count + 1)) {
        return NO_INDEX;
    }
    def.start = clip->start, def.end = clip->end;
    clip->name = asset->model->clips[def.clip].name;
    *number = def.clip;
    uint32_t index = animator_find_clip(context.animator, asset->skeleton, &def);
    if (index != NO_INDEX) {
        return index;
    }
    BakedClip *replaced = range_to_replace(context, &def);
    if (replaced) {
        bool ok = animator_replace_clip(context.animator, asset->skeleton, replaced->index, asset->model, &def);
        replaced->def = ok ? def : replaced->def;
        return ok ? replaced->index : NO_INDEX;
    }
    index = animator_add_clip(context.animator, asset->skeleton, asset->model, &def);
    if (index != NO_INDEX) {
        context.baked->items[context.baked->count++] = (BakedClip){asset, def, index};
    }
    return index;
}

static double time_after(const PlayingClip *playing, float dt) {
    double length = playing->clip.end - playing->clip.start, time = playing->time + (double)playing->clip.speed * dt;
    return playing->clip.loops && length > 0 ? time - floor(time / length) * length : fmin(fmax(time, 0), length);
}

bool clip_player_play(ClipPlayer *player, ClipBakeContext context, keel_layer layer, const keel_clip *clip) {
    if (!layer_check(layer) || !speed_and_weight_check(clip->speed, clip->weight) ||
        !range_check("blend_time", clip->blend_time, 0, MAX_BLEND_TIME) ||
        !range_check("time", clip->time, -LARGEST_VALUE, LARGEST_VALUE)) {
        return false;
    }
    PlayingClip playing = {*clip, clip->time, .start = player->playing[layer].start + 1, .stays = context.stays,
                           .shown = player->playing[layer].shown};
    playing.index = bake_range(context, &playing.clip, &playing.number);
    if (playing.index == NO_INDEX) {
        return false;
    }
    playing.time = time_after(&playing, 0);
    player->playing[layer] = playing;
    player->layers |= 1U << layer;
    return true;
}

bool clip_player_adjust(ClipPlayer *player, keel_layer layer, float speed, float weight) {
    if (!layer_check(layer) || !speed_and_weight_check(speed, weight) ||
        !(player->playing[layer].clip.name || FAIL("layer: no clip of yours is playing on layer %d", (int)layer))) {
        return false;
    }
    player->playing[layer].clip.speed = speed;
    player->playing[layer].clip.weight = weight;
    return true;
}

bool clip_player_stop(ClipPlayer *player, keel_layer layer, float blend_time) {
    if (!layer_check(layer) || !range_check("blend_time", blend_time, 0, MAX_BLEND_TIME)) {
        return false;
    }
    PlayingClip *playing = &player->playing[layer];
    if (playing->clip.name) {
        *playing = (PlayingClip){
            .clip.blend_time = blend_time, .start = playing->start, .has_stopped = true, .shown = playing->shown};
    }
    return true;
}

bool clip_player_get(const ClipPlayer *player, keel_layer layer, keel_clip *clip) {
    if (!layer_check(layer)) {
        return false;
    }
    const PlayingClip *playing = &player->playing[layer];
    *clip = playing->clip.name ? playing->clip : KEEL_CLIP_DEFAULTS;
    clip->time = (float)playing->time;
    return true;
}

bool clip_player_needs(const ClipPlayer *player, uint32_t index) {
    for (const PlayingClip *playing = player->playing; playing < player->playing + LAYER_COUNT; playing++) {
        if ((playing->clip.name && playing->index == index) || playing->shown == index + 1) {
            return true;
        }
    }
    return false;
}

void clip_player_fill(const ClipPlayer *player, float dt, PoseControl *control) {
    for (int layer = 0; player->layers >> layer; layer++) {
        const PlayingClip *playing = &player->playing[layer];
        const keel_clip *clip = &playing->clip;
        if (clip->name) {
            float time = (float)time_after(playing, dt);
            control->slots[layer] = (LayerSlot){
                .clips = {{playing->index, time, clip->loops || time > 0 ? clip->speed : 0}, {.index = NO_INDEX}},
                .weight = clip->weight,
                .flags = (clip->loops ? SLOT_LOOPS : 0) | (clip->whole_body ? SLOT_WHOLE_BODY : 0) |
                         (clip->model_space ? SLOT_MODEL_SPACE : 0),
                .start = USER_CLIP_START | playing->start};
        }
        if (clip->name || playing->has_stopped) {
            control->slots[layer].blend_time = clip->blend_time;
        }
    }
}

void clip_player_advance(ClipPlayer *player, float dt) {
    for (int layer = 0; player->layers >> layer; layer++) {
        PlayingClip *playing = &player->playing[layer];
        playing->time = time_after(playing, dt);
        playing->has_stopped = false;
        playing->shown = playing->clip.name ? playing->index + 1 : 0;
        player->layers &= ~((uint32_t)!playing->clip.name << layer);
    }
}

// Part of the save format: add fields only at the end.
typedef struct SavedPlayingClip {
    double time;
    uint32_t start, has_stopped;
    uint32_t shown; // it is only ever compared
    uint32_t stays;
} SavedPlayingClip;

// Saves the name, which survives edits to the model, or the index if the name would find another clip.
static void save_clip_name(const Model *model, int32_t number, ByteWriter *writer) {
    char text[16];
    int32_t found = -1;
    snprintf(text, sizeof text, "%d", number);
    bool is_named = model_find_clip(model, model->clips[number].name, &found) && found == number;
    bytes_put_text(writer, is_named ? model->clips[number].name : text);
}

void clip_player_save(const ClipPlayer *player, const CharacterAsset *asset, ByteWriter *writer) {
    for (const PlayingClip *playing = player->playing; playing < player->playing + LAYER_COUNT; playing++) {
        const SavedPlayingClip saved = {playing->time, playing->start, playing->has_stopped, playing->shown,
                                        playing->stays};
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

void clip_player_load(ClipPlayer *player, ClipBakeContext context, ByteReader *reader) {
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const char *name = bytes_get_text(reader);
        keel_clip clip = KEEL_CLIP_DEFAULTS;
        SavedPlayingClip saved = {0};
        bytes_get_record(reader, &clip, sizeof clip);
        bytes_get_record(reader, &saved, sizeof saved);
        clip.size = sizeof clip;
        clip.name = name;
        context.stays = saved.stays;
        PlayingClip *playing = &player->playing[layer];
        if (!name) {
            *playing = (PlayingClip){.clip.blend_time = isfinite(clip.blend_time) ? clip.blend_time : 0,
                                     .has_stopped = saved.has_stopped};
            player->layers |= (uint32_t)(saved.has_stopped != 0) << layer;
        } else if (clip_player_play(player, context, layer, &clip)) {
            playing->time = isfinite(saved.time) ? saved.time : 0;
        } else {
            log_warning("a saved clip no longer plays: %s", keel_last_error());
        }
        playing->start = saved.start;
        playing->shown = saved.shown;
    }
}

void baked_clips_save(const BakedClips *baked, ByteWriter *writer) {
    BYTES_PUT(writer, baked->count);
    for (const BakedClip *item = baked->items; item < baked->items + baked->count; item++) {
        // The record's spare word says whether the travel is removed.
        const keel_clip part = {.start = item->def.start,
                                .end = item->def.end,
                                .loops = item->def.in_place,
                                .additive = item->def.additive,
                                .reserved = item->def.in_place || item->def.anchored};
        bytes_put_path(writer, item->asset->name);
        save_clip_name(item->asset->model, item->def.clip, writer);
        bytes_put_block(writer, &part, sizeof part);
    }
}

void baked_clip_load(ClipBakeContext context, ByteReader *reader) {
    const char *name = bytes_get_text(reader);
    keel_clip part = {0};
    bytes_get_record(reader, &part, sizeof part);
    part.name = name;
    context.stays = part.reserved;
    // A clip that the model has lost matters only if it is playing.
    bake_range(context, &part, &(int32_t){0});
}
