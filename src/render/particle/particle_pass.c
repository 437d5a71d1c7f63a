#include "render/particle/particle_pass.h"

#include "base/radix_sort.h"
#include "render/particle/particle_look.h"
#include "render/particle/shape_sheet.h"

#include <string.h>

enum { UNIT_SCENE_DEPTH = FIRST_FREE_UNIT, PICTURE_MIPMAPS = 4, KEPT_FRAMES = 600 };
// A thinner particle is drawn this wide and fainter, or it would flicker as it crossed pixels.
static const float least_pixels = 2.5f;

static const GfxLayout LAYOUT = {sizeof(ParticleQuad), .attributes = {{4, GFX_FLOAT, offsetof(ParticleQuad, position)},
                                                                      {4, GFX_FLOAT, offsetof(ParticleQuad, axes)},
                                                                      {4, GFX_FLOAT, offsetof(ParticleQuad, region)},
                                                                      {2, GFX_FLOAT, offsetof(ParticleQuad, glow)},
                                                                      {4, GFX_UNORM8, offsetof(ParticleQuad, color)}}};

// Soft edges cost a copy of the scene's depth, and a fetch for each pixel of each particle.
static bool has_soft_edges(const Quality *quality) {
    return quality->samples > 0;
}

static GfxFilter smooth_filter(const Quality *quality) {
    return quality->is_trilinear ? GFX_TRILINEAR : GFX_LINEAR_NEAREST_MIPMAP;
}

bool particle_pass_load(ParticlePass *pass, const Quality *quality) {
    const char *defines = has_soft_edges(quality) ? "#define LIT_VERTICES\n#define SOFT_EDGES" : "#define LIT_VERTICES";
    if (!pass->shader) {
        pass->shader = lit_shader_create((LitShaderDef){"particle.vert", "particle.frag", .defines = defines}, quality);
    }
    return pass->shader && (pass->sheet.id || shape_sheet_create(&pass->sheet, smooth_filter(quality)));
}

void particle_pass_free(ParticlePass *pass) {
    for (uint32_t i = 0; i < pass->pictures.count; i++) {
        gfx_texture_destroy(pass->pictures.items[i].texture);
    }
    lit_shader_destroy(pass->shader);
    gfx_texture_destroy(pass->sheet);
    gfx_buffer_destroy(pass->buffer);
    gfx_target_destroy(&pass->depth);
    free(pass->pictures.items);
    free(pass->quads.items);
    free(pass->sorted.items);
    free(pass->orders.items);
    free(pass->keys.items);
}

static void drop_unused_pictures(ParticlePass *pass) {
    for (uint32_t i = pass->pictures.count; i-- > 0;) {
        if (++pass->pictures.items[i].unused_frames > KEPT_FRAMES) {
            gfx_texture_destroy(pass->pictures.items[i].texture);
            pass->pictures.items[i] = pass->pictures.items[--pass->pictures.count];
        }
    }
}

static bool find_texture(ParticlePass *pass, const ParticlePicture *picture, GfxFilter filter, GfxTexture *texture) {
    uint64_t key = picture->key + filter;
    for (uint32_t i = 0; i < pass->pictures.count; i++) {
        if (pass->pictures.items[i].key == key) {
            pass->pictures.items[i].unused_frames = 0;
            *texture = pass->pictures.items[i].texture;
            return true;
        }
    }
    Pixels copy;
    int width = picture->pixels.width, height = picture->pixels.height, most = gfx_limits().texture_side;
    if (MAX(width, height) > most) {
        return FAIL("%s: it is %dx%d, and the graphics driver takes no side over %d", picture->path, width, height,
                    most);
    }
    if (!ARRAY_RESERVE(pass->pictures, pass->pictures.count + 1) || !pixels_create(&copy, width, height)) {
        return false;
    }
    memcpy(copy.rgba, picture->pixels.rgba, pixels_bytes(&copy));
    pixels_premultiply(&copy);
    *texture = gfx_texture_create((GfxTextureDef){width, height, GFX_RGBA8, filter,
                                                  filter == GFX_NEAREST ? 0 : PICTURE_MIPMAPS, .pixels = copy.rgba});
    free(copy.rgba);
    pass->pictures.items[pass->pictures.count++] = (PictureTexture){key, *texture, 0};
    return true;
}

typedef struct Viewpoint {
    const View *view;
    vec3s eye, ahead, right, up;
} Viewpoint;

