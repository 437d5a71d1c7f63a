// Small FBX and COLLADA files that Assimp gets wrong without Keel's repairs, against results worked out from the
// formats.
#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "base/ascii.h"
#include "base/bytes.h"
#include "base/vector.h"
#include "io/file.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <zlib.h>

#define VECTOR(name, value) "P: \"" name "\", \"Vector3D\", \"Vector\", \"\"," value "\n"
#define NODE(id, name, type, properties)                                                                               \
    "Model: " #id ", \"Model::" name "\", \"" type "\" {\nVersion: 232\nProperties70: {\n" properties "}\n}\n"
#define LINK(child, parent) "C: \"OO\"," #child "," #parent "\n"

// Object 10, with the corners (0, 0, 0), (1, 0, 0) and (0, 1, 0).
#define TRIANGLE                                                                                                       \
    "Geometry: 10, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"                              \
    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\nLayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"         \
    "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"                                       \
    "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"

// Turns node 1 by 90 degrees about z in a second.
#define TURN                                                                                                           \
    "AnimationStack: 20, \"AnimStack::turn\", \"\" {\nProperties70: {\n"                                               \
    "P: \"LocalStop\", \"KTime\", \"Time\", \"\",46186158000\n}\n}\nAnimationLayer: 21, \"AnimLayer::\", \"\" {\n}\n"  \
    "AnimationCurveNode: 22, \"AnimCurveNode::R\", \"\" {\n}\nAnimationCurve: 23, \"AnimCurve::\", \"\" {\n"           \
    "KeyTime: *2 {\na: 0,46186158000\n}\nKeyValueFloat: *2 {\na: 0,90\n}\n}\n"
#define TURN_LINKS LINK(21, 20) LINK(22, 21) "C: \"OP\",22,1, \"Lcl Rotation\"\nC: \"OP\",23,22, \"d|Z\"\n"

// Binds the triangle to node 1, with the mesh at `mesh_x` and the bone at the origin when they were bound.
#define SKIN(mesh_x)                                                                                                   \
    "Deformer: 30, \"Deformer::\", \"Skin\" {\n}\nDeformer: 31, \"SubDeformer::\", \"Cluster\" {\n"                    \
    "Indexes: *3 {\na: 0,1,2\n}\nWeights: *3 {\na: 1,1,1\n}\n"                                                         \
    "Transform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0," #mesh_x ",0,0,1\n}\n"                                              \
    "TransformLink: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n}\n"
#define SKIN_LINKS LINK(30, 10) LINK(31, 30) LINK(1, 31)

static Model *load_text(const char *name, const char *text) {
    Model *model = model_load(scratch_file(name, text));
    if (!model) {
        fail_msg("%s", keel_last_error());
        abort(); // not reached, but cmocka does not tell the analyser
    }
    return model;
}

