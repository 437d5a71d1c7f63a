#include "tests/scenery/kit.h"

#include "io/file.h"

#include <string.h>

const char *write_kit(const char *name) {
    struct {
        float corners[8][3];
        uint16_t indices[36];
    } cube = {.indices = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                          2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}};
    for (int i = 0; i < 24; i++) {
        cube.corners[i / 3][i % 3] = (float)(i / 3 >> i % 3 & 1);
    }
    assert_ok(file_write(scratch_path("cube.bin"), &cube, sizeof cube));
    char text[] =
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0, 1, 3, 4, 5, 6]}],"
        " 'extensionsUsed': ['KHR_lights_punctual'], 'extensions': {'KHR_lights_punctual': {'lights': ["
        "  {'type': 'point', 'intensity': 20, 'color': [1, 0.5, 0]}, {'type': 'directional', 'color': [1, 1, 0]}]}},"
        " 'nodes': [{'name': 'wall', 'mesh': 0, 'scale': [4, 3, 1]},"
        "  {'name': 'door', 'mesh': 0, 'translation': [1, 0, 2], 'children': [2]},"
        "  {'name': 'knob', 'mesh': 0, 'translation': [0, 1, 0]},"
        "  {'name': 'moss-nocol', 'mesh': 0, 'translation': [-1, 0, 0]},"
        "  {'name': 'fence-colonly', 'mesh': 0, 'translation': [0, 0, -1]},"
        "  {'name': 'lamp', 'translation': [2, 4, 0], 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
        "  {'name': 'sun', 'rotation': [-0.70710678, 0, 0, 0.70710678],"
        "   'extensions': {'KHR_lights_punctual': {'light': 1}}}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0}]}],"
        " 'materials': [{'name': 'stone'}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 8, 'type': 'VEC3', 'min': [0, 0, 0],"
        "   'max': [1, 1, 1]}, {'bufferView': 1, 'componentType': 5123, 'count': 36, 'type': 'SCALAR'}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 96}, {'buffer': 0, 'byteOffset': 96, 'byteLength': 72}],"
        " 'buffers': [{'uri': 'cube.bin', 'byteLength': 168}]}";
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return scratch_file(name, text);
}

keel_world *open_world(void) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.gravity.y = 0;
    keel_world *world = keel_world_create(&def);
    assert_ok(world);
    return world;
}

keel_body add_box(keel_world *world, keel_body_type type, keel_vec3 position) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = keel_box(1, 1, 1);
    def.position = position;
    keel_body body = keel_body_add(world, &def);
    assert_ok(body.id);
    return body;
}

const Snapshot *take_snapshot(Capture *capture, keel_world *world) {
    assert_ok(capture && capture_begin(capture, world));
    return capture_finish(capture);
}

uint64_t hash_of(keel_world *world) {
    uint64_t hash = 0;
    assert_ok(keel_world_hash(world, &hash));
    return hash;
}

SeenProp find_prop(const Snapshot *snapshot, keel_prop prop) {
    SeenProp seen = {0};
    for (uint32_t index = 0; index < snapshot_section_count(snapshot); index++) {
        InterpolatedSnapshot section = interpolated_at(snapshot_section(snapshot, index));
        for (uint32_t i = 0; i < section.current->prop_count; i++) {
            if ((uint32_t)section.current->props[i].id == (uint32_t)prop.id) {
                assert_null(seen.prop);
                seen = (SeenProp){&section.current->props[i], .is_still = index > 0};
                assert_true(interpolated_prop(&section, i, &seen.placed));
            }
        }
    }
    return seen;
}

uint32_t count_props(const Snapshot *snapshot) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < snapshot_section_count(snapshot); index++) {
        count += snapshot_section(snapshot, index)->prop_count;
    }
    return count;
}

uint32_t count_drawn_shapes(const Snapshot *snapshot) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < snapshot_section_count(snapshot); index++) {
        const Snapshot *section = snapshot_section(snapshot, index);
        for (uint32_t i = 0; i < section->shape_count; i++) {
            count += snapshot_shape_is_drawn(section, i);
        }
    }
    return count;
}

float height_at(keel_world *world, float x, float z) {
    keel_query_def ray = KEEL_QUERY_DEFAULTS;
    keel_hit hit = KEEL_HIT;
    uint32_t count = 0;
    ray.origin = (keel_vec3){x, 50, z};
    ray.translation.y = -51;
    assert_ok(keel_query_now(world, &ray, &hit, 1, &count));
    return count ? hit.point.y : -1;
}

void check_vector(vec3s actual, vec3s expected, const char *file, int line) {
    for (int axis = 0; axis < 3; axis++) {
        check_between(actual.raw[axis], expected.raw[axis] - 1e-3, expected.raw[axis] + 1e-3,
                      (const char *[]){"x", "y", "z"}[axis], file, line);
    }
}
