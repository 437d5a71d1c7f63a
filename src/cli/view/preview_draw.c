// The preview's floor, its camera, and its skeleton in the colours of the layers.
#include "asset/model/pose.h"
#include "cli/view/preview.h"

static const uint32_t FLOOR_COLOR = 0x6c7686ff, STUDIO_FLOOR_COLOR = 0x606060ff, OUTLINE = 0x10151ed0;
static const float FIELD_OF_VIEW = 0.5F, BONE_WIDTH = 3.5F, PIVOT_WIDTH = 7, OUTLINE_WIDTH = 2.5F;
// The most of the picture that a pose fills, which leaves room for perspective.
static const float FILLED = 0.9F;

// It frames the cylinder that the object fills as the camera goes round it.
static Camera object_camera(const ObjectView *object, float aspect) {
    float radius = hypotf(object->shown_size.x, object->shown_size.z) / 2, height = object->shown_size.y;
    float pitch = glm_lerp(0.7F, 0.2F, glm_clamp_zo(2 * height / fmaxf(radius, 1e-6F)));
    float half_picture = fmaxf(0.5F * height * cosf(pitch) + radius * sinf(pitch), radius / aspect);
    float distance = fmaxf(half_picture / tanf(FIELD_OF_VIEW / 2) + 0.55F * radius, 1);
    return (Camera){.focus = {0, height / 2, 0},
                    .pitch = pitch,
                    .distance = distance,
                    .wanted_distance = distance,
                    .floor = -1,
                    .field_of_view = FIELD_OF_VIEW};
}

Camera preview_camera(const Preview *preview, float aspect) {
    if (preview->object) {
        return object_camera(preview->object, aspect);
    }
    float height = preview->character.controller.height;
    float half_picture = fmaxf(0.72F * height, fmaxf(1.2F * preview->reach, 0.55F * height) / aspect);
    float distance = half_picture / tanf(FIELD_OF_VIEW / 2);
    return (Camera){.focus = {0, 0.53F * height, 0},
                    .pitch = 0.14F,
                    .distance = distance,
                    .wanted_distance = distance,
                    .floor = -height,
                    .field_of_view = FIELD_OF_VIEW};
}

Camera preview_follow(const Preview *preview, float aspect) {
    Camera camera = preview_camera(preview, aspect);
    float low[3] = {0}, high[3] = {0};
    if (preview->object) {
        return camera;
    }
    model_bounds(preview->character.model, preview->world_matrices, preview->character.rig.hidden, low, high);
    float half = FILLED * camera.distance * tanf(FIELD_OF_VIEW / 2);
    float zoom = fmaxf(fmaxf((high[0] - low[0]) / aspect, high[1] - low[1]) / (2 * half), 1);
    const float room[] = {zoom * half * aspect, zoom * half, fmaxf(half * aspect, (high[2] - low[2]) / 2)};
    float focus[] = {camera.focus.x, camera.focus.y, camera.focus.z};
    for (int i = 0; i < 3; i++) {
        focus[i] = fminf(fmaxf(focus[i], high[i] - room[i]), low[i] + room[i]);
    }
    camera.focus = (keel_vec3){focus[0], focus[1], focus[2]};
    camera.distance = camera.wanted_distance = zoom * camera.distance;
    return camera;
}

static uint32_t mix_colors(uint32_t from, uint32_t to, float share) {
    uint32_t mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        mixed |= (uint32_t)lroundf(glm_lerp((float)(from >> shift & 255), (float)(to >> shift & 255), share)) << shift;
    }
    return mixed;
}

