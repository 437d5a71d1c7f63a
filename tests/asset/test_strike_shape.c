// The boxes that are fitted to a weapon enclose all of it, and little else.
#include "asset/action/strike_shape.h"
#include "asset/model/pose.h"
#include "base/vector.h"
#include "tests/support/testing.h"

enum { BLOCKS = 2, CORNERS = 8 * BLOCKS, INDICES = 36 * BLOCKS };

static mat3s linear_part(const Affine *box) {
    mat3s linear;
    for (int i = 0; i < 9; i++) {
        linear.raw[i / 3][i % 3] = box->rows[i % 3][i / 3];
    }
    return linear;
}

static bool encloses(const StrikeShape *shape, vec3s point) {
    bool is_inside = false;
    for (const Affine *box = shape->boxes; box < shape->boxes + shape->count; box++) {
        vec3s offset = glms_vec3_sub(point, (vec3s){{box->rows[0][3], box->rows[1][3], box->rows[2][3]}});
        is_inside |= glms_vec3_max(glms_vec3_abs(glms_mat3_mulv(glms_mat3_inv(linear_part(box)), offset))) < 1.002F;
    }
    return is_inside;
}

// A hammer: a handle 1 long and 0.04 thick, and a head of 0.4 by 0.1 by 0.1 across its end.
static void a_hammer_is_fitted_closely_at_any_angle(void **state) {
    (void)state;
    static const float lows[BLOCKS][3] = {{-0.02F, 0, -0.02F}, {-0.2F, 1, -0.05F}};
    static const float sizes[BLOCKS][3] = {{0.04F, 1, 0.04F}, {0.4F, 0.1F, 0.1F}};
    static const uint32_t quads[6][4] = {{0, 2, 6, 4}, {1, 5, 7, 3}, {0, 4, 5, 1},
                                         {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 6, 7, 5}};
    ModelVertex vertices[CORNERS];
    uint32_t indices[INDICES];
    for (uint32_t i = 0; i < CORNERS; i++) {
        vertices[i] = (ModelVertex){.weights = {1}};
        for (int axis = 0; axis < 3; axis++) {
            vertices[i].position[axis] = lows[i / 8][axis] + (float)(i >> axis & 1) * sizes[i / 8][axis];
        }
    }
    for (uint32_t i = 0; i < INDICES; i++) {
        indices[i] = 8 * (i / 36) + quads[i / 6 % 6][(uint32_t[]){0, 1, 2, 0, 2, 3}[i % 6]];
    }
    ModelMesh mesh = {.vertex_count = CORNERS,
                      .index_count = INDICES,
                      .vertices = vertices,
                      .indices = indices,
                      .offset = AFFINE_IDENTITY};
    Model model = {.node_count = 1,
                   .binding_count = 1,
                   .mesh_count = 1,
                   .bindings = &(ModelBinding){0, AFFINE_IDENTITY},
                   .meshes = &mesh};
    uint64_t seed = 1;
    for (int trial = 0; trial < 50; trial++) {
        Transform pose = TRANSFORM_IDENTITY;
        for (int i = 0; trial > 0 && i < 4; i++) {
            pose.rotation[i] = random_between(&seed, -1, 1);
            pose.translation[i % 3] = random_between(&seed, -1, 1);
        }
        versors rotation = glms_quat_normalize(quat_load(pose.rotation));
        for (int i = 0; i < 4; i++) {
            pose.rotation[i] = rotation.raw[i];
        }
        Affine world = affine_from_transform(&pose);
        StrikeShape shape;
        assert_ok(strike_shape_fit(&model, &world, NULL, NULL, &shape));
        for (int i = 0; i < 200; i++) {
            vec3s point;
            for (int axis = 0; axis < 3; axis++) {
                point.raw[axis] = lows[i % 2][axis] + random_between(&seed, 0, 1) * sizes[i % 2][axis];
            }
            affine_apply(&world, point.raw, point.raw);
            assert_true(encloses(&shape, point));
        }
        float volume = 0;
        for (uint32_t i = 0; i < shape.count; i++) {
            volume += 8 * fabsf(glms_mat3_det(linear_part(&shape.boxes[i])));
        }
        // The hammer's own volume is 0.0056, and that of its convex hull 0.022.
        assert_between(volume, 0.0056, 0.011);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_hammer_is_fitted_closely_at_any_angle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
