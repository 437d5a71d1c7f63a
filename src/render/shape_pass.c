#include "render/shape_pass.h"

#include "gfx/shader.h"
#include "render/appearance.h"
#include "render/fade.h"

// A sort key is, from the top: the viewer, the look, whether it has two sides, the mesh and a band of depth.
enum { BAND_BITS = 5, MESH_BITS = 21, TWO_SIDED = 1 << (BAND_BITS + MESH_BITS) };
enum { LOOK_SHIFT = BAND_BITS + MESH_BITS + 1, VIEWER_SHIFT = LOOK_SHIFT + 4 };
_Static_assert(LOOK_COUNT <= 1 << (VIEWER_SHIFT - LOOK_SHIFT), "a look must fit in its part of the key");

typedef struct Sighting {
    uint32_t key, instance;
} Sighting;

typedef struct Faded {
    Appearance appearance;
    float opacity, distance;
} Faded;

struct ShapePass {
    MeshStore *meshes;
    GLuint programs[LOOK_COUNT], shadow_program, buffer;
    float fine_pixels;
    ARRAY(Instance) instances;
    ARRAY(Sighting) sightings, spare;
    ARRAY(Faded) faded;
    ARRAY(Instance) sorted; // one for each sighting, and then the faded
};

ShapePass *shape_pass_create(MeshStore *meshes, const Quality *quality) {
    static const char *const sources[LOOK_COUNT][2] = {[LOOK_CRATE] = {"crate.frag", ""},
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
    ShapePass *pass = NEW(ShapePass, 1);
    if (!pass) {
        return NULL;
    }
    pass->meshes = meshes;
    pass->fine_pixels = quality->fine_pixels;
    glGenBuffers(1, &pass->buffer);
    pass->shadow_program = shader_build("shape.vert", "depth.frag", "#define FROM_SUN", quality);
    bool ok = pass->shadow_program;
    for (Look look = 0; ok && look < LOOK_COUNT; look++) {
        pass->programs[look] = shader_build("shape.vert", sources[look][0], sources[look][1], quality);
        ok = pass->programs[look];
    }
    if (!ok) {
        shape_pass_destroy(pass);
        return NULL;
    }
    return pass;
}

void shape_pass_destroy(ShapePass *pass) {
    if (!pass) {
        return;
    }
    for (Look look = 0; look < LOOK_COUNT; look++) {
        glDeleteProgram(pass->programs[look]);
    }
    glDeleteProgram(pass->shadow_program);
    glDeleteBuffers(1, &pass->buffer);
    free(pass->instances.items);
    free(pass->sightings.items);
    free(pass->spare.items);
    free(pass->faded.items);
    free(pass->sorted.items);
    free(pass);
}

// A faded body keeps its shadow, which tells where it is.
static bool add(ShapePass *pass, Appearance appearance, float opacity, const View *view) {
    vec3s center = vec3_load(appearance.instance.position);
    float distance = glms_vec3_distance(center, glms_vec3(view->uniforms.eye));
    if (appearance.instance.radius > 0 &&
        appearance.instance.radius * view->pixels_a_radian <= pass->fine_pixels * distance) {
        appearance.mesh = appearance.mesh == MESH_DISC ? MESH_DISC_COARSE : MESH_ROUND_COARSE;
    }
    uint32_t band = (uint32_t)fminf(4 * log2f(1 + distance), (1 << BAND_BITS) - 1);
    uint32_t key =
        appearance.look << LOOK_SHIFT | (appearance.is_two_sided ? TWO_SIDED : 0) | appearance.mesh << BAND_BITS | band;
    bool ok = true;
    for (Viewer viewer = 0; ok && viewer < VIEWER_COUNT; viewer++) {
        if (!view_sees(view, viewer, center, appearance.reach)) {
            continue;
        }
        if (viewer == VIEWER_SUN || opacity >= 1) {
            ok = ARRAY_PUSH(pass->sightings, (Sighting){(uint32_t)viewer << VIEWER_SHIFT | key, pass->instances.count});
        } else if (opacity > 0.02f) {
            ok = ARRAY_PUSH(pass->faded, (Faded){appearance, opacity, distance});
        }
    }
    return ok && ARRAY_PUSH(pass->instances, appearance.instance);
}

static bool add_shapes(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    const Snapshot *snapshot = interpolated->current;
    Sight sight = sight_make(interpolated, view);
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        const SnapshotShape *shape = &snapshot->shapes[i];
        if (shape->role != ROLE_SOLID || !snapshot_shape_is_drawn(snapshot, i)) {
            continue;
        }
        Appearance appearance = appearance_of_shape(interpolated, i);
        if ((shape->surface && !mesh_store_find(pass->meshes, shape, snapshot_is_flat(snapshot), &appearance.mesh)) ||
            !add(pass, appearance, sight_opacity(&sight, interpolated, i), view)) {
            return false;
        }
    }
    return true;
}