static void choose_region(const SnapshotEmitter *emitter, const ParticleLook *look, float region[4]) {
    uint32_t columns = emitter->picture ? emitter->def.frames[0] : SHEET_CELLS;
    uint32_t rows = emitter->picture ? emitter->def.frames[1] : SHEET_CELLS, count = columns * rows;
    uint32_t cell = emitter->picture ? MIN((uint32_t)(look->progress * (float)count), count - 1)
                                     : emitter->def.shape * SHEET_CELLS +
                                           (uint32_t)(particle_trait(look->traits, TRAIT_VARIANT) * SHEET_CELLS);
    uint32_t column = cell % columns, row = cell / columns;
    region[2] = 1 / (float)columns, region[3] = 1 / (float)rows;
    region[0] = (float)column * region[2], region[1] = (float)row * region[3];
}

static ParticleQuad make_quad(const SnapshotEmitter *emitter, const ParticleLook *look, const Viewpoint *from) {
    const keel_emitter_def *def = &emitter->def;
    float least = least_pixels / view_pixels_per_metre(from->view, look->position);
    float width = glm_max(look->width, least), height = look->width * def->aspect;
    vec2s up = {{0, 1}};
    vec3s position = look->position;
    if (def->stretch > 0) {
        // The streak trails behind the particle, and reaches no further back than its birth.
        vec3s travel = glms_vec3_scale(look->velocity, glm_min(def->stretch, look->age));
        vec2s seen = {{glms_vec3_dot(travel, from->right), glms_vec3_dot(travel, from->up)}};
        float length = glms_vec2_norm(seen);
        up = length > 1e-6f ? glms_vec2_scale(seen, 1 / length) : up;
        height += length;
        position = glms_vec3_muladds(travel, -0.5f, position);
    } else if (def->tilt > 0 || def->spin > 0) {
        float angle = particle_angle(def, look);
        up = (vec2s){{-sinf(angle), cosf(angle)}};
    }
    float shown = glm_max(height, least), coverage = look->width * height / (width * shown);
    ParticleQuad quad = {.softness = 0.3f * width,
                         .axes = {{up.y * width / 2, -up.x * width / 2}, {up.x * shown / 2, up.y * shown / 2}},
                         .glow = def->glow,
                         .additive = def->additive,
                         .color = look->color};
    quad.color.a = (uint8_t)((float)quad.color.a * coverage + 0.5f);
    vec3_store(quad.position, position);
    choose_region(emitter, look, quad.region);
    return quad;
}

// In 2D all are at one depth, so later emitters and younger particles go in front. An emitter with a picture is sorted
// as a whole among the rest, so that it takes one draw.
static bool add_quads(ParticlePass *pass, const InterpolatedSnapshot *interpolated, uint32_t index,
                      const Viewpoint *from, const Quality *quality) {
    const Snapshot *snapshot = interpolated->current;
    const SnapshotEmitter *emitter = &snapshot->particles.emitters[index];
    uint32_t first = pass->quads.count;
    if (!ARRAY_RESERVE(pass->quads, first + emitter->count) || !ARRAY_RESERVE(pass->orders, first + emitter->count)) {
        return false;
    }
    double depth_sum = 0;
    for (uint32_t i = 0; i < emitter->count; i++) {
        ParticleLook look;
        if (!particle_look(interpolated, &emitter->def, emitter->first + i, &look) || !look.color.a) {
            continue;
        }
        float reach = look.width * (1 + emitter->def.aspect) + emitter->def.stretch * glms_vec3_norm(look.velocity);
        if (view_sees(from->view, VIEWER_CAMERA, look.position, reach)) {
            float depth = snapshot_is_flat(snapshot)
                              ? (float)(snapshot->particles.emitter_count - index) + look.progress
                              : glm_max(glms_vec3_dot(glms_vec3_sub(look.position, from->eye), from->ahead), 1e-9f);
            depth_sum += depth;
            pass->orders.items[pass->quads.count] = (QuadOrder){depth, depth, {0}};
            pass->quads.items[pass->quads.count++] = make_quad(emitter, &look, from);
        }
    }
    if (!emitter->picture || pass->quads.count == first) {
        return true;
    }
    GfxTexture texture;
    GfxFilter filter = snapshot->sprites.camera.size ? GFX_NEAREST : smooth_filter(quality);
    bool ok = find_texture(pass, emitter->picture, filter, &texture);
    for (uint32_t i = first; ok && i < pass->quads.count; i++) {
        pass->orders.items[i].group_depth = (float)(depth_sum / (pass->quads.count - first));
        pass->orders.items[i].texture = texture;
    }
    return ok;
}

