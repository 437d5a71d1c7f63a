#include "camera/obstacles.h"

static const float TOUCHING = 1e-4f; // m
static const float PARALLEL = 1e-3f; // m of approach per metre travelled; this much may be rounding error

typedef struct Obstacle {
    const SnapshotShape *shape;
    Pose pose;
    float radius;
    TriangleBvh bvh; // borrowed
} Obstacle;

// A large mesh's BVH is slow to build, so it outlasts a short absence.
enum { IDLE_GATHERS = 600 };

typedef struct CachedBvh {
    TriangleBvh bvh;
    uint32_t last_gather;
    uint64_t key;
} CachedBvh;

void obstacles_free(Obstacles *obstacles) {
    for (uint32_t i = 0; i < obstacles->bvhs.count; i++) {
        triangle_bvh_free(&obstacles->bvhs.items[i].bvh);
    }
    free(obstacles->bvhs.items);
    free(obstacles->bvhs_by_key.items);
    free(obstacles->near.items);
}

static bool find_or_build_bvh(Obstacles *obstacles, const SnapshotShape *shape, TriangleBvh *bvh) {
    const KeyMapEntry *known = key_map_find(&obstacles->bvhs_by_key, shape->surface_key);
    if (known) {
        obstacles->bvhs.items[known->index].last_gather = obstacles->gather_count;
        *bvh = obstacles->bvhs.items[known->index].bvh;
        return true;
    }
    uint32_t index = obstacles->bvhs.count;
    return ARRAY_RESERVE(obstacles->bvhs, index + 1) && ARRAY_RESERVE(obstacles->bvhs_by_key, index + 1) &&
           triangle_bvh_build(bvh, shape->surface) &&
           ARRAY_PUSH(obstacles->bvhs, (CachedBvh){*bvh, obstacles->gather_count, shape->surface_key}) &&
           key_map_add(&obstacles->bvhs_by_key, shape->surface_key, index);
}

static void free_idle_bvhs(Obstacles *obstacles) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < obstacles->bvhs.count; i++) {
        CachedBvh cached = obstacles->bvhs.items[i];
        if (obstacles->gather_count - cached.last_gather <= IDLE_GATHERS) {
            obstacles->bvhs.items[kept++] = cached;
        } else {
            triangle_bvh_free(&cached.bvh);
        }
    }
    if (kept < obstacles->bvhs.count) {
        obstacles->bvhs.count = obstacles->bvhs_by_key.count = kept;
        for (uint32_t i = 0; i < kept; i++) {
            obstacles->bvhs_by_key.items[i] = (KeyMapEntry){obstacles->bvhs.items[i].key, i};
        }
        key_map_sort(&obstacles->bvhs_by_key);
    }
}

// A cheap test that rejects nearly every shape. It covers the body's position at both ticks, since it is drawn between.
static bool may_be_near(const InterpolatedSnapshot *interpolated, const SnapshotShape *shape, vec3s center,
                        float radius) {
    if (shape->body_type == KEEL_DYNAMIC || shape->role != ROLE_SOLID || shape->is_ghost ||
        shape->kind == DRAW_NOTHING || shape->body >= interpolated->current->pose_count) {
        return false;
    }
    vec3s position = vec3_load(interpolated->current->poses[shape->body].position);
    radius += shape->half_size[0] + shape->half_size[1] + shape->half_size[2] + shape->radius;
    radius += shape->has_offset ? glms_vec3_norm(vec3_load(shape->offset.position)) : 0;
    if (shape->body_type == KEEL_KINEMATIC && shape->body < interpolated->previous->pose_count) {
        radius +=
            fmaxf(glms_vec3_distance(position, vec3_load(interpolated->previous->poses[shape->body].position)), 0);
    }
    return glms_vec3_distance2(position, center) <= radius * radius;
}

static bool gather_section(Obstacles *obstacles, const InterpolatedSnapshot *interpolated, vec3s center, float radius) {
    for (uint32_t i = 0; i < interpolated->current->shape_count; i++) {
        const SnapshotShape *shape = &interpolated->current->shapes[i];
        if (may_be_near(interpolated, shape, center, radius)) {
            Obstacle obstacle = {.shape = shape,
                                 .pose = interpolated_shape_pose(interpolated, i),
                                 .radius = glms_vec3_norm(vec3_load(shape->half_size)) + shape->radius};
            if ((shape->surface && !find_or_build_bvh(obstacles, shape, &obstacle.bvh)) ||
                !ARRAY_PUSH(obstacles->near, obstacle)) {
                return false;
            }
        }
    }
    return true;
}

bool obstacles_gather(Obstacles *obstacles, const InterpolatedSnapshot *interpolated, vec3s center, float radius) {
    obstacles->near.count = 0;
    obstacles->gather_count++;
    free_idle_bvhs(obstacles);
    bool ok = gather_section(obstacles, interpolated, center, radius);
    for (uint32_t i = 0; ok && i < interpolated->current->still_count; i++) {
        const StillGroup *group = interpolated->current->still[i];
        vec3s nearest = glms_vec3_minv(glms_vec3_maxv(center, vec3_load(group->low)), vec3_load(group->high));
        if (glms_vec3_distance2(nearest, center) <= radius * radius) {
            InterpolatedSnapshot still = interpolated_at(&group->contents);
            ok = gather_section(obstacles, &still, center, radius);
        }
    }
    return ok;
}

