#include "render/light/clusters.h"

#include <string.h>

// Slices grow geometrically, from this many metres before the nearest light's reach.
static const float SLICE_ORIGIN = 3;

// A run of clusters along a row that one light reaches.
typedef struct ClusterSpan {
    uint16_t first, count;
    uint32_t light; // into the bounds
} ClusterSpan;

_Static_assert(CLUSTER_COUNT <= UINT16_MAX, "a span must hold any cluster's index");

typedef struct Range {
    float low, high;
} Range;

void clusters_free(Clusters *clusters) {
    free(clusters->words.items);
    free(clusters->spans.items);
    free(clusters->counts.items);
}

// In the camera's frame, with z as the depth.
static vec3s in_view(const FrameUniforms *frame, vec3s point) {
    vec3s offset = glms_vec3_sub(point, glms_vec3(frame->eye));
    return (vec3s){{glms_vec3_dot(offset, glms_vec3_normalize(glms_vec3(frame->ray_right))),
                    glms_vec3_dot(offset, glms_vec3_normalize(glms_vec3(frame->ray_up))),
                    glms_vec3_dot(offset, glms_vec3(frame->ray_ahead))}};
}

// What is left of a sphere's squared radius at the nearest point of a range along one axis.
static float remaining(float radius2, float center, Range range) {
    float outside = fmaxf(fmaxf(range.low - center, center - range.high), 0);
    return radius2 - outside * outside;
}

static int cell_at(float on_screen, int cells) {
    return (int)glm_clamp(floorf((on_screen + 1) / 2 * (float)cells), -1, (float)cells);
}

// The cells along one axis of the picture that hold `center` +- `radius`, where half the picture spans `half` metres.
static void cells_between(float center, float radius, Range half, int cells, int *first, int *last) {
    float low = center - radius, high = center + radius;
    *first = MAX(cell_at(low / (low < 0 ? half.low : half.high), cells), 0);
    *last = MIN(cell_at(high / (high > 0 ? half.low : half.high), cells), cells - 1);
}

static bool add_slice(Clusters *clusters, const FrameUniforms *frame, vec3s center, float radius2, Range depth,
                      int slice, uint32_t light) {
    vec4s lens = frame->lens;
    Range half_width = {lens.x + lens.z * depth.low, lens.x + lens.z * depth.high};
    Range half_height = {lens.y + lens.w * depth.low, lens.y + lens.w * depth.high};
    int first_row, last_row, first, last;
    cells_between(center.y, sqrtf(radius2), half_height, CLUSTER_ROWS, &first_row, &last_row);
    if (!ARRAY_RESERVE(clusters->spans, (size_t)clusters->spans.count + CLUSTER_ROWS)) {
        return false;
    }
    for (int row = first_row; row <= last_row; row++) {
        float bottom = 2 * (float)row / CLUSTER_ROWS - 1, top = bottom + 2.0f / CLUSTER_ROWS;
        Range height = {bottom * (bottom < 0 ? half_height.high : half_height.low),
                        top * (top > 0 ? half_height.high : half_height.low)};
        float across2 = remaining(radius2, center.y, height);
        cells_between(center.x, sqrtf(fmaxf(across2, 0)), half_width, CLUSTER_COLUMNS, &first, &last);
        if (across2 >= 0 && first <= last) {
            int start = (slice * CLUSTER_ROWS + row) * CLUSTER_COLUMNS + first;
            clusters->spans.items[clusters->spans.count++] =
                (ClusterSpan){(uint16_t)start, (uint16_t)(last - first + 1), light};
        }
    }
    return true;
}