// The furthest first. The bits of positive floats are in the order of their values.
static uint64_t sort_key(float depth, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return (uint64_t)~bits << 32 | index;
}

static bool sort_and_upload(ParticlePass *pass) {
    uint32_t count = pass->quads.count;
    if (!ARRAY_RESERVE(pass->keys, 2 * (size_t)count) || !ARRAY_RESERVE(pass->sorted, count)) {
        return false;
    }
    uint64_t *keys = pass->keys.items;
    bool has_groups = false;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key(pass->orders.items[i].depth, i);
        has_groups |= pass->orders.items[i].texture.id != 0;
    }
    radix_sort(keys, keys + count, count);
    if (has_groups) {
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = sort_key(pass->orders.items[(uint32_t)keys[i]].group_depth, (uint32_t)keys[i]);
        }
        radix_sort(keys, keys + count, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        pass->sorted.items[i] = pass->quads.items[(uint32_t)keys[i]];
    }
    gfx_buffer_upload(&pass->buffer, GFX_STREAM, pass->sorted.items, count * sizeof(ParticleQuad));
    return true;
}

static GfxTexture texture_at(const ParticlePass *pass, uint32_t place) {
    GfxTexture own = pass->orders.items[(uint32_t)pass->keys.items[place]].texture;
    return own.id ? own : pass->sheet;
}

static bool bind_scene_depth(ParticlePass *pass, const GfxTarget *scene) {
    GfxTextureDef depth = {.width = scene->width, .height = scene->height, .format = GFX_DEPTH24};
    if (!gfx_target_begin(&pass->depth, depth, 0)) {
        return false;
    }
    gfx_blit(scene, GFX_DEPTH, scene->width, scene->height);
    gfx_bind_target(scene);
    gfx_bind_texture(UNIT_SCENE_DEPTH, pass->depth.texture);
    return true;
}

bool particle_pass_draw(ParticlePass *pass, const InterpolatedSnapshot *interpolated, const View *view,
                        const Quality *quality, const GfxTarget *scene) {
    const SnapshotParticles *all = &interpolated->current->particles;
    const FrameUniforms *frame = &view->uniforms;
    const Viewpoint from = {view, glms_vec3(frame->eye), glms_vec3(frame->ray_ahead),
                            glms_vec3_normalize(glms_vec3(frame->ray_right)),
                            glms_vec3_normalize(glms_vec3(frame->ray_up))};
    drop_unused_pictures(pass);
    pass->quads.count = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < all->emitter_count; i++) {
        ok = all->emitters[i].def.shape == KEEL_PARTICLE_CHIP || add_quads(pass, interpolated, i, &from, quality);
    }
    if (!ok || !pass->quads.count) {
        return ok;
    }
    bool is_flat = snapshot_is_flat(interpolated->current), is_soft = has_soft_edges(quality) && !is_flat;
    if (!particle_pass_load(pass, quality) || !sort_and_upload(pass) || (is_soft && !bind_scene_depth(pass, scene))) {
        return false;
    }
    GfxProgram program = lit_shader_use(pass->shader);
    gfx_set_int(gfx_uniform(program, "scene_depth"), UNIT_SCENE_DEPTH);
    gfx_set_int(gfx_uniform(program, "is_soft"), is_soft);
    gfx_set_floats(gfx_uniform(program, "right"), from.right.raw, 3);
    gfx_set_floats(gfx_uniform(program, "up"), from.up.raw, 3);
    gfx_set_state((GfxState){is_flat ? GFX_DEPTH_OFF : GFX_DEPTH_LESS_EQUAL, .blend = GFX_BLEND_PREMULTIPLIED});
    for (uint32_t first = 0, end = 1; first < pass->quads.count; end++) {
        if (end == pass->quads.count || texture_at(pass, end).id != texture_at(pass, first).id) {
            gfx_bind_texture(UNIT_IMAGE, texture_at(pass, first));
            gfx_draw_quads(&LAYOUT, pass->buffer, first, end - first);
            first = end;
        }
    }
    gfx_bind_texture(UNIT_IMAGE, (GfxTexture){0});
    gfx_bind_texture(UNIT_SCENE_DEPTH, (GfxTexture){0});
    return true;
}
