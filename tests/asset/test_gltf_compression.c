// Meshes that meshoptimizer's and Draco's own encoders have packed.
#include "asset/import/load.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

// From `draco_encoder -qp 16 -qt 12`: two triangles with the corners below. Attribute 0 is the position, and 1 the UV.
static const char DRACO_QUAD[] =
    "RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgEDCQIAAQIBAQEAEQMBIDcBIAMA8INYVVVVBQBgVQUACAAA"
    "AAAAAP//AAAAAAAAAAAAAAAAAAAAAEBAEAUBAQANAwEgJwEgAwDwgwTA/wNA/wMCAAAAgAKAcAAAAAD/DwAAAAAAAAAAAAAAAIA/"
    "DA==";
enum { DRACO_SIZE = 151 };
static const float quad[4][5] = {{0, 0, 0, 0, 0}, {2, 0, 0, 1, 0}, {2, 1, 0, 1, 0.5F}, {0, 1, 3, 0, 0.5F}};

static const char *save_draco(int size, int uv_id) {
    char *body = text_format(
        "'extensionsRequired':['KHR_draco_mesh_compression'],'buffers':[{'uri':'data:;base64,%s'}],"
        "'bufferViews':[{'buffer':0,'byteLength':%d}],'accessors':[{'type':'VEC3','componentType':5126,'count':4},"
        "{'type':'VEC2','componentType':5126,'count':4},{'type':'SCALAR','componentType':5123,'count':6}],"
        "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'indices':2,'attributes':{'POSITION':0,'TEXCOORD_0':1},'"
        "extensions':{"
        "'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0,'TEXCOORD_0':%d}}}}]}]",
        DRACO_QUAD, size, uv_id);
    const char *path = writer_save(&(GltfWriter){0}, "draco.glb", body);
    free(body);
    return path;
}

static void assert_refused(const char *path, const char *cause) {
    assert_null(model_load(path));
    assert_contains(keel_last_error(), path);
    assert_contains(keel_last_error(), cause);
}

static void a_draco_mesh_is_unpacked(void **state) {
    (void)state;
    Model *model = model_load(save_draco(DRACO_SIZE, 1));
    if (!model) {
        fail_msg("%s", keel_last_error());
        return;
    }
    const ModelMesh *mesh = model->meshes;
    int uses[4] = {0};
    assert_int_equal(mesh->index_count, 6);
    for (uint32_t i = 0; i < 6; i++) {
        const ModelVertex *vertex = &mesh->vertices[mesh->indices[i]];
        int corner = vertex->position[1] < 0.5F ? vertex->position[0] > 1 : 2 + (vertex->position[0] < 1);
        assert_floats(vertex->position, quad[corner][0], quad[corner][1], quad[corner][2]);
        assert_near(vertex->uv[0], quad[corner][3], 1e-3);
        assert_near(vertex->uv[1], quad[corner][4], 1e-3);
        assert_true(vertex->normal[2] > 0); // the winding is kept
        uses[corner]++;
    }
    assert_memory_equal(uses, ((int[]){2, 1, 2, 1}), sizeof uses);
    model_free(model);
    assert_refused(save_draco(DRACO_SIZE / 2, 1),
                   "meshes[0].primitives[0]: KHR_draco_mesh_compression: its data is damaged");
    assert_refused(save_draco(DRACO_SIZE, 5), "TEXCOORD_0: the Draco data lacks it");
}

enum { VERTICES = 60, INDICES = 3 * (VERTICES - 2), PACKED_CAPACITY = 2048 };

typedef struct Packed {
    GltfWriter writer;
    size_t starts[3], sizes[3];
} Packed;

static void add_packed(Packed *packed, int view, const uint8_t *bytes, size_t size) {
    packed->starts[view] = packed->writer.size;
    packed->sizes[view] = size;
    assert_true(size > 0);
    writer_add(&packed->writer, "SCALAR", UNSIGNED_BYTE, "", bytes, size);
}

#define PACKED_VIEW                                                                                                    \
    "{'buffer':1,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}}"
