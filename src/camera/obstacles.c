#include "camera/obstacles.h"

#include "base/memory.h"

static const float TOUCHING = 1e-4f; // m
static const float PARALLEL = 1e-3f; // m of approach in a metre, which is as much as rounding can make up

typedef struct KnownTree {
    uint64_t key;
    TriangleTree tree;
} KnownTree;

typedef struct Obstacle {
    const SnapshotShape *shape;
    Pose pose;
    float reach;
    TriangleTree tree; // borrowed
} Obstacle;

struct Obstacles {
    ARRAY(Obstacle) near;
    ARRAY(KnownTree) trees; // by key
};

Obstacles *obstacles_create(void) {
    return NEW(Obstacles, 1);
}

void obstacles_destroy(Obstacles *obstacles) {
    if (obstacles) {
        for (uint32_t i = 0; i < obstacles->trees.count; i++) {
            triangle_tree_free(&obstacles->trees.items[i].tree);
        }
        free(obstacles->trees.items);
        free(obstacles->near.items);
        free(obstacles);
    }
}

static int compare_keys(const void *key, const void *known) {
    uint64_t a = *(const uint64_t *)key, b = ((const KnownTree *)known)->key;
    return (a > b) - (a < b);
}

static bool find_tree(Obstacles *obstacles, const SnapshotShape *shape, TriangleTree *tree) {
    uint32_t place = obstacles->trees.count;
    const KnownTree *known =
        place ? bsearch(&shape->surface_key, obstacles->trees.items, place, sizeof *known, compare_keys) : NULL;
    if (known) {
        *tree = known->tree;
        return true;
    }
    if (!ARRAY_RESERVE(obstacles->trees, place + 1) || !triangle_tree_build(tree, shape->surface)) {
        return false;
    }
    KnownTree *trees = obstacles->trees.items;
    for (; place > 0 && trees[place - 1].key > shape->surface_key; place--) {
        trees[place] = trees[place - 1];
    }
    trees[place] = (KnownTree){shape->surface_key, *tree};
    obstacles->trees.count++;
    return true;
}

// By its body's place at both ticks, since it is drawn between them. Nearly every shape goes no further than this.
static bool may_be_near(const InterpolatedSnapshot *interpolated, const SnapshotShape *shape, vec3s center,
                        float reach) {
    if (shape->body_type == KEEL_DYNAMIC || shape->role != ROLE_SOLID || shape->is_ghost ||
        shape->kind == DRAW_NOTHING || shape->body >= interpolated->current->pose_count) {
        return false;
    }
    vec3s place = vec3_load(interpolated->current->poses[shape->body].position);
    reach += shape->half_size[0] + shape->half_size[1] + shape->half_size[2] + shape->radius;
    reach += shape->has_offset ? glms_vec3_norm(vec3_load(shape->offset.position)) : 0;
    if (shape->body_type == KEEL_KINEMATIC && shape->body < interpolated->previous->pose_count) {
        reach += fmaxf(glms_vec3_distance(place, vec3_load(interpolated->previous->poses[shape->body].position)), 0);
    }
    return glms_vec3_distance2(place, center) <= reach * reach;
}

bool obstacles_gather(Obstacles *obstacles, const InterpolatedSnapshot *interpolated, vec3s center, float reach) {
    obstacles->near.count = 0;
    for (uint32_t i = 0; i < interpolated->current->shape_count; i++) {
        const SnapshotShape *shape = &interpolated->current->shapes[i];
        if (may_be_near(interpolated, shape, center, reach)) {
            Obstacle obstacle = {.shape = shape,
                                 .pose = interpolated_shape_pose(interpolated, i),
                                 .reach = glms_vec3_norm(vec3_load(shape->half_size)) + shape->radius};
            if ((shape->surface && !find_tree(obstacles, shape, &obstacle.tree)) ||
                !ARRAY_PUSH(obstacles->near, obstacle)) {
                return false;
            }
        }
    }
    return true;
}

// The step to a point from the nearest one of something convex, which three corners or a box's half size describe.
typedef vec3s WayOut(const vec3s *convex, vec3s point);

static vec3s out_of_box(const vec3s *half_size, vec3s point) {
    return glms_vec3_sub(point, glms_vec3_minv(glms_vec3_maxv(point, glms_vec3_negate(*half_size)), *half_size));
}

