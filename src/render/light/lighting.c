#include "render/light/lighting.h"

#include "render/light/cascades.h"
#include "render/light/sky.h"
#include "render/shader.h"

#include <string.h>

_Static_assert(1 + CASCADE_COUNT + MAX_SHADOW_TILES + 1 <= MAX_VIEWERS, "every map must have a viewer");

void lighting_free(Lighting *lighting) {
    ambient_occlusion_free(&lighting->occlusion);
    local_lights_free(&lighting->lights);
    shadow_atlas_free(&lighting->sun_shadows);
    environment_update(&lighting->environment, NULL);
    gfx_buffer_destroy(lighting->uniforms);
    gfx_buffer_destroy(lighting->shadow_view);
}

void lighting_forget(Lighting *lighting) {
    shadow_atlas_forget(&lighting->sun_shadows);
    local_lights_forget(&lighting->lights);
}

static uint32_t add_sun(ShadowAtlas *atlas, View *view, const Camera *camera, const Quality *quality,
                        LightingUniforms *uniforms) {
    uint32_t count = cascades_add(view, camera, quality, uniforms);
    atlas->columns = atlas->rows = count > 1 ? 2 : 1;
    atlas->tile_side = quality->shadow_size / atlas->columns;
    atlas->clamps_depth = count > 1;
    for (uint32_t i = 0; i < count; i++) {
        atlas->viewers[i] = VIEWER_SUN + i;
    }
    return count > 1 ? FEATURE_CASCADES : 0;
}

bool lighting_prepare(Lighting *lighting, const InterpolatedSnapshot *interpolated, const Camera *camera, View *view,
                      Quality *quality) {
    const SnapshotSky *sky = &interpolated->current->sky;
    LightingUniforms uniforms = {0};
    uint32_t features = sky_describe(sky, &uniforms) | (camera->orthographic > 0 ? FEATURE_ORTHOGRAPHIC : 0);
    view->uniforms.sun = glms_vec4(sky_sun_direction(sky, camera), 0);
    view->caster_hashes = memset(lighting->caster_hashes, 0, sizeof lighting->caster_hashes);
    if (!(features & FEATURE_NO_SUN)) {
        features |= add_sun(&lighting->sun_shadows, view, camera, quality, &uniforms);
    }
    view->first_light_viewer = view->viewer_count;
    if (!environment_update(&lighting->environment, sky->picture) ||
        !local_lights_prepare(&lighting->lights, interpolated, view, quality, &uniforms, &features)) {
        return false;
    }
    lighting->occlusion.strength = quality->has_ambient_occlusion ? snapshot_sky_settings(sky).ambient_occlusion : 0;
    if (lighting->occlusion.strength > 0) {
        features |= FEATURE_AMBIENT_OCCLUSION;
        lighting->occlusion.viewer = view_add_viewer(view, view->to_clip[VIEWER_CAMERA]);
    }
    quality->features = features;
    gfx_bind_texture(UNIT_ENVIRONMENT, lighting->environment.blurred);
    gfx_buffer_upload(&lighting->uniforms, GFX_STREAM, &uniforms, sizeof uniforms);
    gfx_bind_uniform_buffer(LIGHTING_BINDING, lighting->uniforms);
    return true;
}

bool lighting_draw_maps(Lighting *lighting, View *view, const Quality *quality, Casters casters) {
    uint32_t features = quality->features, *drawn = &lighting->shadow_maps_drawn;
    casters.shadow_view = &lighting->shadow_view;
    *drawn = 0;
    lighting->sun_shadows.keeps_still_layer = lighting->lights.shadows.keeps_still_layer = quality->keeps_still_shadows;
    return (features & FEATURE_NO_SUN ||
            shadow_atlas_update(&lighting->sun_shadows, view, &casters, UNIT_SHADOW_MAP, drawn)) &&
           (!(features & FEATURE_SHADOWED_LIGHTS) ||
            shadow_atlas_update(&lighting->lights.shadows, view, &casters, UNIT_LIGHT_SHADOWS, drawn)) &&
           (!(features & FEATURE_AMBIENT_OCCLUSION) || ambient_occlusion_draw(&lighting->occlusion, view, &casters));
}