static Model *load_fbx(int up_axis, const char *objects, const char *links) {
    char *text = text_format("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                             "GlobalSettings: {\nProperties70: {\nP: \"UpAxis\", \"int\", \"Integer\", \"\",%d\n"
                             "P: \"TimeMode\", \"enum\", \"\", \"\",6\n}\n}\nObjects: {\n%s}\nConnections: {\n%s}\n",
                             up_axis, objects, links);
    Model *model = load_text("model.fbx", text);
    free(text);
    return model;
}

static void pre_rotation_counts_once_in_a_file_of_clips(void **state) {
    (void)state;
    Model *model =
        load_fbx(1,
                 NODE(1, "hips", "LimbNode", VECTOR("PreRotation", "0,0,30") VECTOR("Lcl Translation", "0,5,0"))
                     NODE(2, "tip", "LimbNode", VECTOR("Lcl Translation", "2,0,0")) TURN,
                 LINK(1, 0) LINK(2, 1) TURN_LINKS);
    assert_int_equal(model->node_count, 2);
    assert_near(world_at(model, -1, 0, "tip").rows[1][3], 6, 1e-5);
    assert_near(world_at(model, 0, 1, "tip").rows[0][3], -1, 1e-5);
    assert_near(world_at(model, 0, 1, "tip").rows[1][3], 5 + sqrt(3), 1e-5);
    assert_near(model->clips[0].duration, 1, 1e-6);
    model_free(model);
}

static void a_node_rotates_about_its_pivot(void **state) {
    (void)state;
    Model *model = load_fbx(1, NODE(1, "door", "Mesh", VECTOR("RotationPivot", "1,0,0")) TRIANGLE TURN,
                            LINK(1, 0) LINK(10, 1) TURN_LINKS);
    for (int degrees = 0; degrees <= 90; degrees += 7) {
        Affine world = world_at(model, 0, (float)degrees / 90, "door");
        assert_near(world.rows[0][3], 1 - cosf(glm_rad((float)degrees)), 1e-4);
        assert_near(world.rows[1][3], -sinf(glm_rad((float)degrees)), 1e-4);
    }
    model_free(model);
}

static void a_geometric_offset_moves_the_mesh_alone(void **state) {
    (void)state;
    Model *model = load_fbx(1,
                            NODE(1, "part", "Mesh", VECTOR("GeometricTranslation", "4,0,0"))
                                NODE(2, "child", "Null", VECTOR("Lcl Translation", "1,0,0")) TRIANGLE TURN,
                            LINK(1, 0) LINK(2, 1) LINK(10, 1) TURN_LINKS);
    assert_bounds(model, 0, 1, POINT(-1, 4, 0), POINT(0, 5, 0));
    assert_near(world_at(model, 0, 1, "child").rows[1][3], 1, 1e-5);
    model_free(model);
}

static void a_skin_binds_to_the_bone_and_not_a_mesh_of_its_name(void **state) {
    (void)state;
    Model *model = load_fbx(1,
                            NODE(2, "Head", "Mesh", VECTOR("Lcl Translation", "3,0,0")) NODE(1, "Head", "LimbNode", "")
                                TRIANGLE TURN SKIN(3),
                            LINK(2, 0) LINK(1, 0) LINK(10, 2) TURN_LINKS SKIN_LINKS);
    assert_bounds(model, 0, 1, POINT(-1, 3, 0), POINT(0, 4, 0));
    model_free(model);
}

static void a_skin_under_moved_groups_stays_where_it_was_bound(void **state) {
    (void)state;
    Model *model = load_fbx(1,
                            NODE(1, "bone", "LimbNode", "") NODE(2, "outer", "Null", VECTOR("Lcl Translation", "4,0,0"))
                                NODE(3, "inner", "Null", VECTOR("Lcl Translation", "2,0,0"))
                                    NODE(4, "skin", "Mesh", VECTOR("Lcl Translation", "1,0,0")) TRIANGLE SKIN(7),
                            LINK(1, 0) LINK(2, 0) LINK(3, 2) LINK(4, 3) LINK(10, 4) SKIN_LINKS);
    assert_bounds(model, -1, 0, POINT(7, 0, 0), POINT(8, 1, 0));
    model_free(model);
}

// Assimp 5.4 and 6.0 would each put it somewhere else.
static void a_skin_whose_node_has_moved_since_stays_where_it_was_bound(void **state) {
    (void)state;
    Model *model =
        load_fbx(1,
                 NODE(1, "bone", "LimbNode", "") NODE(2, "group", "Null", VECTOR("Lcl Translation", "0,4,0"))
                     NODE(4, "skin", "Mesh", VECTOR("Lcl Translation", "0,0,1") VECTOR("GeometricTranslation", "2,0,0"))
                         TRIANGLE SKIN(7),
                 LINK(1, 0) LINK(2, 0) LINK(4, 2) LINK(10, 4) SKIN_LINKS);
    assert_bounds(model, -1, 0, POINT(9, 0, 0), POINT(10, 1, 0));
    model_free(model);
}

// A binary FBX file, whose records have offsets and counts of `word` bytes.
typedef struct Binary {
    ByteWriter out;
    size_t word;
} Binary;

// The signature has a letter for each property: L or I for an integer, S for text in which '|' parts a name from its
// class, and d or i for a count and that many doubles or int32_t, which are deflated. Returns what close_record takes.
static size_t open_record(Binary *file, const char *name, const char *signature, ...) {
    size_t start = file->out.bytes.count;
    bytes_put(&file->out, (char[24]){0}, 3 * file->word);
    bytes_put(&file->out, &(char){(char)strlen(name)}, 1);
    bytes_put(&file->out, name, strlen(name));
    size_t properties = file->out.bytes.count;
    va_list values;
    va_start(values, signature);
    for (const char *type = signature; *type; type++) {
        bytes_put(&file->out, type, 1);
        if (*type == 'L') {
            bytes_put(&file->out, &(int64_t){va_arg(values, int)}, sizeof(int64_t));
        } else if (*type == 'I') {
            bytes_put(&file->out, &(uint32_t){va_arg(values, uint32_t)}, sizeof(uint32_t));
        } else if (*type == 'S') {
            const char *text = va_arg(values, const char *);
            size_t block = bytes_open_block(&file->out);
            for (; *text; text++) {
                bytes_put(&file->out, *text == '|' ? "\0\1" : text, *text == '|' ? 2 : 1);
            }
            bytes_close_block(&file->out, block);
        } else {
            uint32_t header[] = {(uint32_t)va_arg(values, int), 1};
            Bytef deflated[256];
            uLongf size = sizeof deflated;
            compress(deflated, &size, va_arg(values, const void *), (uLong)header[0] * (*type == 'd' ? 8 : 4));
            BYTES_PUT(&file->out, header);
            bytes_put_block(&file->out, deflated, size);
        }
    }
    va_end(values);
    const uint64_t words[] = {file->out.bytes.count, strlen(signature), file->out.bytes.count - properties};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        memcpy(file->out.bytes.items + start + i * file->word, &words[i], file->word);
    }
    return start;
}

// Only a record with children needs closing.
static void close_record(Binary *file, size_t start) {
    bytes_put(&file->out, (char[25]){0}, 3 * file->word + 1);
    memcpy(file->out.bytes.items + start, &(uint64_t){file->out.bytes.count}, file->word);
}

// Corner i of the triangle is bound to bone i, which is at the origin, with the mesh at x = 10 * (i + 1).
static void write_binary_skin(Binary *file) {
    size_t objects = open_record(file, "Objects", ""),
           at = open_record(file, "Geometry", "LSS", 10, "|Geometry", "Mesh");
    open_record(file, "Vertices", "d", 9, (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0});
    open_record(file, "PolygonVertexIndex", "i", 3, (int32_t[]){0, 1, -3});
    close_record(file, at);
    close_record(file, open_record(file, "Model", "LSS", 4, "skin|Model", "Mesh"));
    close_record(file, open_record(file, "Deformer", "LSS", 30, "|Deformer", "Skin"));
    for (int i = 0; i < 3; i++) {
        close_record(file,
                     open_record(file, "Model", "LSS", 1 + i, TEXTS("a|Model", "b|Model", "b|Model")[i], "LimbNode"));
        at = open_record(file, "Deformer", "LSS", 31 + i, "|SubDeformer", "Cluster");
        open_record(file, "Indexes", "i", 1, (int32_t[]){i});
        open_record(file, "Weights", "d", 1, (double[]){1});
        open_record(file, "Transform", "d", 16,
                    (double[16]){[0] = 1, [5] = 1, [10] = 1, [12] = 10 * (i + 1), [15] = 1});
        open_record(file, "TransformLink", "d", 16, (double[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1});
        close_record(file, at);
    }
    close_record(file, objects);
    static const int links[][2] = {{1, 0},   {2, 0},   {3, 0},   {4, 0},  {10, 4}, {30, 10},
                                   {33, 30}, {32, 30}, {31, 30}, {1, 31}, {2, 32}, {3, 33}};
    at = open_record(file, "Connections", "");
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        open_record(file, "C", "SLL", "OO", links[i][0], links[i][1]);
    }
    close_record(file, at);
}

static void each_cluster_of_a_binary_file_keeps_its_own_matrix_and_bone(void **state) {
    (void)state;
    for (uint32_t version = 7400; version <= 7500; version += 100) {
        Binary file = {.word = version < 7500 ? 4 : 8};
        bytes_put(&file.out, "Kaydara FBX Binary  \0\x1a", 23);
        BYTES_PUT(&file.out, version);
        size_t header = open_record(&file, "FBXHeaderExtension", "");
        open_record(&file, "FBXVersion", "I", version);
        close_record(&file, header);
        write_binary_skin(&file);
        bytes_put(&file.out, (char[64]){0}, 64);
        assert_ok(file_write(scratch_path("binary.fbx"), file.out.bytes.items, file.out.bytes.count));
        Model *model = model_load(scratch_path("binary.fbx"));
        assert_ok(model);
        assert_bounds(model, -1, 0, POINT(10, 0, 0), POINT(30, 1, 0));
        assert_int_equal(model->bindings[model->meshes[0].vertices[2].bindings[0]].node, node_named(model, "b001"));
        model_free(model);
        free(file.out.bytes.items);
    }
}

// Node 1's property has keys of 0, 6 and 8 times `unit` at 0, 1 and 2 s, which share their flags and data.
static Model *load_curve(const char *property, int unit, unsigned flags, const char *data) {
    char *objects = text_format(
        NODE(1, "a", "Null",
             "") "AnimationStack: 20, \"AnimStack::s\", \"\" {\n}\n"
                 "AnimationLayer: 21, \"AnimLayer::\", \"\" {\n}\nAnimationCurveNode: 22, \"AnimCurveNode::\", \"\" "
                 "{\n}\n"
                 "AnimationCurve: 23, \"AnimCurve::{\", \"\" {\nKeyTime: *3 {\na: 0,46186158000,\n92372316000\n}\n"
                 "KeyValueFloat: *3 {\na: 0,%d,%d\n}\n;KeyAttrFlags: a comment }\nKeyAttrFlags: *1 {\na: %u\n}\n"
                 "KeyAttrDataFloat: *4 {\na: %s\n}\nKeyAttrRefCount: *1 {\na: 3\n}\n}\n",
        6 * unit, 8 * unit, flags, data);
    char *links = text_format(
        LINK(1, 0) LINK(21, 20) LINK(22, 21) "C: \"OP\",22,1, \"Lcl %s\"\nC: \"OP\",23,22, \"d|X\"\n", property);
    Model *model = load_fbx(1, objects, links);
    free(objects);
    free(links);
    return model;
}

static double hermite(double from, double to, double first_slope, double last_slope, double t) {
    return from + (to - from) * t * t * (3 - 2 * t) + first_slope * t * (1 - t) * (1 - t) -
           last_slope * t * t * (1 - t);
}

static void curves_keep_their_shape_between_sparse_keys(void **state) {
    (void)state;
    // 1073741824 and -1069547520 are the bits of the floats 2 and -3.
    static const struct {
        unsigned flags;
        const char *data;
        double slopes[4];                                                // at both ends of both segments
    } cubics[] = {{0x408, "1073741824,-1069547520,0,0", {2, -3, 2, -3}}, // the artist's
                  {0x108, "0,0,0,0", {6, 4, 4, 2}},                      // Catmull-Rom
                  {0x6108, "0,0,0,0", {0, 4, 4, 0}},                     // with flat ends
                  {0x208, "0.5,0,1.0,0", {0, 3, 3, 2}}};                 // a tension of 0.5 and a bias of 1
    for (size_t i = 0; i < COUNT_OF(cubics); i++) {
        Model *model = load_curve("Translation", 1, cubics[i].flags, cubics[i].data);
        const double *slopes = cubics[i].slopes;
        for (int step = 0; step <= 37; step++) {
            float t = (float)step / 37;
            assert_near(world_at(model, 0, t, "a").rows[0][3], hermite(0, 6, slopes[0], slopes[1], t), 1e-3);
            assert_near(world_at(model, 0, 1 + t, "a").rows[0][3], hermite(6, 8, slopes[2], slopes[3], t), 1e-3);
        }
        model_free(model);
    }
    // Flat handles, of weights 1 and 0. Halfway along that Bezier curve, seven eighths of the time has passed.
    Model *weighted = load_curve("Translation", 1, 0x3000408, "0,0,9999,0");
    assert_near(world_at(weighted, 0, 0.875F, "a").rows[0][3], 3, 1e-3);
    Model *held = load_curve("Translation", 1, 0x2, "0,0,0,0"), *next = load_curve("Translation", 1, 0x102, "0,0,0,0");
    assert_near(world_at(held, 0, 0.999F, "a").rows[0][3], 0, 1e-5);
    assert_near(world_at(next, 0, 0.001F, "a").rows[0][3], 6, 1e-5);
    Model *spin = load_curve("Rotation", 60, 0x4, "0,0,0,0"); // a whole turn between two keys
    assert_near(world_at(spin, 0, 0.3F, "a").rows[2][1], sin(0.6 * M_PI), 1e-4);
    model_free(weighted), model_free(held), model_free(next), model_free(spin);
}

static void the_up_axis_is_reported_but_not_posed(void **state) {
    (void)state;
    Model *model = load_fbx(2, NODE(1, "top", "Null", VECTOR("Lcl Translation", "0,0,1")), LINK(1, 0));
    assert_near(world_at(model, -1, 0, "top").rows[2][3], 1, 0);
    assert_near(glms_quat_rotatev(quat_load(model->upright), (vec3s){{0, 0, 1}}).y, 1, 1e-6);
    model_free(model);
}

static void an_embedded_texture_is_found_by_its_windows_path(void **state) {
    (void)state;
    // The content is "P6 1 2 255 ABCDEF".
    Model *model = load_fbx(1,
                            NODE(1, "part", "Mesh", "") TRIANGLE
                            "Material: 40, \"Material::m\", \"\" {\nShadingModel: \"phong\"\n}\n"
                            "Texture: 41, \"Texture::t\", \"\" {\nRelativeFilename: \"..\\art\\skin.ppm\"\n}\n"
                            "Video: 42, \"Video::v\", \"Clip\" {\nRelativeFilename: \"..\\art\\skin.ppm\"\nContent: "
                            "\"UDYgMSAyIDI1NSBBQkNERUY=\"\n}\n",
                            LINK(1, 0) LINK(10, 1) LINK(40, 1) LINK(42, 41) "C: \"OP\",41,40, \"DiffuseColor\"\n");
    assert_int_equal(model->materials[model->meshes[0].material].maps[MAP_COLOR].image, 0);
    assert_memory_equal(model->images[0].pixels, "ABC", 3);
    model_free(model);
}

#define NUMBER(name, value) "P: \"" name "\", \"Number\", \"\", \"A\"," #value "\n"
#define COLOR(name, value) "P: \"" name "\", \"Color\", \"\", \"A\"," value "\n"

static void a_phong_material_is_converted_and_its_mesh_is_shared(void **state) {
    (void)state;
    Model *model =
        load_fbx(1,
                 NODE(1, "a", "Mesh", "") NODE(2, "b", "Mesh", VECTOR("GeometricTranslation", "4,0,0")) TRIANGLE
                 "Material: 40, \"Material::m\", \"\" {\nShadingModel: \"phong\"\nProperties70: {\n" COLOR(
                     "DiffuseColor", "1,0.5,0") COLOR("SpecularColor", "1,1,1") NUMBER("ShininessExponent", 30)
                     COLOR("EmissiveColor", "0,1,0.5") NUMBER("EmissiveFactor", 3) NUMBER("Opacity", 0.25) "}\n}\n",
                 LINK(1, 0) LINK(2, 0) LINK(10, 1) LINK(10, 2) LINK(40, 1) LINK(40, 2));
    const ModelMaterial *material = &model->materials[model->meshes[1].material];
    assert_string_equal(material->name, "m");
    assert_floats(material->color, 1, 0.5F, 0, 0.25F);
    assert_floats(material->emissive, 0, 3, 1.5F);
    assert_near(material->roughness, 0.5, 1e-6);
    assert_true(material->alpha_mode == ALPHA_BLEND && material->metallic == 0 && model->meshes[1].is_copy);
    assert_bounds(model, -1, 0, POINT(0, 0, 0), POINT(5, 1, 0));
    model_free(model);
}

static void maya_s_standard_surface_is_read(void **state) {
    (void)state;
    Model *model = load_fbx(
        1,
        NODE(1, "a", "Mesh", "") TRIANGLE
        "Material: 40, \"Material::m\", \"\" {\nShadingModel: \"unknown\"\nProperties70: {\n" VECTOR(
            "Maya|baseColor", "1,0.5,0") NUMBER("Maya|base", 0.5) VECTOR("Maya|emissionColor", "1,1,1")
            NUMBER("Maya|emission", 0) NUMBER("Maya|metalness", 0.75) NUMBER("Maya|specularRoughness", 0.25) "}\n}\n",
        LINK(1, 0) LINK(10, 1) LINK(40, 1));
    assert_floats(model->materials[0].color, 0.5F, 0.25F, 0, 1);
    assert_floats(model->materials[0].emissive, 0, 0, 0);
    assert_true(model->materials[0].metallic == 0.75F && model->materials[0].roughness == 0.25F);
    model_free(model);
}

// Moves one corner of the triangle. Like some of Maya's, it has no normals.
#define SHAPE(id, name, corner, offset)                                                                                \
    "Geometry: " #id ", \"Geometry::" name "\", \"Shape\" {\nIndexes: *1 {\na: " #corner                               \
    "\n}\nVertices: *3 {\na: " offset "\n}\n}\n"
#define SHAPE_CHANNEL(id, name, percent)                                                                               \
    "Deformer: " #id ", \"SubDeformer::face." name "\", \"BlendShapeChannel\" {\nDeformPercent: " #percent             \
    "\nFullWeights: *1 {\na: 100\n}\n}\n"

static void blend_shapes_keep_their_names_weights_and_keys(void **state) {
    (void)state;
    // The curve of TURN takes the second channel from 0 to 90%.
    Model *model = load_fbx(
        1,
        NODE(1, "head", "Mesh", "") TRIANGLE TURN
        "Deformer: 50, \"Deformer::face\", \"BlendShape\" {\n}\n" SHAPE_CHANNEL(51, "smile", 50)
            SHAPE_CHANNEL(52, "jaw", 0) SHAPE(60, "half", 1, "0,-9,0") SHAPE(61, "whole", 1, "4,0,0")
                SHAPE(62, "open", 2, "0,0,10"),
        LINK(1, 0) LINK(10, 1) LINK(50, 10) LINK(51, 50) LINK(52, 50) LINK(60, 51) LINK(61, 51) LINK(62, 52)
            LINK(21, 20) LINK(22, 21) "C: \"OP\",22,52, \"DeformPercent\"\nC: \"OP\",23,22, \"d|DeformPercent\"\n");
    assert_true(model->morph_count == 2 && model->clip_count == 1);
    size_t smile = strcmp(model->morphs[0].name, "smile") != 0; // some versions of Assimp keep no order
    assert_string_equal(model->morphs[smile].name, "smile");
    assert_string_equal(model->morphs[1 - smile].name, "jaw");
    assert_bounds(model, -1, 0, POINT(0, 0, 0), POINT(3, 1, 0));
    assert_near(model->clips[0].duration, 1, 1e-6);
    float weights[2], low[3], high[3];
    model_sample_morphs(model, 0, 0.5F, weights);
    assert_true(model_morphed_bounds(model, &AFFINE_IDENTITY, weights, NULL, low, high));
    assert_floats(high, 3, 1, 4.5F);
    model_free(model);
}

#define SOURCE(id, values, name)                                                                                       \
    "<source id='" id "'><float_array id='" id "a' count='2'>" values "</float_array><technique_common>"               \
    "<accessor source='#" id "a' count='2'><param name='" name                                                         \
    "' type='float'/></accessor></technique_common></source>"
#define CURVE(id, axis, values)                                                                                        \
    "<animation id='" id "' name='a>b'>" SOURCE(id "t", "0 2", "TIME")                                                 \
        SOURCE(id "v", values, axis) "<sampler id='" id "s'><input semantic='INPUT' source='#" id                      \
                                     "t'/><input semantic='OUTPUT' source='#" id "v'/>"                                \
                                     "</sampler><channel source='#" id "s' target='n/location." axis "'/></animation>"

static void a_collada_colour_may_start_with_a_space(void **state) {
    (void)state;
    Model *model = load_text(
        "model.dae",
        "<COLLADA version='1.4.1'><library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse>"
        "<color sid='d'>  0.5 0.25 1 1 "
        "</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>"
        "<library_visual_scenes><visual_scene id='s'><node id='n' name='n'/></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#s'/></scene></COLLADA>");
    assert_string_equal(model->nodes[1].name, "n");
    model_free(model);
}

static void collada_curves_merge_into_one_clip(void **state) {
    (void)state;
    Model *model = load_text(
        "model.dae",
        "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><up_axis>Z_UP</up_axis></asset><library_animations>"
        "<!-- <animation_clip > --><animation id='empty'/>" CURVE("x", "X", "0 4") "<animation>" CURVE(
            "z", "Z",
            "2 8") "</animation></library_animations><library_visual_scenes><visual_scene id='s'><node id='n' name='n'>"
                   "<translate sid='location'>0 0 0</translate></node></visual_scene></library_visual_scenes>"
                   "<scene><instance_visual_scene url='#s'/></scene></COLLADA>");
    assert_int_equal(model->clip_count, 1);
    assert_int_equal(model->mesh_count, 0);
    assert_string_equal(model->clips[0].name, "");
    assert_near(world_at(model, 0, 1, "n").rows[0][3], 2, 1e-5);
    assert_near(world_at(model, 0, 1, "n").rows[1][3], 5, 1e-5);
    model_free(model);
}

#define TANGENTS(id)                                                                                                   \
    "<source id='" id "'><float_array id='" id "a' count='%d'>%s</float_array><technique_common><accessor "            \
    "source='#" id "a' count='2' stride='%d'>%s</accessor></technique_common></source>"

// Node n's x goes from 0 to 4 in 2 s, in the given way. Its y shares the times, and goes straight from 0 to 2.
static Model *load_collada_curve(const char *kind, int tangent_width, const char *in, const char *out) {
    const char *params = tangent_width == 2 ? "<param type='float'/><param type='float'/>" : "<param type='float'/>";
    char *text = text_format(
        "<?xml version='1.0'?><COLLADA version='1.4.1'><library_animations><animation name='caf\xe9'>" SOURCE(
            "t", "0 2", "TIME") SOURCE("x", "0 4", "X") SOURCE("y", "0 2", "Y") TANGENTS("in")
            TANGENTS(
                "out") "<source id='k'><Name_array id='ka' count='2'>%s LINEAR</Name_array><technique_common><accessor "
                       "source='#ka' "
                       "count='2'><param name='INTERPOLATION' "
                       "type='name'/></accessor></technique_common></source><sampler id='xs'>"
                       "<input semantic='INPUT' source='#t'/><input semantic='OUTPUT' source='#x'/>"
                       "<input semantic='INTERPOLATION' source='#k'/><input semantic='IN_TANGENT' source='#in'/>"
                       "<input semantic='OUT_TANGENT' source='#out'/></sampler><sampler id='ys'><input "
                       "semantic='INPUT' source='#t'/>"
                       "<input semantic='OUTPUT' source='#y'/></sampler><channel source='#xs' target='n/location.X'/>"
                       "<channel source='#ys' "
                       "target='n/location.Y'/></animation></library_animations><library_visual_scenes>"
                       "<visual_scene id='s'><node id='n' name='n'><translate sid='location'>0 0 "
                       "0</translate></node></visual_scene>"
                       "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>",
        2 * tangent_width, in, tangent_width, params, 2 * tangent_width, out, tangent_width, params, kind);
    Model *model = load_text("curve.dae", text);
    free(text);
    return model;
}

static void count_warning(keel_log_level level, const char *message, void *count) {
    *(int *)count += level == KEEL_LOG_WARNING && strstr(message, "straight lines");
}

static void collada_curves_keep_their_shape(void **state) {
    (void)state;
    int warnings = 0;
    keel_set_log(count_warning, &warnings);
    // The first three are x = t squared. The next eases in time as well as in value, which leaves a straight line.
    Model *models[] = {
        load_collada_curve("BEZIER", 2, "0 0 1.333333 1.333333", "0.666667 0 0 0"),
        load_collada_curve("BEZIER", 1, "0 1.333333", "0 0"), load_collada_curve("HERMITE", 2, "0 0 2 8", "2 0 0 0"),
        load_collada_curve("BEZIER", 2, "0 0 1.9 3.8", "0.2 0.4 0 0"), load_collada_curve("STEP", 1, "0 0", "0 0")};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        for (int frame = 0; frame < 54; frame++) {
            float t = (float)frame / 27;
            assert_near(world_at(models[i], 0, t, "n").rows[0][3], i < 3 ? t * t : i == 3 ? 2 * t : 0, 0.002);
            assert_near(world_at(models[i], 0, t, "n").rows[1][3], t, 1e-4);
        }
        assert_near(world_at(models[i], 0, 2, "n").rows[0][3], 4, 1e-5);
        model_free(models[i]);
    }
    assert_int_equal(warnings, 0);
    model_free(load_collada_curve("BSPLINE", 1, "0 0", "0 0"));
    model_free(load_collada_curve("BEZIER", 2, "0 0 inf 0", "0 0 0 0"));
    keel_set_log(NULL, NULL);
    assert_int_equal(warnings, 2);
}

