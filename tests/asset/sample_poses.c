// Compares poses with the .poses.json files beside the sample models.
#include "tests/asset/sample_poses.h"

#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "base/memory.h"
#include "tests/support/testing.h"

#include <glob.h>
#include <json.h>
#include <math.h>
#include <string.h>

static const char SUFFIX[] = ".poses.json";

// As fractions of the model's size.
static const double TOLERANCE = 0.0002, COARSE_TOLERANCE = 0.005, BETWEEN_FRAMES_TOLERANCE = 0.02;

typedef struct Comparison {
    const char *name;
    const Model *model;
    json_object *sample;
    Affine *worlds;
    uint32_t mismatches;
} Comparison;

static const char *samples_folder(void) {
    const char *folder = getenv("KEEL_SAMPLES");
    return folder ? folder : "";
}

bool samples_available(void) {
    return samples_folder()[0] != '\0';
}

Model *sample_load(const char *name) {
    char *path = text_format("%s/%s", samples_folder(), name);
    Model *model = model_load(path);
    free(path);
    assert_ok(model != NULL);
    return model;
}

uint32_t samples_for_each(void (*visit)(const char *name, void *user), void *user) {
    char *pattern = text_format("%s/*/*/*%s", samples_folder(), SUFFIX);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    uint32_t count = (uint32_t)found.gl_pathc;
    for (uint32_t i = 0; i < count; i++) {
        const char *within = found.gl_pathv[i] + strlen(samples_folder()) + 1;
        char *name = text_format("%.*s", (int)(strlen(within) - strlen(SUFFIX)), within);
        visit(name, user);
        free(name);
    }
    globfree(&found);
    free(pattern);
    return count;
}

static json_object *field(json_object *object, const char *key) {
    return json_object_object_get(object, key);
}

static double number_at(json_object *list, size_t index) {
    return json_object_get_double(json_object_array_get_idx(list, index));
}

static void mismatch(Comparison *comparison, const char *what, const char *of, double error, double tolerance) {
    print_error("%s, clip %d at %g s: %s %s is off by %g; %g is allowed\n", comparison->name,
                json_object_get_int(field(comparison->sample, "clip_index")),
                json_object_get_double(field(comparison->sample, "time")), what, of, error, tolerance);
    comparison->mismatches++;
}

static void compare(Comparison *comparison, const char *what, const char *of, const float *actual,
                    json_object *expected, double tolerance) {
    for (size_t i = 0; i < json_object_array_length(expected); i++) {
        double error = fabs(actual[i] - number_at(expected, i));
        if (!(error <= tolerance)) {
            mismatch(comparison, what, of, error, tolerance);
            return;
        }
    }
}

static const Affine *joint_world(Comparison *comparison, const char *name) {
    for (uint32_t i = 0; i < comparison->model->node_count; i++) {
        if (comparison->model->nodes[i].is_bone && strcmp(comparison->model->nodes[i].name, name) == 0) {
            return &comparison->worlds[i];
        }
    }
    mismatch(comparison, "the missing joint", name, INFINITY, 0);
    return NULL;
}

// `key` is "joints" for the last column of each matrix, or "basis" for the first three.
static void compare_columns(Comparison *comparison, const char *key, int first, int count, double tolerance) {
    json_object *joints = field(comparison->sample, key);
    for (struct lh_entry *entry = joints ? lh_table_head(json_object_get_object(joints)) : NULL; entry;
         entry = lh_entry_next(entry)) {
        const Affine *world = joint_world(comparison, lh_entry_k(entry));
        float columns[9] = {0};
        if (world) {
            for (int i = 0; i < 3 * count; i++) {
                columns[i] = world->rows[i % 3][first + i / 3];
            }
            compare(comparison, key, lh_entry_k(entry), columns, lh_entry_v(entry), tolerance);
        }
    }
}

static void compare_bounds(Comparison *comparison, double tolerance) {
    json_object *bounds = field(comparison->sample, "bounds");
    float low[3], high[3];
    bool has_bounds = model_bounds(comparison->model, comparison->worlds, NULL, low, high);
    if (has_bounds != (bounds != NULL)) {
        mismatch(comparison, "whether there are", "bounds", INFINITY, 0);
    } else if (bounds) {
        compare(comparison, "bounds", "low", low, json_object_array_get_idx(bounds, 0), tolerance);
        compare(comparison, "bounds", "high", high, json_object_array_get_idx(bounds, 1), tolerance);
    }
}

static void compare_clips(Comparison *comparison, json_object *clips) {
    const Model *model = comparison->model;
    if (model->clip_count != json_object_array_length(clips)) {
        mismatch(comparison, "the number of", "clips", model->clip_count - (double)json_object_array_length(clips), 0);
        return;
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        json_object *clip = json_object_array_get_idx(clips, i);
        const char *name = json_object_get_string(json_object_array_get_idx(clip, 0));
        double error = fabs(model->clips[i].duration - number_at(clip, 1));
        if (strcmp(model->clips[i].name, name) != 0 || !(error < 1e-4)) {
            mismatch(comparison, "the name or length of", model->clips[i].name, error, 1e-4);
        }
    }
}

// The largest rest extent, or that of the first sample's joints where there is no mesh.
static double model_size(json_object *poses) {
    json_object *bounds = field(poses, "rest_bounds");
    double size = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        if (bounds) {
            low = number_at(json_object_array_get_idx(bounds, 0), axis);
            high = number_at(json_object_array_get_idx(bounds, 1), axis);
        } else {
            json_object *joints = field(json_object_array_get_idx(field(poses, "samples"), 0), "joints");
            for (struct lh_entry *at = lh_table_head(json_object_get_object(joints)); at; at = lh_entry_next(at)) {
                low = fmin(low, number_at(lh_entry_v(at), axis));
                high = fmax(high, number_at(lh_entry_v(at), axis));
            }
        }
        size = fmax(size, high - low);
    }
    return size;
}

uint32_t sample_mismatches(const char *name, const Model *model, PoseFunction *pose, void *user) {
    char *path = text_format("%s/%s%s", samples_folder(), name, SUFFIX);
    json_object *poses = json_object_from_file(path), *samples = field(poses, "samples");
    assert_non_null(samples);
    Comparison comparison = {name, model, .worlds = NEW(Affine, model->node_count)};
    compare_clips(&comparison, field(poses, "clips"));
    double size = model_size(poses);
    for (size_t i = 0; i < json_object_array_length(samples); i++) {
        json_object *sample = comparison.sample = json_object_array_get_idx(samples, i);
        double fraction = strstr(name, "Animation_SamplerType_01") ? COARSE_TOLERANCE : TOLERANCE;
        if (field(sample, "on_frame") && !json_object_get_boolean(field(sample, "on_frame"))) {
            fraction = BETWEEN_FRAMES_TOLERANCE;
        }
        pose(user, model, json_object_get_int(field(sample, "clip_index")),
             (float)json_object_get_double(field(sample, "time")), comparison.worlds);
        compare_columns(&comparison, "joints", 3, 1, fraction * size);
        compare_columns(&comparison, "basis", 0, 3, fmax(fraction, COARSE_TOLERANCE));
        compare_bounds(&comparison, fraction * size);
    }
    free(comparison.worlds);
    json_object_put(poses);
    free(path);
    return comparison.mismatches;
}