static bool add_links(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    bool ok = true;
    for (uint32_t i = 0; ok && !interpolated->current->debug.is_on && i < interpolated->current->link_count; i++) {
        Link link;
        Appearance pieces[MOST_LINK_PIECES];
        uint32_t count = interpolated_link(interpolated, i, &link)
                             ? appearance_of_link(&link, snapshot_is_flat(interpolated->current), pieces)
                             : 0;
        for (uint32_t piece = 0; ok && piece < count; piece++) {
            ok = add(pass, pieces[piece], 1, view);
        }
    }
    return ok;
}

static void sort_by_byte(const Sighting *from, Sighting *to, uint32_t count, uint32_t shift) {
    uint32_t starts[UINT8_MAX + 2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        starts[(from[i].key >> shift & UINT8_MAX) + 1]++;
    }
    for (uint32_t i = 0; i < UINT8_MAX; i++) {
        starts[i + 1] += starts[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        to[starts[from[i].key >> shift & UINT8_MAX]++] = from[i];
    }
}

static int further_first(const void *first, const void *second) {
    float a = ((const Faded *)first)->distance, b = ((const Faded *)second)->distance;
    return (a < b) - (a > b);
}

static void sort(ShapePass *pass) {
    uint32_t count = pass->sightings.count;
    for (uint32_t shift = 0; shift < 32; shift += 16) {
        sort_by_byte(pass->sightings.items, pass->spare.items, count, shift);
        sort_by_byte(pass->spare.items, pass->sightings.items, count, shift + 8);
    }
    if (pass->faded.count) {
        qsort(pass->faded.items, pass->faded.count, sizeof(Faded), further_first);
    }
    for (uint32_t i = 0; i < count; i++) {
        pass->sorted.items[i] = pass->instances.items[pass->sightings.items[i].instance];
    }
    for (uint32_t i = 0; i < pass->faded.count; i++) {
        pass->sorted.items[count + i] = pass->faded.items[i].appearance.instance;
    }
}

bool shape_pass_prepare(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    pass->instances.count = pass->sightings.count = pass->faded.count = 0;
    if (!add_shapes(pass, interpolated, view) || !add_links(pass, interpolated, view)) {
        return false;
    }
    uint32_t total = pass->sightings.count + pass->faded.count;
    if (!ARRAY_RESERVE(pass->spare, total) || !ARRAY_RESERVE(pass->sorted, total)) {
        return false;
    }
    sort(pass);
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    glBufferData(GL_ARRAY_BUFFER, total * (GLsizeiptr)sizeof(Instance), pass->sorted.items, GL_STREAM_DRAW);
    return true;
}

void shape_pass_draw(const ShapePass *pass, Viewer viewer) {
    const Sighting *sightings = pass->sightings.items;
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    for (uint32_t first = 0, end = 0; first < pass->sightings.count; first = end) {
        uint32_t key = sightings[first].key;
        while (end < pass->sightings.count && sightings[end].key >> BAND_BITS == key >> BAND_BITS) {
            end++;
        }
        if (key >> VIEWER_SHIFT == viewer) {
            Look look = (key & ((1U << VIEWER_SHIFT) - 1)) >> LOOK_SHIFT;
            (key & TWO_SIDED ? glDisable : glEnable)(GL_CULL_FACE);
            glUseProgram(viewer == VIEWER_SUN ? pass->shadow_program : pass->programs[look]);
            mesh_store_draw(pass->meshes, key >> BAND_BITS & ((1U << MESH_BITS) - 1), first, end - first);
        }
    }
    glDisable(GL_CULL_FACE);
}

// They are few, so each gets a call of its own, and the solid programs need know nothing of opacity.
void shape_pass_draw_faded(const ShapePass *pass) {
    glEnable(GL_CULL_FACE);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    for (uint32_t i = 0; i < pass->faded.count; i++) {
        const Faded *faded = &pass->faded.items[i];
        glBlendColor(0, 0, 0, faded->opacity);
        glUseProgram(pass->programs[faded->appearance.look]);
        mesh_store_draw(pass->meshes, faded->appearance.mesh, pass->sightings.count + i, 1);
    }
    glDisable(GL_CULL_FACE);
}