static void collada_shear_reaches_meshes_and_children(void **state) {
    (void)state;
    // The outer node adds twice y to x, and the inner one doubles y and moves up by 1.
    Model *model = load_text(
        "sheared.dae",
        "<?xml version='1.0'?><COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='a' count='9'>0 0 0 1 0 0 0 1 0</float_array><technique_common>"
        "<accessor source='#a' count='3' stride='3'><param name='X' type='float'/><param name='Y' type='float'/>"
        "<param name='Z' type='float'/></accessor></technique_common></source><vertices id='v'>"
        "<input semantic='POSITION' source='#p'/></vertices><triangles count='1'>"
        "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>"
        "</library_geometries><library_visual_scenes><visual_scene id='s'><node id='outer'>"
        "<matrix>1 2 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix><node id='inner'><translate>0 1 0</translate>"
        "<scale>1 2 1</scale><instance_geometry url='#g'/></node></node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#s'/></scene></COLLADA>");
    assert_bounds(model, -1, 0, POINT(2, 1, 0), POINT(6, 3, 0));
    model_free(model);
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(pre_rotation_counts_once_in_a_file_of_clips),
                                       cmocka_unit_test(a_node_rotates_about_its_pivot),
                                       cmocka_unit_test(a_geometric_offset_moves_the_mesh_alone),
                                       cmocka_unit_test(a_skin_binds_to_the_bone_and_not_a_mesh_of_its_name),
                                       cmocka_unit_test(a_skin_under_moved_groups_stays_where_it_was_bound),
                                       cmocka_unit_test(a_skin_whose_node_has_moved_since_stays_where_it_was_bound),
                                       cmocka_unit_test(each_cluster_of_a_binary_file_keeps_its_own_matrix_and_bone),
                                       cmocka_unit_test(curves_keep_their_shape_between_sparse_keys),
                                       cmocka_unit_test(the_up_axis_is_reported_but_not_posed),
                                       cmocka_unit_test(an_embedded_texture_is_found_by_its_windows_path),
                                       cmocka_unit_test(a_phong_material_is_converted_and_its_mesh_is_shared),
                                       cmocka_unit_test(maya_s_standard_surface_is_read),
                                       cmocka_unit_test(a_collada_colour_may_start_with_a_space),
                                       cmocka_unit_test(blend_shapes_keep_their_names_weights_and_keys),
                                       cmocka_unit_test(collada_curves_keep_their_shape),
                                       cmocka_unit_test(collada_shear_reaches_meshes_and_children),
                                       cmocka_unit_test(collada_curves_merge_into_one_clip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
