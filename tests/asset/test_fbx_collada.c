// Small FBX and COLLADA files that Assimp gets wrong without Keel's repairs, against results worked out from the
// formats.
#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "base/memory.h"
#include "base/vector.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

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
    "AnimationStack: 20, \"AnimStack::turn\", \"\" {\n}\nAnimationLayer: 21, \"AnimLayer::\", \"\" {\n}\n"             \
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
    assert_int_equal(model->materials[model->meshes[0].material].image, 0);
    assert_memory_equal(model->images[0].pixels, "ABC", 3);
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

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(pre_rotation_counts_once_in_a_file_of_clips),
                                       cmocka_unit_test(a_node_rotates_about_its_pivot),
                                       cmocka_unit_test(a_geometric_offset_moves_the_mesh_alone),
                                       cmocka_unit_test(a_skin_binds_to_the_bone_and_not_a_mesh_of_its_name),
                                       cmocka_unit_test(a_skin_under_moved_groups_stays_where_it_was_bound),
                                       cmocka_unit_test(the_up_axis_is_reported_but_not_posed),
                                       cmocka_unit_test(an_embedded_texture_is_found_by_its_windows_path),
                                       cmocka_unit_test(collada_curves_merge_into_one_clip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