// The vector to a point from the closest point of a convex shape: three corners, or the half size of a primitive.
typedef vec3s OffsetFrom(const vec3s *convex, vec3s point);

static vec3s offset_from_box(const vec3s *half_size, vec3s point) {
    return glms_vec3_sub(point, glms_vec3_minv(glms_vec3_maxv(point, glms_vec3_negate(*half_size)), *half_size));
}

static vec3s offset_from_cylinder(const vec3s *half_size, vec3s point) {
    float outside = 1 - half_size->x / fmaxf(hypotf(point.x, point.z), half_size->x);
    return (vec3s){{point.x * outside, point.y - glm_clamp(point.y, -half_size->y, half_size->y), point.z * outside}};
}

static OffsetFrom *primitive_offset(const SnapshotShape *shape) {
    return shape->kind == DRAW_CYLINDER ? offset_from_cylinder : offset_from_box;
}

static vec3s offset_from_triangle(const vec3s *corners, vec3s point) {
    vec3s normal = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    vec3s shortest = glms_vec3_sub(point, corners[0]);
    bool is_over_face = true;
    for (int i = 0; i < 3; i++) {
        vec3s edge = glms_vec3_sub(corners[(i + 1) % 3], corners[i]), offset = glms_vec3_sub(point, corners[i]);
        is_over_face &= glms_vec3_dot(glms_vec3_cross(edge, offset), normal) > 0;
        offset = out_of_segment(corners[i], corners[(i + 1) % 3], point);
        shortest = glms_vec3_norm2(offset) < glms_vec3_norm2(shortest) ? offset : shortest;
    }
    return is_over_face ? glms_vec3_scale(normal, glms_vec3_dot(shortest, normal) / glms_vec3_norm2(normal)) : shortest;
}

// Conservative advancement. Along a line the distance to a convex shape is convex, so Newton's method never steps past
// the first contact.
static void cast_convex(const vec3s *convex, OffsetFrom *offset_from, SphereCast *cast) {
    float travel = 0;
    for (int iteration = 0; iteration < 24; iteration++) {
        vec3s offset = offset_from(convex, glms_vec3_muladds(cast->direction, travel, cast->origin));
        float distance = glms_vec3_norm(offset), gap = distance - cast->radius;
        float approach = -glms_vec3_dot(offset, cast->direction) / distance;
        if (!(approach > (gap < TOUCHING ? PARALLEL : 0))) {
            return;
        }
        if (gap < TOUCHING) {
            break;
        }
        travel += gap / approach;
        if (travel >= cast->length) {
            return;
        }
    }
    cast->length = travel;
}

static void cast_triangle(const vec3s corners[3], SphereCast *cast) {
    cast_convex(corners, offset_from_triangle, cast);
}

static void shrink_to_triangle(const vec3s corners[3], SphereCast *sphere) {
    sphere->radius = fminf(sphere->radius, glms_vec3_norm(offset_from_triangle(corners, sphere->origin)));
}

// Moves the cast into the shape's frame, and adds the shape's radius to the sphere's. False if they cannot touch.
static bool to_local(const Obstacle *obstacle, SphereCast *cast) {
    vec3s center = vec3_load(obstacle->pose.position);
    vec3s end = glms_vec3_muladds(cast->direction, cast->length, cast->origin);
    if (glms_vec3_norm(out_of_segment(cast->origin, end, center)) > obstacle->radius + cast->radius) {
        return false;
    }
    cast->origin = local_point(&obstacle->pose, cast->origin);
    cast->direction = local_direction(&obstacle->pose, cast->direction);
    cast->radius += obstacle->shape->radius;
    return true;
}

static float distance_from_core(const SnapshotShape *shape, vec3s point) {
    return glms_vec3_norm(primitive_offset(shape)((vec3s[]){vec3_load(shape->half_size)}, point));
}

static bool contains(const SnapshotShape *shape, vec3s point) {
    return distance_from_core(shape, point) <= shape->radius;
}

float obstacles_cast(const Obstacles *obstacles, SphereCast cast) {
    for (uint32_t i = 0; i < obstacles->near.count; i++) {
        const Obstacle *obstacle = &obstacles->near.items[i];
        SphereCast local = cast;
        if (!to_local(obstacle, &local)) {
            continue;
        }
        if (obstacle->shape->surface) {
            triangle_bvh_query(&obstacle->bvh, obstacle->shape->surface, &local, cast_triangle);
        } else if (!contains(obstacle->shape, local.origin)) {
            cast_convex((vec3s[]){vec3_load(obstacle->shape->half_size)}, primitive_offset(obstacle->shape), &local);
        }
        cast.length = local.length;
    }
    return cast.length;
}

float obstacles_distance(const Obstacles *obstacles, vec3s point, float max_distance) {
    for (uint32_t i = 0; i < obstacles->near.count; i++) {
        const Obstacle *obstacle = &obstacles->near.items[i];
        SphereCast sphere = {.origin = point, .radius = max_distance};
        if (!to_local(obstacle, &sphere)) {
            continue;
        }
        if (obstacle->shape->surface) {
            triangle_bvh_query(&obstacle->bvh, obstacle->shape->surface, &sphere, shrink_to_triangle);
        } else if (!contains(obstacle->shape, sphere.origin)) {
            sphere.radius = distance_from_core(obstacle->shape, sphere.origin);
        }
        max_distance = glm_clamp(sphere.radius - obstacle->shape->radius, 0, max_distance);
    }
    return max_distance;
}
