#include "render/shape_pass.h"

#include "render/fade.h"

// A batch's material is its look. Its mesh is a UnitMesh, unless its source is a surface's key.
enum { TWO_SIDED = 1, HAS_SURFACE = 2 };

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
    pass->instances = (InstanceSet){.table.stride = sizeof(ShapeInstance), .lod_pixels = quality->lod_pixels};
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
    instance_set_free(&pass->instances);
}

static Instance instance_of(const ShapePass *pass, const Appearance *appearance) {
    vec3s center = vec3_load(appearance->instance.position);
    return (Instance){.key = {.mesh = appearance->mesh,
                              .material = appearance->look,
                              .flags = appearance->is_two_sided ? TWO_SIDED : 0,
                              .triangle_count = pass->meshes->meshes.items[appearance->mesh].index_count / 3,
                              .order = appearance->look,
                              .casting = appearance->look == LOOK_GLOW ? CASTS_IN_SUN : CASTS_ALWAYS},
                      .bounds = {glms_vec3_subs(center, appearance->bounding_radius),
                                 glms_vec3_adds(center, appearance->bounding_radius)},
                      .detail = appearance->instance.radius,
                      .opacity = 1,
                      .data = &appearance->instance};
}

// A faded body still casts its shadow, which shows where it is.
static bool add_shape(ShapePass *pass, const InterpolatedSnapshot *section, uint32_t index, float opacity) {
    const SnapshotShape *shape = &section->current->shapes[index];
    bool is_flat = snapshot_is_flat(section->current);
    Appearance appearance = appearance_of_shape(section, index);
    if (shape->surface && !mesh_store_find(pass->meshes, shape, is_flat, &appearance.mesh)) {
        return false;
    }
    Instance instance = instance_of(pass, &appearance);
    if (shape->surface) {
        instance.key.source = shape->surface_key;
        instance.key.mesh = 0;
        instance.key.flags |= HAS_SURFACE;
    }
    if (pass->instances.is_adding_still && !is_flat) {
        instance.bounds = snapshot_shape_bounds(section->current, index);
    }
    instance.key.is_blended = opacity < 1;
    instance.opacity = opacity;
    return instance_set_add(&pass->instances, &instance);
}

static bool add_joints(ShapePass *pass, const InterpolatedSnapshot *interpolated) {
    bool ok = true;
    for (uint32_t i = 0; ok && !interpolated->current->debug.is_on && i < interpolated->current->joint_count; i++) {
        JointAnchors link;
        Appearance pieces[MAX_JOINT_PIECES];
        uint32_t count = interpolated_joint(interpolated, i, &link)
                             ? appearance_of_joint(&link, snapshot_is_flat(interpolated->current), pieces)
                             : 0;
        for (uint32_t piece = 0; ok && piece < count; piece++) {
            Instance instance = instance_of(pass, &pieces[piece]);
            ok = instance_set_add(&pass->instances, &instance);
        }
    }
    return ok;
}

static bool add_section(void *user, const InterpolatedSnapshot *section, bool is_still) {
    ShapePass *pass = user;
    const Snapshot *snapshot = section->current;
    SightLines sight = is_still ? (SightLines){0} : sight_lines_make(section, pass->instances.view);
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        if (snapshot->shapes[i].role == ROLE_SOLID && snapshot_shape_is_drawn(snapshot, i) &&
            !add_shape(pass, section, i, is_still ? 1 : fade_opacity(&sight, section, i))) {
            return false;
        }
    }
    return add_joints(pass, section);
}

bool shape_pass_prepare(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    bool ok = instance_set_prepare(&pass->instances, interpolated, view, add_section, pass);
    const BatchTable *table = &pass->instances.table;
    for (uint32_t i = 0; i < table->batches.count; i++) {
        const Batch *batch = &table->batches.items[i];
        if (batch->still_count && batch->key.flags & HAS_SURFACE) {
            mesh_store_hold(pass->meshes, batch->key.source);
        }
    }
    return ok;
}

static void draw_run(const ShapePass *pass, const Run *run) {
    const BatchKey *key = run_key(&pass->instances, run);
    // A unit mesh's coarse version follows it.
    uint32_t mesh = key->flags & HAS_SURFACE ? mesh_store_index(pass->meshes, key->source) : key->mesh + run->is_coarse;
    mesh_store_draw(pass->meshes, mesh, run->buffer, run->first, run->count);
}

void shape_pass_draw(ShapePass *pass, Viewer viewer, GfxState state) {
    const RunList *runs = instance_set_cull(&pass->instances, viewer);
    gfx_use_program(pass->shadow_program);
    for (uint32_t i = 0, look = LOOK_COUNT; i < runs->count; i++) {
        const BatchKey *key = run_key(&pass->instances, &runs->items[i]);
        if (viewer == VIEWER_CAMERA && key->material != look) {
            look = key->material;
            lit_shader_use(pass->programs[look]);
        }
        state.cull = key->flags & TWO_SIDED ? GFX_CULL_NONE : GFX_CULL_BACK;
        gfx_set_state(state);
        draw_run(pass, &runs->items[i]);
    }
}

// Faded shapes are few, so each is drawn alone with a constant alpha, and the shaders need no opacity input.
void shape_pass_draw_faded(const ShapePass *pass) {
    GfxState state = {.depth_test = GFX_DEPTH_LESS_EQUAL, .cull = GFX_CULL_BACK, .blend = GFX_BLEND_CONSTANT_ALPHA};
    for (uint32_t i = 0; i < pass->instances.blended.count; i++) {
        const Run *run = &pass->instances.blended.items[i];
        state.blend_color.a = run->opacity;
        gfx_set_state(state);
        lit_shader_use(pass->programs[run_key(&pass->instances, run)->material]);
        draw_run(pass, run);
    }
}
