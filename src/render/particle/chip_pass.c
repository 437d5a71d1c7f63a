#include "render/particle/chip_pass.h"

#include "base/hash.h"
#include "render/particle/particle_look.h"

enum { BOX_FACES = 6, BOX_VERTICES = 4 * BOX_FACES, BOX_INDICES = 6 * BOX_FACES };
static const float thickness = 0.25f; // of its width

typedef struct BoxVertex {
    float corner[3], normal[3];
} BoxVertex;

static const GfxLayout VERTEX_LAYOUT = {sizeof(BoxVertex), .attributes = {{3, GFX_FLOAT, offsetof(BoxVertex, corner)},
                                                                          {3, GFX_FLOAT, offsetof(BoxVertex, normal)}}};
static const GfxLayout INSTANCE_LAYOUT = {sizeof(ChipInstance),
                                          {{4, GFX_FLOAT, offsetof(ChipInstance, position)},
                                           {4, GFX_FLOAT, offsetof(ChipInstance, rotation)},
                                           {3, GFX_FLOAT, offsetof(ChipInstance, half_size)},
                                           {4, GFX_UNORM8, offsetof(ChipInstance, color)}},
                                          .first_location = 2};

static GfxMesh create_box(void) {
    static const uint32_t quad[] = {0, 1, 2, 2, 1, 3};
    BoxVertex vertices[BOX_VERTICES] = {0};
    uint32_t indices[BOX_INDICES];
    for (uint32_t i = 0; i < BOX_VERTICES; i++) {
        uint32_t face = i / 4, axis = face / 2;
        float side = face % 2 ? 1 : -1;
        vertices[i].corner[axis] = vertices[i].normal[axis] = side;
        vertices[i].corner[(axis + 1) % 3] = i & 1 ? side : -side;
        vertices[i].corner[(axis + 2) % 3] = i & 2 ? 1 : -1;
    }
    for (uint32_t i = 0; i < BOX_INDICES; i++) {
        indices[i] = i / 6 * 4 + quad[i % 6];
    }
    return gfx_mesh_create(&VERTEX_LAYOUT, vertices, BOX_VERTICES, indices, BOX_INDICES);
}

bool chip_pass_load(ChipPass *pass, const Quality *quality) {
    if (pass->box.vertex_array) {
        return true;
    }
    pass->box = create_box();
    pass->shader = lit_shader_create((LitShaderDef){"chip.vert", .fragment = "chip.frag"}, quality);
    return pass->shader && shader_build(&pass->depth_program, "chip.vert", "depth.frag", "#define DEPTH_ONLY", quality);
}

void chip_pass_free(ChipPass *pass) {
    lit_shader_destroy(pass->shader);
    gfx_program_destroy(pass->depth_program);
    gfx_mesh_destroy(pass->box);
    gfx_buffer_destroy(pass->buffer);
    free(pass->chips.items);
}

// A chip's length is along x and its thickness along y. It tumbles about an axis of its own, and as it settles it lies
// down: on its face, or in 2D on its edge, so that its face shows.
static ChipInstance place_chip(const keel_emitter_def *def, const ParticleLook *look, bool is_flat) {
    vec3s axis, half_size = glms_vec3_scale((vec3s){{def->aspect, thickness, 1}}, look->width / 2);
    for (uint32_t i = 0; i < 3; i++) {
        axis.raw[i] = particle_trait(look->traits, TRAIT_AXIS + i) - 0.499f;
    }
    versors lying = is_flat ? glms_quat(GLM_PI_2f, 1, 0, 0)
                            : glms_quat(GLM_PIf * particle_trait(look->traits, TRAIT_VARIANT), 0, 1, 0);
    float angle = particle_angle(def, look);
    angle -= look->settled * remainderf(angle, 2 * GLM_PIf);
    versors rotation = glms_quat_mul(glms_quatv(angle, axis), lying);
    ChipInstance chip = {.glow = def->glow, .color = look->color};
    vec3_store(chip.position, look->position);
    chip.position[1] += is_flat ? half_size.z : half_size.y;
    memcpy(chip.rotation, rotation.raw, sizeof chip.rotation);
    vec3_store(chip.half_size, half_size);
    return chip;
}

bool chip_pass_prepare(ChipPass *pass, const InterpolatedSnapshot *interpolated, const View *view,
                       const Quality *quality) {
    const SnapshotParticles *all = &interpolated->current->particles;
    pass->chips.count = 0;
    pass->viewers = 0;
    for (uint32_t e = 0; e < all->emitter_count; e++) {
        const SnapshotEmitter *emitter = &all->emitters[e];
        for (uint32_t i = 0; emitter->def.shape == KEEL_PARTICLE_CHIP && i < emitter->count; i++) {
            ParticleLook look;
            if (!particle_look(interpolated, &emitter->def, emitter->first + i, &look)) {
                continue;
            }
            ViewerMask mask = view_mask(view, look.position, look.width * (1 + emitter->def.aspect / 2));
            if (!mask) {
                continue;
            }
            ChipInstance chip = place_chip(&emitter->def, &look, snapshot_is_flat(interpolated->current));
            if (!ARRAY_PUSH(pass->chips, chip)) {
                return false;
            }
            pass->viewers |= mask;
            view_note_caster(view, mask, hash_checksum((const char *)&chip, sizeof chip));
        }
    }
    if (pass->chips.count) {
        gfx_buffer_upload(&pass->buffer, GFX_STREAM, pass->chips.items, pass->chips.count * sizeof(ChipInstance));
    }
    return !pass->chips.count || chip_pass_load(pass, quality);
}

void chip_pass_draw(const ChipPass *pass, Viewer viewer, GfxState state) {
    if (!(pass->viewers >> viewer & 1) || !pass->shader) {
        return;
    }
    state.cull = GFX_CULL_BACK;
    gfx_set_state(state);
    if (viewer == VIEWER_CAMERA) {
        lit_shader_use(pass->shader);
    } else {
        gfx_use_program(pass->depth_program);
    }
    gfx_bind_mesh(pass->box);
    gfx_bind_instances(&INSTANCE_LAYOUT, pass->buffer, 0);
    gfx_draw_mesh(0, BOX_INDICES, 0, pass->chips.count);
}
