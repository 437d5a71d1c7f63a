// Runs Quickhull (Barber, Dobkin and Huhdanpaa) through the Qhull library.
#include "physics/shape/hull_faces.h"

#include "base/memory.h"
#include "base/vector.h"

#include <libqhull_r/libqhull_r.h>
#include <libqhull_r/poly_r.h>

typedef struct PointCloud {
    const keel_vec3 *points;
    uint32_t count, dimensions;
    float tolerance; // faces that are this near to one plane are one face
} PointCloud;

// Estimates the thinnest extent: finds the point furthest from the first, then from that line, then from that plane.
static float thickness_of(const PointCloud *cloud) {
    vec3s origin = vec3_from_keel(cloud->points[0]), axes[3];
    float extent = 0;
    for (uint32_t found = 0; found < cloud->dimensions; found++) {
        vec3s furthest = GLMS_VEC3_ZERO_INIT;
        for (uint32_t i = 0; i < cloud->count; i++) {
            vec3s away = glms_vec3_sub(vec3_from_keel(cloud->points[i]), origin);
            for (uint32_t k = 0; k < found; k++) {
                away = glms_vec3_muladds(axes[k], -glms_vec3_dot(away, axes[k]), away);
            }
            furthest = glms_vec3_norm2(away) > glms_vec3_norm2(furthest) ? away : furthest;
        }
        extent = glms_vec3_norm(furthest);
        axes[found] = glms_vec3_normalize(furthest);
    }
    return extent;
}

static float tolerance_of(const keel_vec3 *points, uint32_t count) {
    float size = 0, distance = 0;
    for (uint32_t i = 0; i < count; i++) {
        size = fmaxf(size, glms_vec3_distance(vec3_from_keel(points[i]), vec3_from_keel(points[0])));
        distance = fmaxf(distance, glms_vec3_norm(vec3_from_keel(points[i])));
    }
    return 4e-6F * size + 2e-7F * distance;
}

// Qhull's winding depends on each facet's own orientation, so it is checked against the normal.
static void make_anticlockwise(HullFaces *hull, uint32_t face, uint32_t dimensions) {
    uint32_t *corners = hull->corners + hull->starts[face], count = hull->starts[face + 1] - hull->starts[face];
    vec3s first = vec3_from_keel(hull->vertices[corners[0]]), area = GLMS_VEC3_ZERO_INIT;
    for (uint32_t i = 1; i + (dimensions == 3) < count; i++) {
        vec3s next = dimensions == 3 ? glms_vec3_sub(vec3_from_keel(hull->vertices[corners[i + 1]]), first) : GLMS_ZUP;
        vec3s side = glms_vec3_sub(vec3_from_keel(hull->vertices[corners[i]]), first);
        area = glms_vec3_add(area, glms_vec3_cross(side, next));
    }
    for (uint32_t i = 0; i < count / 2 && glms_vec3_dot(area, vec3_load(hull->normals[face])) < 0; i++) {
        uint32_t corner = corners[i];
        corners[i] = corners[count - 1 - i];
        corners[count - 1 - i] = corner;
    }
}

static bool read_face(qhT *qh, facetT *facet, const int *point_ids, HullFaces *hull) {
    uint32_t face = hull->face_count++, end = hull->starts[face];
    setT *vertices = qh->hull_dim == 3 ? qh_facet3vertex(qh, facet) : facet->vertices;
    int count = qh_setsize(qh, vertices);
    for (int i = 0; i < count && end < HULL_CORNERS; i++, end++) {
        int id = qh_pointid(qh, SETelemt_(vertices, i, vertexT)->point);
        for (uint32_t vertex = 0; vertex < hull->vertex_count; vertex++) {
            hull->corners[end] = point_ids[vertex] == id ? vertex : hull->corners[end];
        }
    }
    if (qh->hull_dim == 3) {
        qh_settempfree(qh, &vertices);
    }
    hull->starts[face + 1] = end;
    for (int axis = 0; axis < qh->hull_dim; axis++) {
        hull->normals[face][axis] = (float)facet->normal[axis];
    }
    make_anticlockwise(hull, face, (uint32_t)qh->hull_dim);
    return end - hull->starts[face] == (uint32_t)count;
}

