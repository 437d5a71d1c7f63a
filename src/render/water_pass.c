#include "render/water_pass.h"

#include "render/appearance.h"

bool water_pass_init(WaterPass *pass, const Quality *quality) {
    pass->shader = lit_shader_create((LitShaderDef){.vertex = "water.vert", .fragment = "water.frag"}, quality);
    return pass->shader;
}

void water_pass_free(WaterPass *pass) {
    lit_shader_destroy(pass->shader);
    gfx_buffer_destroy(pass->buffer);
    gfx_target_destroy(&pass->depth);
    free(pass->volumes.items);
}

static bool find_volumes(WaterPass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    pass->volumes.count = 0;
    for (uint32_t i = 0; i < interpolated->current->shape_count; i++) {
        if (interpolated->current->shapes[i].role == ROLE_WATER && snapshot_shape_is_drawn(interpolated->current, i)) {
            Appearance water = appearance_of_shape(interpolated, i);
            if (view_sees(view, VIEWER_CAMERA, vec3_load(water.instance.position), water.bounding_radius) &&
                !ARRAY_PUSH(pass->volumes, water.instance)) {
                return false;
            }
        }
    }
    return true;
}

// From outside, front faces are drawn, so that the depth test rejects pixels where land hides the water. From inside,
// only back faces are visible.
static GfxState state_for(const ShapeInstance *volume, const View *view) {
    static const float margin = 0.1f; // m
    vec3s offset = glms_vec3_sub(glms_vec3(view->uniforms.eye), vec3_load(volume->position));
    vec3s local = glms_quat_rotatev(glms_quat_conjugate(quat_load(volume->rotation)), offset);
    bool is_outside = glms_vec3_max(glms_vec3_sub(glms_vec3_abs(local), vec3_load(volume->half_size))) > margin;
    // In an orthographic view, some of the picture may start inside it wherever the eye is.
    is_outside &= view->uniforms.lens.w > 0;
    return (GfxState){.depth_test = is_outside ? GFX_DEPTH_LESS_EQUAL : GFX_DEPTH_OFF,
                      .clamps_depth = true,
                      .cull = is_outside ? GFX_CULL_BACK : GFX_CULL_FRONT,
                      .blend = GFX_BLEND_PREMULTIPLIED};
}

bool water_pass_draw(WaterPass *pass, const MeshStore *meshes, const InterpolatedSnapshot *interpolated,
                     const View *view, const GfxTarget *scene) {
    bool ok = find_volumes(pass, interpolated, view);
    if (!ok || !pass->volumes.count) {
        return ok;
    }
    GfxTextureDef depth = {.width = scene->width, .height = scene->height, .format = GFX_DEPTH24};
    if (!gfx_target_begin(&pass->depth, depth, 0)) {
        return false;
    }
    gfx_blit(scene, GFX_DEPTH, scene->width, scene->height);
    gfx_bind_target(scene);
    gfx_bind_texture(UNIT_IMAGE, pass->depth.texture);
    gfx_buffer_upload(&pass->buffer, GFX_STREAM, pass->volumes.items, pass->volumes.count * sizeof(ShapeInstance));
    float is_flat = snapshot_is_flat(interpolated->current), drop = -view->uniforms.ray_ahead.y * view->focus_distance;
    GfxProgram program = lit_shader_use(pass->shader);
    gfx_set_floats(gfx_uniform(program, "is_flat"), &is_flat, 1);
    gfx_set_floats(gfx_uniform(program, "focus_drop"), &drop, 1);
    for (uint32_t i = 0; i < pass->volumes.count; i++) {
        gfx_set_state(state_for(&pass->volumes.items[i], view));
        mesh_store_draw(meshes, MESH_BOX, pass->buffer, i, 1);
    }
    gfx_bind_texture(UNIT_IMAGE, (GfxTexture){0});
    return true;
}