// Spreads the slices over the depths that the lights reach, and gives the depths between them.
static void place_slices(const FrameUniforms *frame, const LightBounds *lights, uint32_t count,
                         LightingUniforms *uniforms, float borders[CLUSTER_SLICES + 1]) {
    Range reach = {frame->far, frame->near};
    for (uint32_t i = 0; i < count; i++) {
        float depth = in_view(frame, lights[i].center).z;
        reach = (Range){fminf(reach.low, depth - lights[i].radius), fmaxf(reach.high, depth + lights[i].radius)};
    }
    float nearest = fmaxf(reach.low, frame->near), extent = fmaxf(fminf(reach.high, frame->far) - nearest, 1);
    // The last slice starts where all light ends, so what lies beyond pays for none.
    float per_octave = (CLUSTER_SLICES - 1) / log2f(1 + extent / SLICE_ORIGIN);
    uniforms->cluster_grid = (vec4s){{CLUSTER_COLUMNS, CLUSTER_ROWS, CLUSTER_SLICES, 0}};
    uniforms->cluster_depth = (vec4s){{SLICE_ORIGIN - nearest, per_octave, -per_octave * log2f(SLICE_ORIGIN), 0}};
    for (int i = 0; i <= CLUSTER_SLICES; i++) {
        borders[i] = nearest + SLICE_ORIGIN * (exp2f((float)i / per_octave) - 1);
    }
}

static bool find_spans(Clusters *clusters, const FrameUniforms *frame, const LightBounds *lights, uint32_t count,
                       LightingUniforms *uniforms) {
    float borders[CLUSTER_SLICES + 1];
    place_slices(frame, lights, count, uniforms, borders);
    clusters->spans.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec3s center = in_view(frame, lights[i].center);
        float radius = lights[i].radius;
        for (int slice = 0; slice < CLUSTER_SLICES; slice++) {
            Range depth = {fmaxf(borders[slice], center.z - radius), fminf(borders[slice + 1], center.z + radius)};
            float radius2 = remaining(radius * radius, center.z, depth);
            if (depth.low < depth.high && radius2 > 0 &&
                !add_slice(clusters, frame, center, radius2, depth, slice, i)) {
                return false;
            }
        }
    }
    return true;
}

// Gives each list its place, and leaves in its count the end of that place. Lists are filled backwards from there.
static bool place_lists(Clusters *clusters, uint32_t lists, uint32_t dark_light) {
    uint32_t *counts = clusters->counts.items, total = CLUSTER_COUNT + lists;
    for (uint32_t i = 0; i < lists * CLUSTER_COUNT; i++) {
        total += MAX(counts[i], 1);
    }
    if (!ARRAY_RESERVE(clusters->words, total)) {
        return false;
    }
    // The clusters that no light reaches share their lists.
    uint32_t *words = clusters->words.items, end = CLUSTER_COUNT;
    while (end < CLUSTER_COUNT + lists) {
        words[end++] = 2 * dark_light;
    }
    for (uint32_t cluster = 0; cluster < CLUSTER_COUNT; cluster++, counts += lists) {
        bool is_lit = counts[0] || counts[lists - 1];
        words[cluster] = is_lit ? end : CLUSTER_COUNT;
        for (uint32_t list = 0; is_lit && list < lists; list++) {
            uint32_t count = MAX(counts[list], 1);
            for (uint32_t i = 1; i <= count; i++) {
                words[end++] = i < count;
            }
            words[end - 1] = counts[list] ? 0 : 2 * dark_light;
            counts[list] = end;
        }
    }
    clusters->words.count = end;
    return true;
}

bool clusters_fill(Clusters *clusters, const View *view, const LightBounds *lights, uint32_t count, uint32_t dark_light,
                   uint32_t features, LightingUniforms *uniforms) {
    uint32_t lists = features & FEATURE_LIGHTS && features & FEATURE_SHADOWED_LIGHTS ? 2 : 1;
    if (!find_spans(clusters, &view->uniforms, lights, count, uniforms) ||
        !ARRAY_RESERVE(clusters->counts, 2 * CLUSTER_COUNT)) {
        return false;
    }
    uint32_t *counts = memset(clusters->counts.items, 0, sizeof(uint32_t) * lists * CLUSTER_COUNT);
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        if (is_filling && !place_lists(clusters, lists, dark_light)) {
            return false;
        }
        for (uint32_t i = 0; i < clusters->spans.count; i++) {
            ClusterSpan span = clusters->spans.items[i];
            uint32_t *list = &counts[span.first * lists + (lights[span.light].has_shadow ? 0 : lists - 1)];
            for (uint32_t j = 0; j < span.count; j++, list += lists) {
                if (is_filling) {
                    clusters->words.items[--*list] |= 2 * lights[span.light].index;
                } else {
                    ++*list;
                }
            }
        }
    }
    return true;
}
