#include "render/sprite/sprite_scene.h"

#include "gfx/gfx.h"

// The pixel camera's distance, in view heights. A slab's face is then within a pixel of its orthographic position.
static const float FLAT_DISTANCE = 40;

typedef struct PlacedSprite {
    Sprite sprite;
    float depth;
    uint32_t order;
} PlacedSprite;

static float visible_height(const Camera *camera) {
    return 2 * camera->distance * tanf(camera->field_of_view / 2);
}

// Clamps the view's centre to the bounds, and snaps it to a pixel. Undersized bounds keep their left or bottom edge.
static float place_on_axis(float wanted, float low, float high, float pixels_per_metre, int pixels) {
    float start = wanted * pixels_per_metre - 0.5f * (float)pixels;
    start = low < high ? fmaxf(fminf(start, high * pixels_per_metre - (float)pixels), low * pixels_per_metre) : start;
    return (roundf(start) + 0.5f * (float)pixels) / pixels_per_metre;
}

Camera sprite_scene_camera(const Camera *camera, const Snapshot *snapshot, CanvasSize size) {
    const keel_pixel_camera *pixel = &snapshot->sprites.camera;
    if (!snapshot_has_pixel_camera(snapshot) || !camera->is_side) {
        return *camera;
    }
    // Art that is finer than the screen shrinks by a whole factor.
    float zoom = (float)size.height / (visible_height(camera) * pixel->pixels_per_metre);
    float pixels_per_metre =
        pixel->pixels_per_metre * (zoom > 0.7f ? roundf(zoom + 0.01f) : 1 / roundf(1 / zoom + 0.1f));
    return (Camera){
        .focus = {place_on_axis(camera->focus.x, pixel->low.x, pixel->high.x, pixels_per_metre, size.width),
                  place_on_axis(camera->focus.y, pixel->low.y, pixel->high.y, pixels_per_metre, size.height), 0},
        .yaw = GLM_PIf,
        .distance = FLAT_DISTANCE * (float)size.height / pixels_per_metre,
        .field_of_view = 2 * atanf(0.5f / FLAT_DISTANCE),
        .is_side = true};
}

void sprite_scene_free(SpriteScene *scene) {
    sprite_pass_destroy(scene->pass);
    free(scene->placed.items);
    *scene = (SpriteScene){0};
}

static Sprite place_sprite(const InterpolatedSnapshot *interpolated, int list, uint32_t index, const SpriteView *view) {
    const SnapshotSprites *earlier = &interpolated->previous->sprites;
    const SnapshotSprite *now = &interpolated->current->sprites.lists[list][index];
    const SnapshotSprite *before = index < earlier->counts[list] ? &earlier->lists[list][index] : NULL;
    Sprite sprite = now->sprite;
    vec3s position = vec3_load(sprite.position);
    if (before && before->serial == now->serial && before->body == now->body) {
        float blend = glm_clamp_zo(interpolated->blend);
        position = glms_vec3_lerp(vec3_load(before->sprite.position), position, blend);
        sprite.angle -= sprite.angle == before->sprite.angle
                            ? 0
                            : (1 - blend) * remainderf(sprite.angle - before->sprite.angle, 2 * GLM_PIf);
    }
    if (now->body) {
        Pose pose = interpolated_body_pose(interpolated, now->body);
        position = placed_point(&pose, position);
        sprite.angle += snapshot_is_flat(interpolated->current) ? 2 * atan2f(pose.rotation[2], pose.rotation[3]) : 0;
    }
    if (now->heading[0] * view->right.x + now->heading[1] * view->right.z < 0) {
        sprite.region = now->left_region;
        sprite.flips = (uint16_t)now->left_flips;
    }
    vec3_store(sprite.position, position);
    return sprite;
}

// Snaps the sprite's corner to a pixel's, and drops a tilt that moves no corner by half a pixel.
static void snap_to_pixels(Sprite *sprite, float pixels_per_metre) {
    float radius = (sprite->size[0] + sprite->size[1]) * pixels_per_metre / 2;
    float tilt = sprite->angle == 0 ? 0 : remainderf(sprite->angle, GLM_PI_2f);
    sprite->angle -= fabsf(tilt) * radius < 0.5f ? tilt : 0;
    for (int i = 0; i < 2; i++) {
        float corner = sprite->anchor[i] * sprite->size[i];
        sprite->position[i] = roundf((sprite->position[i] - corner) * pixels_per_metre) / pixels_per_metre + corner;
    }
}

static int compare_depths(const void *left, const void *right) {
    const PlacedSprite *a = left, *b = right;
    return a->depth != b->depth ? COMPARE(b->depth, a->depth) : COMPARE(a->order, b->order);
}

