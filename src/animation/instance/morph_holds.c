#include "animation/instance/morph_holds.h"

#include "asset/model/names.h"
#include "def/range.h"
#include "def/scenery_def.h"

#include <math.h>
#include <string.h>

static uint32_t morph_count(const SkeletonInstance *instance) {
    return instance->asset ? instance->asset->model->morph_count : 0;
}

static float count_down(float left, float dt) {
    return left - dt > 1e-4F ? left - dt : 0;
}

static HeldMorph held_at(const MorphHold *hold, float left) {
    float part = left > 0 ? left / hold->time : 0;
    part *= part * (3 - 2 * part);
    return (HeldMorph){hold->to.share + (hold->from.share - hold->to.share) * part,
                       hold->to.weight + (hold->from.weight - hold->to.weight) * part};
}

// Gives each morph of the name the hold. With `eases`, each starts from where it is.
static bool put_hold(SkeletonSystem *system, SkeletonInstance *instance, const char *name, MorphHold hold, bool eases) {
    const Model *model = instance->asset->model;
    instance->holds = instance->holds ? instance->holds : NEW(MorphHold, model->morph_count);
    for (uint32_t i = 0; instance->holds && i < model->morph_count; i++) {
        if (strcmp(model->morphs[i].name, name) == 0) {
            hold.from = eases ? held_at(&instance->holds[i], instance->holds[i].left) : hold.from;
            instance->holds[i] = hold;
        }
    }
    system->holds_are_changing = true;
    return instance->holds != NULL;
}

static bool find_morph(const Model *model, const char *name, int32_t *morph) {
    return (name || FAIL("name: must not be NULL")) && model_find_morph(model, name, morph);
}

bool morph_holds_set(SkeletonSystem *system, uint32_t instance, const char *name, HeldMorph to, float blend_time) {
    SkeletonInstance *own = &system->instances.items[instance];
    const Model *model = own->asset->model;
    int32_t morph;
    return range_check("weight", to.weight, -LARGEST_MORPH_WEIGHT, LARGEST_MORPH_WEIGHT) &&
           range_check("blend_time", blend_time, 0, LARGEST_VALUE) && find_morph(model, name, &morph) &&
           put_hold(system, own, model->morphs[morph].name, (MorphHold){.to = to, blend_time, blend_time}, true);
}

bool morph_holds_get(const SkeletonSystem *system, uint32_t instance, const char *name, float *weight) {
    const SkeletonInstance *own = &system->instances.items[instance];
    int32_t morph;
    if (!find_morph(own->asset->model, name, &morph)) {
        return false;
    }
    HeldMorph held = own->holds ? held_at(&own->holds[morph], own->holds[morph].left) : (HeldMorph){0};
    if (held.share == 1 || !own->is_posed) {
        *weight = own->asset->model->morphs[morph].default_weight * (1 - held.share) + held.weight;
        return true;
    }
    size_t index = (size_t)animator_first_morph(system->animator, instance) + (uint32_t)morph;
    return buffer_read(system->device, animator_morph_weights(system->animator), index * sizeof *weight, weight,
                       sizeof *weight);
}

bool morph_holds_upload(SkeletonSystem *system) {
    if (!system->holds_are_changing) {
        return true;
    }
    uint32_t end = animator_morph_end(system->animator);
    if (!ARRAY_RESERVE(system->held, end)) {
        return false;
    }
    memset(system->held.items, 0, end * sizeof(HeldMorph));
    for (uint32_t i = 0; i < system->instances.count; i++) {
        const SkeletonInstance *instance = &system->instances.items[i];
        for (uint32_t morph = 0; instance->holds && morph < morph_count(instance); morph++) {
            const MorphHold *hold = &instance->holds[morph];
            system->held.items[animator_first_morph(system->animator, i) + morph] =
                held_at(hold, count_down(hold->left, system->dt));
        }
    }
    animator_write_morph_holds(system->animator, system->held.items);
    return true;
}

void morph_holds_advance(SkeletonSystem *system) {
    bool goes_on = false;
    for (uint32_t i = 0; system->holds_are_changing && i < system->instances.count; i++) {
        const SkeletonInstance *instance = &system->instances.items[i];
        for (uint32_t morph = 0; instance->holds && morph < morph_count(instance); morph++) {
            MorphHold *hold = &instance->holds[morph];
            hold->left = count_down(hold->left, system->dt);
            goes_on |= hold->left > 0;
        }
    }
    system->holds_are_changing = goes_on;
}

void morph_holds_save(const SkeletonSystem *system, ByteWriter *writer) {
    size_t block = bytes_open_block(writer);
    for (uint32_t i = 0; i < system->instances.count; i++) {
        const SkeletonInstance *instance = &system->instances.items[i];
        for (uint32_t morph = 0; instance->holds && morph < morph_count(instance); morph++) {
            const MorphHold *hold = &instance->holds[morph];
            if (hold->left > 0 || hold->to.share > 0) {
                BYTES_PUT(writer, i);
                bytes_put_text(writer, instance->asset->model->morphs[morph].name);
                bytes_put_block(writer, hold, sizeof *hold);
            }
        }
    }
    bytes_close_block(writer, block);
}

static bool is_sound(HeldMorph held) {
    return held.share >= 0 && held.share <= 1 && fabsf(held.weight) <= 2 * LARGEST_MORPH_WEIGHT;
}

bool morph_holds_load(SkeletonSystem *system, ByteReader *reader) {
    ByteReader block = bytes_get_block(reader);
    while (block.left > 0) {
        uint32_t index;
        MorphHold hold = {0};
        BYTES_GET(&block, index);
        const char *name = bytes_get_text(&block);
        bytes_get_record(&block, &hold, sizeof hold);
        if (!bytes_ok(&block) || !name || index >= system->instances.count || !system->instances.items[index].asset ||
            !is_sound(hold.from) || !is_sound(hold.to) ||
            !(hold.left >= 0 && hold.left <= hold.time && hold.time <= LARGEST_VALUE)) {
            return FAIL("a morph's weight is damaged");
        }
        SkeletonInstance *instance = &system->instances.items[index];
        if (morph_count(instance) && !put_hold(system, instance, name, hold, false)) {
            return false;
        }
    }
    return true;
}

void morph_weights_put(const SkeletonSystem *system, ByteWriter *writer) {
    uint32_t end = system->animator ? animator_morph_end(system->animator) : 0;
    if (end == 0) {
        return;
    }
    float *weights = NEW(float, end);
    bool ok = weights &&
              buffer_read(system->device, animator_morph_weights(system->animator), 0, weights, end * sizeof *weights);
    for (uint32_t i = 0; ok && i < system->instances.count; i++) {
        const SkeletonInstance *instance = &system->instances.items[i];
        bytes_put(writer, weights + animator_first_morph(system->animator, i),
                  instance->is_posed ? morph_count(instance) * sizeof *weights : 0);
    }
    free(weights);
    writer->failed |= !ok;
}
