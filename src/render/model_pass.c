#include "render/model_pass.h"

bool model_pass_init(ModelPass *pass, const Quality *quality, Device *interop_device) {
    pass->store.has_fast_textures = !quality->is_trilinear;
    prop_pass_init(&pass->props, &pass->store, &pass->programs);
    skin_pass_init(&pass->skins, &pass->store, &pass->programs, interop_device);
    return material_programs_init(&pass->programs, quality);
}

void model_pass_free(ModelPass *pass) {
    skin_pass_free(&pass->skins);
    prop_pass_free(&pass->props);
    material_programs_free(&pass->programs);
    model_store_free(&pass->store);
}

bool model_pass_prepare(ModelPass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    model_store_begin_frame(&pass->store);
    material_programs_begin_frame(&pass->programs);
    return prop_pass_prepare(&pass->props, interpolated, view) && skin_pass_prepare(&pass->skins, interpolated, view);
}

void model_pass_draw(ModelPass *pass, Viewer viewer, GfxState state) {
    skin_pass_draw(&pass->skins, viewer, state);
    prop_pass_draw(&pass->props, viewer, state);
}

// Merges the two sorted lists.
void model_pass_draw_blended(ModelPass *pass) {
    const GfxState state = {.depth_test = GFX_DEPTH_LESS_EQUAL, .blend = GFX_BLEND_ALPHA};
    const RunList *runs = &pass->props.instances.blended;
    const BlendedMeshes *meshes = &pass->skins.blended;
    material_begin(&pass->programs);
    for (uint32_t run = 0, mesh = 0; run < runs->count || mesh < meshes->count;) {
        if (mesh == meshes->count || (run < runs->count && runs->items[run].depth > meshes->items[mesh].depth)) {
            prop_pass_draw_run(&pass->props, &runs->items[run++], FOR_COLOR, state);
        } else {
            skin_pass_draw_blended(&pass->skins, &meshes->items[mesh++], state);
        }
    }
}
