#include "render/light/local_lights.h"

#include "render/shader.h"

#include <string.h>

// A light keeps its shadow until another is this much nearer, so that two do not take turns.
static const float KEEP_MARGIN = 1; // m
static const float FADE_SECONDS = 0.25f, PAUSED_FRAME_SECONDS = 1 / 60.0f;

typedef struct VisibleLight {
    SnapshotLight light;
    LightBounds bounds;
    float distance; // m, by which lights are ranked
} VisibleLight;

// What shaders/light/lights.glsl reads, as four vec4s.
typedef struct LightRow {
    vec3s position;
    float inverse_range2;
    vec3s color; // candela divided by pi
    float shadow_strength;
    vec3s cone; // the falloff along a unit vector is its dot product with this, plus the offset
    float cone_offset;
    vec3s shadow_axis;
    float shadow_zoom;
} LightRow;

void local_lights_free(LocalLights *lights) {
    free(lights->visible.items);
    free(lights->bounds.items);
    free(lights->rows.items);
    free(lights->waiting.items);
    clusters_free(&lights->clusters);
    shadow_atlas_free(&lights->shadows);
    gfx_buffer_destroy(lights->row_buffer);
    gfx_buffer_destroy(lights->cluster_buffer);
    gfx_texture_destroy(lights->row_texture);
    gfx_texture_destroy(lights->cluster_texture);
}

void local_lights_forget(LocalLights *lights) {
    shadow_atlas_forget(&lights->shadows);
    memset(lights->shadow_owners, 0, sizeof lights->shadow_owners);
    memset(lights->shadow_strengths, 0, sizeof lights->shadow_strengths);
    lights->waiting.count = 0;
}

uint32_t local_lights_features(const Snapshot *snapshot, const Quality *quality) {
    uint32_t features = 0, shadowed = 0;
    for (uint32_t i = 0; i < snapshot->light_count; i++) {
        features |= snapshot->lights[i].type == KEEL_LIGHT_SPOT ? FEATURE_SPOTS : 0;
        shadowed += snapshot->lights[i].casts_shadows;
    }
    shadowed = MIN(shadowed, (uint32_t)quality->shadowed_lights);
    return features | (shadowed ? FEATURE_SHADOWED_LIGHTS : 0) |
           (shadowed < snapshot->light_count ? FEATURE_LIGHTS : 0);
}

// A spot light's is the least sphere round its cone.
static LightBounds bounds_of(const SnapshotLight *light) {
    LightBounds bounds = {.center = vec3_from_keel(light->position), .radius = light->range};
    if (light->type == KEEL_LIGHT_SPOT && light->outer_angle < GLM_PI_2f) {
        float cosine = cosf(light->outer_angle);
        bool is_narrow = light->outer_angle < GLM_PI_4f;
        bounds.radius *= is_narrow ? 0.5f / cosine : sinf(light->outer_angle);
        bounds.center = glms_vec3_muladds(vec3_from_keel(light->direction),
                                          is_narrow ? bounds.radius : light->range * cosine, bounds.center);
    }
    return bounds;
}

static int shadow_row_of(const LocalLights *lights, const SnapshotLight *light, const Quality *quality) {
    for (int row = 0; light->casts_shadows && row < quality->shadowed_lights; row++) {
        if (lights->shadow_owners[row] == light->id) {
            return row;
        }
    }
    return -1;
}

static int nearest_first(const void *first, const void *second) {
    const VisibleLight *a = first, *b = second;
    return a->distance != b->distance ? COMPARE(a->distance, b->distance) : COMPARE(a->light.id, b->light.id);
}

