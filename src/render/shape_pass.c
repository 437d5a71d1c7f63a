#include "render/shape_pass.h"

#include "base/hash.h"
#include "base/radix_sort.h"
#include "render/fade.h"

// A sort key holds, from its highest bits: the viewer, the look, the two-sided flag, the mesh and a depth band.
enum { BAND_BITS = 5, MESH_BITS = 21, TWO_SIDED = 1 << (BAND_BITS + MESH_BITS) };
enum { LOOK_SHIFT = BAND_BITS + MESH_BITS + 1, VIEWER_SHIFT = LOOK_SHIFT + 4 };
_Static_assert(LOOK_COUNT <= 1 << (VIEWER_SHIFT - LOOK_SHIFT), "a look must fit in its part of the key");

typedef struct FadedShape {
    Appearance appearance;
    float opacity, distance;
} FadedShape;

bool shape_pass_init(ShapePass *pass, MeshStore *meshes, const Quality *quality) {
    static const struct {
        const char *fragment, *defines;
    } shaders[LOOK_COUNT] = {[LOOK_CRATE] = {"crate.frag", ""},
                             [LOOK_PAINTED] = {"painted.frag", ""},
                             [LOOK_STRIPED] = {"striped.frag", ""},
                             [LOOK_WHEEL] = {"wheel.frag", ""},
                             [LOOK_FACETED] = {"faceted.frag", ""},
                             [LOOK_PLAIN] = {"plain.frag", ""},
                             [LOOK_GLOW] = {"plain.frag", "#define GLOW"},
                             [LOOK_WOOD] = {"wood.frag", ""},
                             [LOOK_STONE] = {"stone.frag", ""},
                             [LOOK_GRID] = {"grid.frag", ""},
                             [LOOK_TERRAIN] = {"grid.frag", "#define SURFACE"},
                             [LOOK_LAND] = {"land.frag", ""}};
    pass->meshes = meshes;
    pass->lod_pixels = quality->lod_pixels;
    bool ok = shader_build(&pass->shadow_program, "shape.vert", "depth.frag", "#define FROM_SUN", quality);
    for (Look look = 0; ok && look < LOOK_COUNT; look++) {
        LitShaderDef def = {"shape.vert", shaders[look].fragment, .defines = shaders[look].defines};
        pass->programs[look] = lit_shader_create(def, quality);
        ok = pass->programs[look];
    }
    return ok;
}

void shape_pass_free(ShapePass *pass) {
    for (Look look = 0; look < LOOK_COUNT; look++) {
        lit_shader_destroy(pass->programs[look]);
    }
    gfx_program_destroy(pass->shadow_program);
    gfx_buffer_destroy(pass->buffer);
    free(pass->instances.items);
    free(pass->draws.items);
    free(pass->scratch.items);
    free(pass->faded.items);
    free(pass->sorted.items);
}

// A faded body still casts its shadow, which shows where it is.
static bool add(ShapePass *pass, Appearance appearance, float opacity, const View *view) {
    vec3s center = vec3_load(appearance.instance.position);
    float distance = glms_vec3_distance(center, glms_vec3(view->uniforms.eye));
    if (appearance.instance.radius > 0 &&
        appearance.instance.radius * view->pixels_per_radian <= pass->lod_pixels * distance) {
        appearance.mesh++; // its coarse version
    }
    uint32_t band = (uint32_t)fminf(4 * log2f(1 + distance), (1 << BAND_BITS) - 1);
    uint32_t key =
        appearance.look << LOOK_SHIFT | (appearance.is_two_sided ? TWO_SIDED : 0) | appearance.mesh << BAND_BITS | band;
    bool ok = true;
    ViewerMask mask = view_mask(view, center, appearance.bounding_radius);
    view_note_caster(view, mask,
                     hash_checksum((const char *)&appearance.instance, sizeof appearance.instance) + appearance.mesh);
    for (Viewer viewer = 0; ok && viewer <= VIEWER_SUN; viewer++) {
        if (!(mask & (viewer == VIEWER_CAMERA ? ~SHADOW_VIEWERS : SHADOW_VIEWERS))) {
            continue;
        }
        if (viewer == VIEWER_SUN || opacity >= 1) {
            ok = ARRAY_PUSH(pass->draws, (uint64_t)(viewer << VIEWER_SHIFT | key) << 32 | pass->instances.count);
        } else if (opacity > 0.02f) {
            ok = ARRAY_PUSH(pass->faded, (FadedShape){appearance, opacity, distance});
        }
    }
    return ok && ARRAY_PUSH(pass->instances, appearance.instance);
}