static vec3s out_of_triangle(const vec3s *corners, vec3s point) {
    vec3s normal = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    vec3s shortest = glms_vec3_sub(point, corners[0]);
    bool is_over_face = true;
    for (int i = 0; i < 3; i++) {
        vec3s edge = glms_vec3_sub(corners[(i + 1) % 3], corners[i]), out = glms_vec3_sub(point, corners[i]);
        is_over_face &= glms_vec3_dot(glms_vec3_cross(edge, out), normal) > 0;
        out = out_of_segment(corners[i], corners[(i + 1) % 3], point);
        shortest = glms_vec3_norm2(out) < glms_vec3_norm2(shortest) ? out : shortest;
    }
    return is_over_face ? glms_vec3_scale(normal, glms_vec3_dot(shortest, normal) / glms_vec3_norm2(normal)) : shortest;
}

// Along a line the distance to something convex is itself convex, so Newton's method never steps past the first touch.
static void sweep_convex(const vec3s *convex, WayOut *way_out, Sweep *sweep) {
    float travel = 0;
    for (int round = 0; round < 24; round++) {
        vec3s out = way_out(convex, glms_vec3_muladds(sweep->direction, travel, sweep->origin));
        float distance = glms_vec3_norm(out), gap = distance - sweep->radius;
        float approach = -glms_vec3_dot(out, sweep->direction) / distance;
        if (!(approach > (gap < TOUCHING ? PARALLEL : 0))) {
            return;
        }
        if (gap < TOUCHING) {
            break;
        }
        travel += gap / approach;
        if (travel >= sweep->length) {
            return;
        }
    }
    sweep->length = travel;
}

static void sweep_triangle(const vec3s corners[3], Sweep *sweep) {
    sweep_convex(corners, out_of_triangle, sweep);
}

static void shrink_to_triangle(const vec3s corners[3], Sweep *ball) {
    ball->radius = fminf(ball->radius, glms_vec3_norm(out_of_triangle(corners, ball->origin)));
}

// Into the shape's frame, with the shape's own rounding moved to the ball. False if they cannot touch.
static bool localise(const Obstacle *obstacle, Sweep *sweep) {
    vec3s center = vec3_load(obstacle->pose.position);
    vec3s end = glms_vec3_muladds(sweep->direction, sweep->length, sweep->origin);
    if (glms_vec3_norm(out_of_segment(sweep->origin, end, center)) > obstacle->reach + sweep->radius) {
        return false;
    }
    sweep->origin = local_point(&obstacle->pose, sweep->origin);
    sweep->direction = local_direction(&obstacle->pose, sweep->direction);
    sweep->radius += obstacle->shape->radius;
    return true;
}

static bool holds(const SnapshotShape *shape, vec3s point) {
    vec3s half_size = vec3_load(shape->half_size);
    return glms_vec3_norm(out_of_box(&half_size, point)) <= shape->radius;
}

float obstacles_sweep(const Obstacles *obstacles, Sweep sweep) {
    for (uint32_t i = 0; i < obstacles->near.count; i++) {
        const Obstacle *obstacle = &obstacles->near.items[i];
        Sweep local = sweep;
        if (!localise(obstacle, &local)) {
            continue;
        }
        if (obstacle->shape->surface) {
            triangle_tree_search(&obstacle->tree, obstacle->shape->surface, &local, sweep_triangle);
        } else if (!holds(obstacle->shape, local.origin)) {
            sweep_convex((vec3s[]){vec3_load(obstacle->shape->half_size)}, out_of_box, &local);
        }
        sweep.length = local.length;
    }
    return sweep.length;
}

float obstacles_gap(const Obstacles *obstacles, vec3s point, float most) {
    for (uint32_t i = 0; i < obstacles->near.count; i++) {
        const Obstacle *obstacle = &obstacles->near.items[i];
        Sweep ball = {.origin = point, .radius = most};
        if (!localise(obstacle, &ball)) {
            continue;
        }
        if (obstacle->shape->surface) {
            triangle_tree_search(&obstacle->tree, obstacle->shape->surface, &ball, shrink_to_triangle);
        } else if (!holds(obstacle->shape, ball.origin)) {
            ball.radius = glms_vec3_norm(out_of_box((vec3s[]){vec3_load(obstacle->shape->half_size)}, ball.origin));
        }
        most = glm_clamp(ball.radius - obstacle->shape->radius, 0, most);
    }
    return most;
}
