#include "render/shape_pass.h"

#include "base/memory.h"
#include "render/shader.h"
#include "render/shape_mesh.h"

#include <string.h>

// A program each, because a software driver runs both sides of every branch. The floor is last: it is mostly hidden.
typedef enum Look { LOOK_CRATE, LOOK_PAINTED, LOOK_STRIPED, LOOK_GRID, LOOK_COUNT } Look;

enum { DEPTH_BANDS = 32, BUCKET_COUNT = VIEWER_COUNT * LOOK_COUNT * MESH_COUNT * DEPTH_BANDS };

typedef struct Instance {
    float position[3], radius;
    float rotation[4];
    float half_size[3];
    uint8_t color[4]; // sRGB; the last byte varies the pattern
} Instance;

typedef struct Sighting {
    Instance instance;
    uint32_t bucket;
} Sighting;

struct ShapePass {
    ShapeMesh meshes[MESH_COUNT];
    GLuint programs[LOOK_COUNT], shadow_program, buffer;
    float fine_pixels;
    ARRAY(Sighting) sightings;
    ARRAY(Instance) sorted;
    uint32_t starts[BUCKET_COUNT + 1]; // into sorted
};

static uint32_t first_bucket(Viewer viewer, Look look, ShapeMeshKind mesh) {
    return ((viewer * LOOK_COUNT + look) * MESH_COUNT + mesh) * DEPTH_BANDS;
}

ShapePass *shape_pass_create(const Quality *quality) {
    static const char *const fragments[LOOK_COUNT] = {"crate.frag", "painted.frag", "striped.frag", "grid.frag"};
    ShapePass *pass = NEW(ShapePass, 1);
    if (!pass) {
        return NULL;
    }
    pass->fine_pixels = quality->fine_pixels;
    glGenBuffers(1, &pass->buffer);
    for (ShapeMeshKind mesh = 0; mesh < MESH_COUNT; mesh++) {
        shape_mesh_create(&pass->meshes[mesh], mesh);
    }
    pass->shadow_program = shader_build("shape.vert", "depth.frag", "#define FROM_SUN", quality);
    bool ok = pass->shadow_program;
    for (Look look = 0; ok && look < LOOK_COUNT; look++) {
        pass->programs[look] = shader_build("shape.vert", fragments[look], "", quality);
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
    for (ShapeMeshKind mesh = 0; mesh < MESH_COUNT; mesh++) {
        shape_mesh_destroy(&pass->meshes[mesh]);
    }
    for (Look look = 0; look < LOOK_COUNT; look++) {
        glDeleteProgram(pass->programs[look]);
    }
    glDeleteProgram(pass->shadow_program);
    glDeleteBuffers(1, &pass->buffer);
    free(pass->sightings.items);
    free(pass->sorted.items);
    free(pass);
}

static Look look_of(const SnapshotShape *shape) {
    if (shape->body_type == KEEL_STATIC) {
        return LOOK_GRID;
    }
    if (shape->kind != DRAW_BOX) {
        return LOOK_STRIPED;
    }
    return shape->body_type == KEEL_DYNAMIC && !shape->color ? LOOK_CRATE : LOOK_PAINTED;
}

static uint32_t default_color(const SnapshotShape *shape, uint32_t variety) {
    static const uint32_t cheerful[] = {0xe8503aff, 0x2f8fe0ff, 0xf6b92bff, 0x35b679ff,
                                        0x9a62d8ff, 0xf2802eff, 0x22b5c0ff, 0xec6a9cff};
    static const uint32_t woods[] = {0xd39c5cff, 0xc98f52ff, 0xdaa869ff, 0xc4874eff, 0xcf9a62ff};
    switch (look_of(shape)) {
    case LOOK_CRATE:
        return woods[variety % COUNT_OF(woods)];
    case LOOK_STRIPED:
        return cheerful[variety % COUNT_OF(cheerful)];
    case LOOK_PAINTED:
        return 0x3f8fb0ff;
    default:
        return 0xa6afb0ff;
    }
}

static Instance instance_of(const SnapshotShape *shape, const Pose *pose) {
    // Serials may count each place's reuses or all bodies, so neighbours differ either way only with both mixed in.
    uint32_t variety = (uint8_t)(shape->serial * 38 + shape->body * 87);
    uint32_t color = shape->color ? shape->color : default_color(shape, variety);
    bool is_box = shape->kind == DRAW_BOX;
    Instance instance = {.radius = is_box ? 0 : shape->radius,
                         .color = {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), variety}};
    memcpy(instance.position, pose->position, sizeof instance.position);
    memcpy(instance.rotation, pose->rotation, sizeof instance.rotation);
    vec3_store(instance.half_size, glms_vec3_adds(vec3_load(shape->half_size), is_box ? shape->radius : 0));
    return instance;
}