// The views unpack into a second buffer, which does not exist.
#define PACKED_MODEL                                                                                                   \
    "'extensionsRequired':['EXT_meshopt_compression','KHR_mesh_quantization'],"                                        \
    "'buffers':[{},{'extensions':{'EXT_meshopt_compression':{'fallback':true}}}],"                                     \
    "'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':60},"                                     \
    "{'bufferView':1,'type':'VEC4','componentType':5122,'normalized':true,'count':60},"                                \
    "{'bufferView':2,'type':'SCALAR','componentType':5123,'count':174}],'nodes':[{'mesh':0}],"                         \
    "'images':[{'uri':'n.ppm'}],'textures':[{'source':0}],'materials':[{'normalTexture':{'index':0}}],"                \
    "'meshes':[{'primitives':[{'indices':2,'material':0,'attributes':{'POSITION':0,'NORMAL':0,'TANGENT':1}}]}],"       \
    "'bufferViews':[" PACKED_VIEW "," PACKED_VIEW "," PACKED_VIEW "]"

static const char *save_meshopt(const Packed *packed, const char *indices) {
    const char *positions = "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','byteStride':12,'count':60";
    const char *tangents = "'mode':'ATTRIBUTES','filter':'OCTAHEDRAL','byteStride':8,'count':60";
    char *body = text_format(PACKED_MODEL, packed->starts[0], packed->sizes[0], positions, packed->starts[1],
                             packed->sizes[1], tangents, packed->starts[2], packed->sizes[2], indices);
    const char *path = writer_save(&packed->writer, "meshopt.glb", body);
    free(body);
    return path;
}

static void meshopt_views_are_unpacked_and_filtered(void **state) {
    (void)state;
    uint64_t seed = 11;
    float positions[VERTICES][3], tangents[VERTICES][4];
    unsigned indices[INDICES];
    for (int i = 0; i < VERTICES; i++) {
        float angle = random_between(&seed, -3, 3), z = random_between(&seed, -1, 1), radius = sqrtf(1 - z * z);
        memcpy(tangents[i], (float[]){radius * cosf(angle), radius * sinf(angle), z, i % 2 ? 1.0F : -1.0F},
               sizeof *tangents);
        memcpy(positions[i], (float[]){(float)i, angle, z}, sizeof *positions);
    }
    for (unsigned i = 0; i < INDICES; i++) {
        indices[i] = i / 3 + i % 3;
    }
    scratch_file("n.ppm", "P6 1 1 255 ABC");
    for (int is_sequence = 0; is_sequence < 2; is_sequence++) {
        Packed packed = {0};
        uint32_t filtered[3 * VERTICES];
        uint8_t bytes[PACKED_CAPACITY];
        meshopt_encodeFilterExp(filtered, VERTICES, 12, 24, positions[0]);
        add_packed(&packed, 0, bytes, meshopt_encodeVertexBuffer(bytes, sizeof bytes, filtered, VERTICES, 12));
        meshopt_encodeFilterOct(filtered, VERTICES, 8, 16, tangents[0]);
        add_packed(&packed, 1, bytes, meshopt_encodeVertexBuffer(bytes, sizeof bytes, filtered, VERTICES, 8));
        add_packed(&packed, 2, bytes,
                   (is_sequence ? meshopt_encodeIndexSequence : meshopt_encodeIndexBuffer)(bytes, sizeof bytes, indices,
                                                                                           INDICES));
        const char *members = is_sequence ? "'mode':'INDICES','byteStride':2,'count':174"
                                          : "'mode':'TRIANGLES','byteStride':2,'count':174";
        Model *model = model_load(save_meshopt(&packed, members));
        assert_ok(model && model->meshes[0].vertex_count == VERTICES && model->meshes[0].index_count == INDICES);
        for (size_t i = 0; i < VERTICES; i++) {
            assert_floats(model->meshes[0].vertices[i].position, positions[i][0], positions[i][1], positions[i][2]);
            assert_floats(model->meshes[0].vertices[i].tangent, tangents[i][0], tangents[i][1], tangents[i][2],
                          tangents[i][3]);
        }
        for (size_t i = 0; i < INDICES; i += 3) { // the encoder may rotate a triangle's corners
            const uint32_t *corners = &model->meshes[0].indices[i];
            assert_int_equal(corners[0] + corners[1] + corners[2], i + 3);
        }
        model_free(model);
        assert_refused(save_meshopt(&packed, "'mode':'TRIANGLES','byteStride':2,'count':173"),
                       "does not take 173 elements");
        assert_refused(save_meshopt(&packed, "'mode':'INDICES','byteStride':2,'count':174,'filter':'QUATERNION'"),
                       "its filter");
        packed.sizes[0] -= 40;
        assert_refused(save_meshopt(&packed, members), "bufferViews[0]: EXT_meshopt_compression: its data is damaged");
    }
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_draco_mesh_is_unpacked),
                                       cmocka_unit_test(meshopt_views_are_unpacked_and_filtered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