static bool add_shapes(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    const Snapshot *snapshot = interpolated->current;
    SightLines sight = sight_lines_make(interpolated, view);
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        const SnapshotShape *shape = &snapshot->shapes[i];
        if (shape->role != ROLE_SOLID || !snapshot_shape_is_drawn(snapshot, i)) {
            continue;
        }
        Appearance appearance = appearance_of_shape(interpolated, i);
        if ((shape->surface && !mesh_store_find(pass->meshes, shape, snapshot_is_flat(snapshot), &appearance.mesh)) ||
            !add(pass, appearance, fade_opacity(&sight, interpolated, i), view)) {
            return false;
        }
    }
    return true;
}

static bool add_joints(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    bool ok = true;
    for (uint32_t i = 0; ok && !interpolated->current->debug.is_on && i < interpolated->current->joint_count; i++) {
        JointAnchors link;
        Appearance pieces[MAX_JOINT_PIECES];
        uint32_t count = interpolated_joint(interpolated, i, &link)
                             ? appearance_of_joint(&link, snapshot_is_flat(interpolated->current), pieces)
                             : 0;
        for (uint32_t piece = 0; ok && piece < count; piece++) {
            ok = add(pass, pieces[piece], 1, view);
        }
    }
    return ok;
}

static int back_to_front(const void *first, const void *second) {
    return COMPARE(((const FadedShape *)second)->distance, ((const FadedShape *)first)->distance);
}

static void sort(ShapePass *pass) {
    uint32_t count = pass->draws.count;
    radix_sort(pass->draws.items, pass->scratch.items, count);
    if (pass->faded.count) {
        qsort(pass->faded.items, pass->faded.count, sizeof(FadedShape), back_to_front);
    }
    for (uint32_t i = 0; i < count; i++) {
        pass->sorted.items[i] = pass->instances.items[(uint32_t)pass->draws.items[i]];
    }
    for (uint32_t i = 0; i < pass->faded.count; i++) {
        pass->sorted.items[count + i] = pass->faded.items[i].appearance.instance;
    }
}

bool shape_pass_prepare(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    pass->instances.count = pass->draws.count = pass->faded.count = 0;
    if (!add_shapes(pass, interpolated, view) || !add_joints(pass, interpolated, view)) {
        return false;
    }
    uint32_t total = pass->draws.count + pass->faded.count;
    if (!ARRAY_RESERVE(pass->scratch, total) || !ARRAY_RESERVE(pass->sorted, total)) {
        return false;
    }
    sort(pass);
    gfx_buffer_upload(&pass->buffer, GFX_STREAM, pass->sorted.items, total * sizeof(ShapeInstance));
    return true;
}

void shape_pass_draw(const ShapePass *pass, Viewer viewer, GfxState state) {
    const uint64_t *draws = pass->draws.items;
    for (uint32_t first = 0, end = 0; first < pass->draws.count; first = end) {
        uint32_t key = (uint32_t)(draws[first] >> 32);
        while (end < pass->draws.count && draws[end] >> (32 + BAND_BITS) == key >> BAND_BITS) {
            end++;
        }
        if (key >> VIEWER_SHIFT == MIN(viewer, VIEWER_SUN)) {
            Look look = (key & ((1U << VIEWER_SHIFT) - 1)) >> LOOK_SHIFT;
            state.cull = key & TWO_SIDED ? GFX_CULL_NONE : GFX_CULL_BACK;
            gfx_set_state(state);
            gfx_use_program(viewer == VIEWER_CAMERA ? lit_shader_use(pass->programs[look]) : pass->shadow_program);
            mesh_store_draw(pass->meshes, key >> BAND_BITS & ((1U << MESH_BITS) - 1), pass->buffer, first, end - first);
        }
    }
}

// Faded shapes are few, so each is drawn alone with a constant alpha, and the shaders need no opacity input.
void shape_pass_draw_faded(const ShapePass *pass) {
    GfxState state = {.depth_test = GFX_DEPTH_LESS_EQUAL, .cull = GFX_CULL_BACK, .blend = GFX_BLEND_CONSTANT_ALPHA};
    for (uint32_t i = 0; i < pass->faded.count; i++) {
        const FadedShape *faded = &pass->faded.items[i];
        state.blend_color.a = faded->opacity;
        gfx_set_state(state);
        lit_shader_use(pass->programs[faded->appearance.look]);
        mesh_store_draw(pass->meshes, faded->appearance.mesh, pass->buffer, pass->draws.count + i, 1);
    }
}