// Sprites are sorted back to front along `away`. A zero vector keeps their order.
static bool add_sprites(SpriteScene *scene, const InterpolatedSnapshot *interpolated, const SpriteView *view,
                        float pixels_per_metre, vec3s away) {
    const SnapshotSprites *sprites = &interpolated->current->sprites;
    scene->placed.count = 0;
    if (!ARRAY_RESERVE(scene->placed, (size_t)sprites->counts[LIST_OF_SPRITES] + sprites->counts[LIST_OF_NPCS])) {
        return false;
    }
    for (int list = 0; list < SPRITE_LISTS; list++) {
        for (uint32_t i = 0; i < sprites->counts[list]; i++) {
            if (!sprites->lists[list][i].serial) {
                continue;
            }
            Sprite sprite = place_sprite(interpolated, list, i, view);
            if (pixels_per_metre > 0) {
                snap_to_pixels(&sprite, pixels_per_metre);
            }
            float depth = glms_vec3_dot(away, vec3_load(sprite.position));
            scene->placed.items[scene->placed.count] = (PlacedSprite){sprite, depth, scene->placed.count};
            scene->placed.count += isfinite(depth);
        }
    }
    if (scene->placed.count > 1 && glms_vec3_norm2(away) > 0) {
        qsort(scene->placed.items, scene->placed.count, sizeof(PlacedSprite), compare_depths);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < scene->placed.count; i++) {
        ok = sprite_pass_add(scene->pass, &scene->placed.items[i].sprite, 1);
    }
    return ok;
}

static SpriteLighting lighting_of(const Snapshot *snapshot) {
    keel_sky sky = snapshot_sky_settings(&snapshot->sky);
    if (snapshot->sky.settings.size && !snapshot_is_flat(snapshot)) {
        return SPRITES_SHADED;
    }
    bool is_white = !sky.ambient && sky.ambient_intensity == 1 && sky.exposure == 1;
    return is_white && !snapshot->light_count ? SPRITES_UNLIT : SPRITES_TINTED;
}

bool sprite_scene_prepare(SpriteScene *scene, const InterpolatedSnapshot *interpolated, const Camera *camera,
                          const View *view, const Quality *quality) {
    const SnapshotSprites *sprites = &interpolated->current->sprites;
    if (!scene->pass && (!sprites->atlas_count || !(scene->pass = sprite_pass_create(quality)))) {
        return !sprites->atlas_count;
    }
    vec2s resolution = view->uniforms.resolution;
    float pixels_per_metre = 0;
    SpriteView sprite_view = sprite_view_make(view->uniforms.to_clip[VIEWER_CAMERA], camera->focus.x, camera->focus.y);
    sprite_view.filter = SPRITE_FILTER_SHARP;
    vec3s away = {{0, sprites->is_top_down, 0}};
    if (snapshot_has_pixel_camera(interpolated->current) && camera->is_side) {
        pixels_per_metre = FLAT_DISTANCE * resolution.y / camera->distance;
        sprite_view = sprite_view_pixel_exact(camera->focus.x, camera->focus.y, pixels_per_metre, (int)resolution.x,
                                              (int)resolution.y);
        sprite_view.filter = quality->samples ? SPRITE_FILTER_SHARP : SPRITE_FILTER_PAGE; // for rotated sprites
    } else if (!snapshot_is_flat(interpolated->current)) {
        sprite_view.right = vec3_from_keel(camera_right(camera));
        away = vec3_from_keel(camera_direction(camera));
    }
    scene->zoom = pixels_per_metre > 0 ? (int)fmaxf(roundf(pixels_per_metre / sprites->camera.pixels_per_metre), 1) : 0;
    sprite_view.tests_depth = !snapshot_is_flat(interpolated->current);
    sprite_view.lighting = lighting_of(interpolated->current);
    double time = interpolated_time(interpolated);
    sprite_pass_begin(scene->pass, &sprite_view, sprites->atlases, sprites->atlas_count);
    bool ok = true;
    for (uint32_t i = 0; ok && i < sprites->backdrop_count; i++) {
        ok = sprite_pass_add_backdrop(scene->pass, &sprites->backdrops[i], time);
    }
    for (uint32_t i = 0; ok && i < sprites->tile_count; i++) {
        ok = sprite_pass_add_tiles(scene->pass, &sprites->tiles[i], time);
    }
    return ok && add_sprites(scene, interpolated, &sprite_view, pixels_per_metre, away);
}

bool sprite_scene_draw_behind(SpriteScene *scene, const Snapshot *snapshot) {
    if (snapshot_has_pixel_camera(snapshot) && !snapshot->sky.settings.color) {
        gfx_clear_color(gfx_color(snapshot->sprites.camera.background | 0xff));
    }
    return !scene->pass || !snapshot_is_flat(snapshot) || sprite_pass_draw(scene->pass, INT16_MIN, -1);
}

bool sprite_scene_draw_in_front(SpriteScene *scene, const Snapshot *snapshot) {
    return !scene->pass || sprite_pass_draw(scene->pass, snapshot_is_flat(snapshot) ? 0 : INT16_MIN, INT16_MAX);
}