// If the hull has too many vertices, only their count is set.
static bool read_hull(qhT *qh, const PointCloud *cloud, HullFaces *hull) {
    *hull = (HullFaces){.full_count = (uint32_t)qh->num_vertices};
    if (hull->full_count > KEEL_HULL_VERTICES) {
        return true;
    }
    // Qhull reports an error by a longjmp to here, and would otherwise exit the process.
    if (setjmp(qh->errexit)) {
        return false;
    }
    qh->NOerrexit = False;
    int point_ids[KEEL_HULL_VERTICES] = {0};
    for (vertexT *vertex = qh->vertex_list; vertex && vertex->next; vertex = vertex->next) {
        point_ids[hull->vertex_count] = qh_pointid(qh, vertex->point);
        hull->vertices[hull->vertex_count] = cloud->points[point_ids[hull->vertex_count]];
        hull->vertex_count++;
    }
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        if (hull->face_count == HULL_FACES || !read_face(qh, facet, point_ids, hull)) {
            return false;
        }
    }
    return true;
}

static bool run_qhull(const PointCloud *cloud, char *command, HullFaces *hull) {
    // Qhull prints its errors, so it is given a memory stream that is then discarded.
    char *messages = NULL;
    size_t messages_size;
    FILE *sink = open_memstream(&messages, &messages_size);
    coordT *coordinates = NEW(coordT, (size_t)cloud->count * cloud->dimensions);
    qhT *qh = NEW(qhT, 1);
    bool ok = sink && coordinates && qh;
    if (ok) {
        for (uint32_t i = 0; i < cloud->count; i++) {
            for (uint32_t axis = 0; axis < cloud->dimensions; axis++) {
                coordinates[(size_t)i * cloud->dimensions + axis] =
                    (double)vec3_from_keel(cloud->points[i]).raw[axis] - vec3_from_keel(cloud->points[0]).raw[axis];
            }
        }
        qh_zero(qh, sink);
        ok = !qh_new_qhull(qh, (int)cloud->dimensions, (int)cloud->count, coordinates, False, command, NULL, sink) &&
             read_hull(qh, cloud, hull);
        int unfreed_blocks, unfreed_bytes;
        qh_freeqhull(qh, !qh_ALL);
        qh_memfreeshort(qh, &unfreed_blocks, &unfreed_bytes);
    }
    if (sink) {
        fclose(sink);
    }
    free(messages);
    free(coordinates);
    free(qh);
    return ok;
}

// If merging coplanar facets fails, Qhull joggles the input instead (QJ), which always works and leaves triangles.
static bool find_faces(const PointCloud *cloud, const char *options, HullFaces *hull) {
    char merging[96], joggling[96];
    // The tolerance is printed as an integer and an exponent, because the locale could make a decimal point a comma.
    snprintf(merging, sizeof merging, "qhull Pp %s C-%.0fe-12", options, cloud->tolerance * 1e12);
    snprintf(joggling, sizeof joggling, "qhull Pp %s QJ", options);
    return run_qhull(cloud, merging, hull) || run_qhull(cloud, joggling, hull) ||
           FAIL("Qhull could not make a hull of these %u points", cloud->count);
}

// Runs Quickhull with the furthest outside point first (Q9), and stops it at the vertex limit (TA).
static bool simplify(PointCloud cloud, HullFaces *hull) {
    char options[32];
    snprintf(options, sizeof options, "Q9 TA%u", KEEL_HULL_VERTICES - cloud.dimensions - 1);
    uint32_t full_count = hull->full_count;
    HullFaces grown;
    if (!find_faces(&cloud, options, &grown)) {
        return false;
    }
    cloud.points = grown.vertices, cloud.count = grown.vertex_count;
    bool ok = find_faces(&cloud, "", hull);
    hull->full_count = full_count;
    return ok;
}

static float min_thickness_of(const PointCloud *cloud) {
    return fmaxf(1e-4F, 8 * cloud->tolerance);
}

bool hull_points_are_flat(const keel_vec3 *points, uint32_t count, uint32_t dimensions) {
    PointCloud cloud = {points, count, dimensions, tolerance_of(points, count)};
    return thickness_of(&cloud) < min_thickness_of(&cloud);
}

bool hull_faces_find(const keel_vec3 *points, uint32_t count, uint32_t dimensions, HullFaces *hull) {
    PointCloud cloud = {points, count, dimensions, tolerance_of(points, count)};
    float thickness = thickness_of(&cloud), min_thickness = min_thickness_of(&cloud);
    if (thickness < min_thickness) {
        return FAIL("the points are flat: they lie within %.2g m of one %s, and a hull this size must be %.2g m thick",
                    thickness, dimensions == 3 ? "plane" : "line", min_thickness);
    }
    return find_faces(&cloud, "", hull) && (hull->full_count <= KEEL_HULL_VERTICES || simplify(cloud, hull));
}