// The colour of the highest playing layer that drives the bone, mixed with its fallback's by the bone's weight.
static uint32_t bone_color(const PreviewFrame *shown, int32_t node) {
    const Rig *rig = &shown->preview->character.rig;
    uint32_t color = LAYER_COLORS[KEEL_LAYER_IDLE];
    for (keel_layer layer = KEEL_LAYER_LOCOMOTION; layer < LAYER_COUNT; layer++) {
        const Entry *entry = preview_layer(shown->preview, shown->selection, layer);
        if (entry && (layer <= rig->affinity[node] || entry->clip.whole_body)) {
            bool is_weighted = layer == rig->affinity[node] && !entry->clip.whole_body;
            color = mix_colors(color, LAYER_COLORS[layer], is_weighted ? rig->weight[node] : 1);
        }
    }
    return color;
}

static void add_stroke(const PreviewFrame *shown, LinePass *lines, int32_t from, int32_t to, bool is_outline) {
    const Affine *a = &shown->preview->world_matrices[from], *b = &shown->preview->world_matrices[to];
    LineStyle pen = {is_outline ? OUTLINE : bone_color(shown, from),
                     (from == to ? PIVOT_WIDTH : BONE_WIDTH) + (is_outline ? OUTLINE_WIDTH : 0), true};
    pen.width *= shown->line_scale;
    line_add(lines, pen, (vec3s){{a->rows[0][3], a->rows[1][3], a->rows[2][3]}},
             (vec3s){{b->rows[0][3], b->rows[1][3], b->rows[2][3]}});
}

static void add_skeleton(const void *user, LinePass *lines) {
    const PreviewFrame *shown = user;
    const Preview *preview = shown->preview;
    const Model *model = preview->character.model;
    const Rig *rig = &preview->character.rig;
    for (int is_outline = 1; is_outline >= 0 && shown->line_scale > 0 && !preview->object; is_outline--) {
        for (const RigChain *leg = rig->legs; leg < rig->legs + rig->leg_count; leg++) {
            add_stroke(shown, lines, leg->lower, leg->end, is_outline); // the foot may hang off the root
        }
        for (int32_t node = 0; node < (int32_t)model->node_count; node++) {
            int32_t parent = model->nodes[node].parent;
            if (preview->is_bone[node] && model_in_subtree(model, node, rig->root)) {
                if (node != rig->root && parent >= 0) {
                    add_stroke(shown, lines, parent, node, is_outline);
                }
                add_stroke(shown, lines, node, node, is_outline);
            }
        }
    }
}

static bool add_text(const void *user, TextPass *text, CanvasSize size) {
    const PreviewFrame *shown = user;
    return shown->add_text(shown, text, size);
}

bool preview_draw(Renderer *renderer, const PreviewFrame *shown) {
    const CharacterFile *character = &shown->preview->character;
    float width = 100 * fmaxf(character->controller.height, 2);
    const Pose pose = {.position = {0, -0.5F, 0}, .rotation = {0, 0, 0, 1}};
    SnapshotShape floor = {
        .kind = DRAW_BOX, .body_type = KEEL_STATIC, .color = FLOOR_COLOR, .half_size = {width, 0.5F, width}};
    const SnapshotCharacter figure = {.model = character->model,
                                      .hidden = character->rig.hidden,
                                      .height = character->controller.height + shown->preview->reach,
                                      .morph_count = character->model->morph_count,
                                      .morph_weights = shown->preview->morph_weights};
    Snapshot snapshot = {.player = -1,
                         .shape_count = 1,
                         .pose_count = 1,
                         .character_count = 1,
                         .bone_count = character->model->node_count,
                         .shapes = &floor,
                         .poses = &pose,
                         .characters = &figure,
                         .bones = shown->preview->world_matrices,
                         .dimensions = 3};
    outfit_show(&shown->preview->outfit, &snapshot);
    if (shown->preview->object) {
        // The object is not to scale, so the floor has no squares.
        floor.look = KEEL_LOOK_PLAIN;
        floor.color = STUDIO_FLOOR_COLOR;
        object_view_add(shown->preview->object, &snapshot);
    }
    InterpolatedSnapshot interpolated = interpolated_at(&snapshot);
    return renderer_draw(renderer, &interpolated, &shown->camera,
                         &(Overlay){.gizmos = &(Gizmos){add_skeleton, add_text, shown}});
}