static bool sight_shape(ShapePass *pass, const SnapshotShape *shape, const Pose *pose, const View *view) {
    Instance instance = instance_of(shape, pose);
    vec3s center = vec3_load(instance.position);
    float reach = glms_vec3_norm(vec3_load(instance.half_size)) + instance.radius;
    float distance = glms_vec3_distance(center, glms_vec3(view->uniforms.eye));
    bool is_fine = instance.radius * view->pixels_a_radian > pass->fine_pixels * distance;
    ShapeMeshKind mesh = shape->kind == DRAW_BOX ? MESH_BOX : (is_fine ? MESH_ROUND : MESH_ROUND_COARSE);
    uint32_t band = (uint32_t)fminf(4 * log2f(1 + distance), DEPTH_BANDS - 1);
    for (Viewer viewer = 0; viewer < VIEWER_COUNT; viewer++) {
        if (view_sees(view, viewer, center, reach) &&
            !ARRAY_PUSH(pass->sightings, (Sighting){instance, first_bucket(viewer, look_of(shape), mesh) + band})) {
            return false;
        }
    }
    return true;
}

static void sort_by_bucket(ShapePass *pass) {
    memset(pass->starts, 0, sizeof pass->starts);
    for (uint32_t i = 0; i < pass->sightings.count; i++) {
        pass->starts[pass->sightings.items[i].bucket]++;
    }
    for (uint32_t bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        pass->starts[bucket + 1] += pass->starts[bucket];
    }
    // Each entry is now its bucket's end, and filling backwards leaves it at the start.
    for (uint32_t i = pass->sightings.count; i-- > 0;) {
        const Sighting *sighting = &pass->sightings.items[i];
        pass->sorted.items[--pass->starts[sighting->bucket]] = sighting->instance;
    }
}

bool shape_pass_prepare(ShapePass *pass, const Moment *moment, const View *view) {
    pass->sightings.count = 0;
    for (uint32_t i = 0; i < moment->current->shape_count; i++) {
        if (!snapshot_shape_is_drawn(moment->current, i)) {
            continue;
        }
        Pose pose = moment_shape_pose(moment, i);
        if (!sight_shape(pass, &moment->current->shapes[i], &pose, view)) {
            return false;
        }
    }
    if (!ARRAY_RESERVE(pass->sorted, pass->sightings.count)) {
        return false;
    }
    sort_by_bucket(pass);
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    glBufferData(GL_ARRAY_BUFFER, pass->sightings.count * (GLsizeiptr)sizeof(Instance), pass->sorted.items,
                 GL_STREAM_DRAW);
    return true;
}

void shape_pass_draw(const ShapePass *pass, Viewer viewer) {
    static const Layout layout = {.first_location = 2,
                                  .divisor = 1,
                                  .stride = sizeof(Instance),
                                  .attributes = {{4, GL_FLOAT, offsetof(Instance, position)},
                                                 {4, GL_FLOAT, offsetof(Instance, rotation)},
                                                 {3, GL_FLOAT, offsetof(Instance, half_size)},
                                                 {4, GL_UNSIGNED_BYTE, offsetof(Instance, color)}}};
    glEnable(GL_CULL_FACE);
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    for (Look look = 0; look < LOOK_COUNT; look++) {
        for (ShapeMeshKind mesh = 0; mesh < MESH_COUNT; mesh++) {
            const uint32_t *starts = &pass->starts[first_bucket(viewer, look, mesh)];
            if (starts[DEPTH_BANDS] == starts[0]) {
                continue;
            }
            glUseProgram(viewer == VIEWER_SUN ? pass->shadow_program : pass->programs[look]);
            glBindVertexArray(pass->meshes[mesh].array);
            layout_apply(&layout, starts[0]);
            glDrawElementsInstanced(GL_TRIANGLES, pass->meshes[mesh].index_count, GL_UNSIGNED_SHORT, NULL,
                                    (GLsizei)(starts[DEPTH_BANDS] - starts[0]));
        }
    }
    glDisable(GL_CULL_FACE);
}
