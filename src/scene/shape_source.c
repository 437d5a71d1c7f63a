// Reads the source data of hulls, meshes, height fields and chains. The world validates the geometry as it builds it.
#include "scene/reader.h"

static bool read_points(const JsonValue *value, void *out) {
    SceneShape *source = out;
    return json_list(value, scene_read_vector, sizeof(keel_vec3), &source->points, &source->point_count);
}

static bool read_size(const JsonValue *value, void *out) {
    return json_float(value, out) &&
           (*(float *)out > 0 || JSON_FAIL(value, "must be more than 0, not %g", *(float *)out));
}

bool scene_read_shape_model(const JsonValue *value, SceneShape *source) {
    static const JsonField fields[] = {
        {"model", scene_read_file_path, offsetof(SceneShape, model), .required = true},
        JSON_FIELD(SceneShape, scale, read_size),
        {0},
    };
    source->scale = 1;
    if (json_kind(value) == JSON_STRING) {
        return scene_read_file_path(value, &source->model);
    }
    return json_fields(value, fields, source);
}

bool scene_is_shape_model(const JsonValue *value) {
    return json_kind(value) == JSON_STRING || json_kind(value) == JSON_OBJECT;
}

bool scene_read_hull(const JsonValue *value, void *out) {
    SceneShape *source = out;
    source->kind = SCENE_HULL;
    return scene_is_shape_model(value) ? scene_read_shape_model(value, source) : read_points(value, source);
}

bool scene_read_polygon(const JsonValue *value, void *out) {
    return scene_is_flat(value) ? scene_read_hull(value, out)
                                : JSON_FAIL(value, "a polygon needs two dimensions: use \"hull\"");
}

static bool read_triangle(const JsonValue *value, uint32_t vertex_count, uint32_t indices[3]) {
    bool ok = (json_kind(value) == JSON_LIST && json_count(value) == 3) ||
              JSON_FAIL(value, "must be a list of 3 indices into \"vertices\"");
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        uint32_t *index = &indices[item.index];
        ok = json_whole(&item, index) &&
             (*index < vertex_count ||
              JSON_FAIL(&item, "there is no vertex %u: there are %u, counted from 0", *index, vertex_count));
    }
    return ok;
}

static bool read_triangles(const JsonValue *value, void *out) {
    SceneShape *source = out;
    if (!json_expect(value, JSON_LIST)) {
        return false;
    }
    source->triangle_count = json_count(value);
    source->indices = NEW(uint32_t, (size_t)3 * source->triangle_count);
    bool ok = source->indices != NULL;
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = read_triangle(&item, source->point_count, source->indices + (size_t)3 * item.index);
    }
    return ok;
}

bool scene_read_mesh(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"vertices", read_points, .required = true},
        {"triangles", read_triangles, .required = true},
        {0},
    };
    SceneShape *source = out;
    source->kind = SCENE_MESH;
    source->is_static_only = true;
    if (scene_is_flat(value)) {
        return JSON_FAIL(value, "a mesh needs three dimensions: use \"chain\"");
    }
    if (json_has(value, "vertices") || json_has(value, "triangles")) {
        return json_fields(value, fields, source);
    }
    return scene_is_shape_model(value)
               ? scene_read_shape_model(value, source)
               : JSON_FAIL(value, "must be a model's path, or an object with \"model\" or \"vertices\"");
}

// Checks that the rows are of equal length before allocating, so that one long row cannot ask for more memory than
// the file's size warrants.
static bool measure_grid(const JsonValue *value, SceneShape *source) {
    bool ok = json_expect(value, JSON_LIST);
    for (JsonValue row = {0}; ok && json_next(value, &row);) {
        if (json_kind(&row) != JSON_LIST) {
            return JSON_FAIL(&row, "must be a row of heights, as a list");
        }
        uint32_t length = json_count(&row);
        source->columns = source->rows++ ? source->columns : length;
        ok = length == source->columns ||
             JSON_FAIL(&row, "must have %u heights like the first row, not %u", source->columns, length);
    }
    return ok && (MIN(source->rows, source->columns) >= 2 || JSON_FAIL(value, "needs at least 2 rows of 2 heights"));
}

static bool read_heights(const JsonValue *value, void *out) {
    SceneShape *source = out;
    source->heights = measure_grid(value, source) ? NEW(float, (size_t)source->rows * source->columns) : NULL;
    bool ok = source->heights != NULL;
    for (JsonValue row = {0}; ok && json_next(value, &row);) {
        ok = json_floats(&row, source->columns, source->heights + (size_t)row.index * source->columns);
    }
    return ok;
}

static bool read_spacing(const JsonValue *value, void *out) {
    float *spacing = out;
    if (json_kind(value) == JSON_NUMBER) {
        return read_size(value, &spacing[0]) && read_size(value, &spacing[1]);
    }
    return json_floats(value, 2, spacing) &&
           (MIN(spacing[0], spacing[1]) > 0 || JSON_FAIL(value, "must be more than 0 along both x and z"));
}

bool scene_read_height_field(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"heights", read_heights, .required = true},
        JSON_FIELD(SceneShape, spacing, read_spacing),
        {0},
    };
    *(SceneShape *)out = (SceneShape){SCENE_HEIGHT_FIELD, .spacing = {1, 1}, .is_static_only = true};
    return scene_is_flat(value) ? JSON_FAIL(value, "a height field needs three dimensions: use \"chain\"")
                                : json_fields(value, fields, out);
}

bool scene_read_chain(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"points", read_points, .required = true},
        JSON_FIELD(SceneShape, loop, json_boolean),
        {0},
    };
    *(SceneShape *)out = (SceneShape){SCENE_CHAIN, .is_static_only = true};
    if (!scene_is_flat(value)) {
        return JSON_FAIL(value, "a chain needs two dimensions: use \"mesh\" or \"height_field\"");
    }
    return json_kind(value) == JSON_OBJECT ? json_fields(value, fields, out) : read_points(value, out);
}