static bool find_visible(LocalLights *lights, const InterpolatedSnapshot *interpolated, const View *view,
                         const Quality *quality) {
    // Lights are ranked from a point a little ahead of the eye, which is where the player or the subject usually is.
    vec3s subject =
        glms_vec3_muladds(glms_vec3(view->uniforms.ray_ahead), view->subject_distance, glms_vec3(view->uniforms.eye));
    for (uint32_t i = 0; i < interpolated->current->light_count; i++) {
        VisibleLight seen = {.light = interpolated_light(interpolated, i)};
        seen.bounds = bounds_of(&seen.light);
        if (!(seen.light.intensity > 0) || !view_sees(view, VIEWER_CAMERA, seen.bounds.center, seen.bounds.radius)) {
            continue;
        }
        seen.distance = glms_vec3_distance(seen.bounds.center, subject) - 0.5f * seen.bounds.radius -
                        (shadow_row_of(lights, &seen.light, quality) >= 0 ? KEEP_MARGIN : 0);
        if (!ARRAY_PUSH(lights->visible, seen)) {
            return false;
        }
    }
    if (lights->visible.count) {
        qsort(lights->visible.items, lights->visible.count, sizeof(VisibleLight), nearest_first);
    }
    lights->visible.count = MIN(lights->visible.count, MAX_VISIBLE_LIGHTS);
    return true;
}

// The share of a fade that this frame makes. The camera can move while time stands still, so then frames are counted.
static float fade_step(LocalLights *lights, double time) {
    float seconds = (float)fabs(time - lights->time);
    lights->time = time;
    return (seconds > 0 ? seconds : PAUSED_FRAME_SECONDS) / FADE_SECONDS;
}

// A shadow fades in only if its light has been seen without it.
static float risen_strength(const LocalLights *lights, uint64_t id, float strength, float step) {
    bool fades = strength > 0;
    for (uint32_t i = 0; !fades && i < lights->waiting.count; i++) {
        fades = lights->waiting.items[i] == id;
    }
    return fades ? fminf(strength + step, 1) : 1;
}

static void give_row(LocalLights *lights, VisibleLight *seen, int row, float strength) {
    lights->shadow_owners[row] = seen->light.id;
    lights->shadow_strengths[row] = strength;
    seen->bounds.index = (uint32_t)row;
    seen->bounds.has_shadow = true;
}

// The nearest lights that ask for shadows get them. One that had a row keeps it, and so keeps its maps. One that is no
// longer among the nearest keeps it until its shadow has faded out.
static void share_out_shadows(LocalLights *lights, const Quality *quality, float step) {
    VisibleLight *newcomers[MAX_SHADOWED_LIGHTS];
    int chosen = 0, newcomer_count = 0;
    float before[MAX_SHADOWED_LIGHTS];
    memcpy(before, lights->shadow_strengths, sizeof before);
    memset(lights->shadow_strengths, 0, sizeof before);
    for (uint32_t i = 0; i < lights->visible.count; i++) {
        VisibleLight *seen = &lights->visible.items[i];
        bool is_chosen = seen->light.casts_shadows && chosen++ < quality->shadowed_lights;
        int row = shadow_row_of(lights, &seen->light, quality);
        bool has_row = row >= 0 && lights->shadow_strengths[row] == 0;
        if (has_row && is_chosen) {
            give_row(lights, seen, row, risen_strength(lights, seen->light.id, before[row], step));
        } else if (has_row && before[row] > step) {
            give_row(lights, seen, row, before[row] - step);
        } else if (is_chosen) {
            newcomers[newcomer_count++] = seen;
        }
    }
    for (int row = 0, i = 0; row < quality->shadowed_lights && i < newcomer_count; row++) {
        if (lights->shadow_strengths[row] == 0) {
            give_row(lights, newcomers[i], row, risen_strength(lights, newcomers[i]->light.id, 0, step));
            i++;
        }
    }
}

static bool list_waiting(LocalLights *lights) {
    lights->waiting.count = 0;
    for (uint32_t i = 0; i < lights->visible.count; i++) {
        const VisibleLight *seen = &lights->visible.items[i];
        if (seen->light.casts_shadows && !seen->bounds.has_shadow && !ARRAY_PUSH(lights->waiting, seen->light.id)) {
            return false;
        }
    }
    return true;
}

