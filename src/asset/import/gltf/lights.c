// Reads the lights (KHR_lights_punctual) and the cameras of the scene's nodes.
#include "asset/import/gltf/gltf_internal.h"

#include <math.h>

static bool read_light(json_object *source, ModelLight *light) {
    bool is_spot = gltf_text_is(source, "type", "spot"), is_sun = gltf_text_is(source, "type", "directional");
    light->kind = is_spot ? MODEL_LIGHT_SPOT : is_sun ? MODEL_LIGHT_DIRECTIONAL : MODEL_LIGHT_POINT;
    gltf_floats(gltf_get(source, "color"), light->color, 3);
    for (int i = 0; i < 3; i++) {
        light->color[i] = fmaxf(light->color[i], 0);
    }
    light->intensity = fmaxf(gltf_number(source, "intensity", 1), 0);
    light->range = fmaxf(gltf_number(source, "range", 0), 0);
    if (is_spot) {
        json_object *cone = gltf_get(source, "spot");
        light->outer_angle = fminf(fmaxf(gltf_number(cone, "outerConeAngle", (float)M_PI_4), 0), (float)M_PI_2);
        light->inner_angle = fminf(fmaxf(gltf_number(cone, "innerConeAngle", 0), 0), light->outer_angle);
    }
    return is_spot || is_sun || gltf_text_is(source, "type", "point");
}

static bool add_light(Gltf *gltf, uint32_t node, json_object *index) {
    Model *model = gltf->import->model;
    json_object *lights = gltf_get(gltf_extension(gltf->root, "KHR_lights_punctual"), "lights");
    json_object *source = gltf_follow_in(lights, "lights", index);
    ModelLight light = {.node = node, .color = {1, 1, 1}};
    if (source && read_light(source, &light)) {
        model->lights[model->light_count++] = light;
        return true;
    }
    return source &&
           IMPORT_WARN(gltf->import, "lights[%d] is not a point, spot or directional light, so it is left out",
                       json_object_get_int(index));
}

// A camera that could show nothing is left out.
static bool add_camera(Gltf *gltf, uint32_t node, json_object *index) {
    Model *model = gltf->import->model;
    json_object *source = gltf_follow(gltf, "cameras", index);
    ModelCamera camera = {.node = node};
    if (gltf_text_is(source, "type", "orthographic")) {
        camera.height = 2 * fabsf(gltf_number(gltf_get(source, "orthographic"), "ymag", 0));
    } else {
        camera.fov = gltf_number(gltf_get(source, "perspective"), "yfov", 0);
    }
    if (camera.height > 0 || (camera.fov > 0 && camera.fov < (float)M_PI)) {
        model->cameras[model->camera_count++] = camera;
    }
    return source != NULL;
}

bool gltf_read_lights_and_cameras(Gltf *gltf) {
    Model *model = gltf->import->model;
    bool ok =
        (model->lights = NEW(ModelLight, model->node_count)) && (model->cameras = NEW(ModelCamera, model->node_count));
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        json_object *source = gltf_node_source(gltf, i), *camera = gltf_get(source, "camera");
        json_object *light = gltf_get(gltf_extension(source, "KHR_lights_punctual"), "light");
        ok = ((!light || add_light(gltf, i, light)) && (!camera || add_camera(gltf, i, camera))) ||
             FAIL_IN("nodes[%u]", gltf->file_indices[i]);
    }
    return ok;
}