static LightRow row_of(const SnapshotLight *light, float shadow_strength) {
    LightRow row = {.position = vec3_from_keel(light->position),
                    .inverse_range2 = 1 / fmaxf(light->range * light->range, 1e-12f),
                    .color = glms_vec3_scale(vec3_load(light->color), light->intensity / GLM_PIf),
                    .shadow_strength = shadow_strength,
                    .cone_offset = 1,
                    .shadow_axis = light_shadow_axis(light),
                    .shadow_zoom = light_shadow_zoom(light)};
    if (light->type == KEEL_LIGHT_SPOT) {
        float scale = 1 / fmaxf(cosf(light->inner_angle) - cosf(light->outer_angle), 1e-4f);
        row.cone = glms_vec3_scale(vec3_from_keel(light->direction), scale);
        row.cone_offset = -cosf(light->outer_angle) * scale;
    }
    return row;
}

static bool fill_table(LocalLights *lights, View *view, uint32_t dark_light) {
    uint32_t count = lights->visible.count;
    if (!ARRAY_RESERVE(lights->rows, (size_t)dark_light + 1 + count) || !ARRAY_RESERVE(lights->bounds, count)) {
        return false;
    }
    for (lights->rows.count = 0; lights->rows.count <= dark_light; lights->rows.count++) {
        lights->rows.items[lights->rows.count] = (LightRow){.shadow_axis = {{0, 0, 1}}, .shadow_zoom = 1};
    }
    for (uint32_t i = 0; i < count; i++) {
        VisibleLight *seen = &lights->visible.items[i];
        float strength = 0;
        if (seen->bounds.has_shadow) {
            strength = lights->shadow_strengths[seen->bounds.index];
            light_shadows_add(&lights->shadows, view, &seen->light, seen->bounds.index);
        } else {
            seen->bounds.index = lights->rows.count++;
        }
        lights->rows.items[seen->bounds.index] = row_of(&seen->light, strength);
        lights->bounds.items[i] = seen->bounds;
    }
    return true;
}

static bool upload(LocalLights *lights) {
    uint32_t words = lights->clusters.words.count;
    if (words > (uint32_t)gfx_limits().buffer_texels) {
        return FAIL("the %u lights in sight overlap too much for the graphics driver. Give them shorter ranges",
                    lights->visible.count);
    }
    gfx_buffer_upload(&lights->row_buffer, GFX_STREAM, lights->rows.items, lights->rows.count * sizeof(LightRow));
    gfx_buffer_upload(&lights->cluster_buffer, GFX_STREAM, lights->clusters.words.items, words * sizeof(uint32_t));
    gfx_bind_buffer_texture(UNIT_LIGHTS, &lights->row_texture, lights->row_buffer);
    gfx_bind_word_texture(UNIT_CLUSTERS, &lights->cluster_texture, lights->cluster_buffer);
    return true;
}

bool local_lights_prepare(LocalLights *lights, const InterpolatedSnapshot *interpolated, View *view,
                          const Quality *quality, LightingUniforms *uniforms, uint32_t *features) {
    lights->visible.count = 0;
    if (!interpolated->current->light_count) {
        return true;
    }
    *features |= local_lights_features(interpolated->current, quality);
    ShadowAtlas *atlas = &lights->shadows;
    atlas->columns = CUBE_FACES;
    atlas->rows = quality->shadowed_lights;
    atlas->tile_side = quality->light_shadow_size;
    memset(atlas->viewers, 0, sizeof atlas->viewers);
    uniforms->light_shadow_step = 1 / (float)atlas->tile_side;
    if (!find_visible(lights, interpolated, view, quality)) {
        return false;
    }
    share_out_shadows(lights, quality, fade_step(lights, interpolated_time(interpolated)));
    uint32_t dark_light = (uint32_t)quality->shadowed_lights;
    return list_waiting(lights) && fill_table(lights, view, dark_light) &&
           clusters_fill(&lights->clusters, view, lights->bounds.items, lights->visible.count, dark_light, *features,
                         uniforms) &&
           upload(lights);
}
