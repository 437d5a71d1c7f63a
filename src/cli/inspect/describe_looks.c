// The part of a model's description that is about how it looks: its morphs, materials, lights and cameras.
#include "cli/inspect/describe.h"

#include <math.h>

static const char *const map_names[MAP_COUNT] = {"color", "metallic_roughness", "normal", "occlusion", "emissive"};
static const char *const alpha_names[] = {"opaque", "mask", "blend"};
static const char *const light_names[] = {"point", "spot", "directional"};

static float degrees(float radians) {
    return radians * (float)(180 / M_PI);
}

static void print_material(const Model *model, const ModelMaterial *material) {
    const float *color = material->color, *glow = material->emissive;
    printf("  %s: colour %.2g %.2g %.2g %.2g, metallic %.2g, roughness %.2g",
           material->name[0] ? material->name : "(unnamed)", color[0], color[1], color[2], color[3], material->metallic,
           material->roughness);
    if (glow[0] + glow[1] + glow[2] > 0) {
        printf(", emissive %.3g %.3g %.3g", glow[0], glow[1], glow[2]);
    }
    printf(", %s%s%s", alpha_names[material->alpha_mode], material->is_double_sided ? ", double-sided" : "",
           material->is_unlit ? ", unlit" : "");
    for (int map = 0, listed = 0; map < MAP_COUNT; map++) {
        if (material->maps[map].image >= 0) {
            const ModelImage *image = &model->images[material->maps[map].image];
            printf("%s %s %ux%u", listed++ ? "," : "; maps:", map_names[map], image->width, image->height);
        }
    }
    putchar('\n');
}

static void print_light(const Model *model, const ModelLight *light) {
    printf("  %s: %s, %.4g %s, colour %.2g %.2g %.2g", model->nodes[light->node].name, light_names[light->kind],
           light->intensity, light->kind == MODEL_LIGHT_DIRECTIONAL ? "lux" : "candela", light->color[0],
           light->color[1], light->color[2]);
    if (light->range > 0) {
        printf(", range %.4g", light->range);
    }
    putchar('\n');
}

static void print_heading(const char *title, uint32_t count) {
    if (count > 0) {
        printf("\n%s (%u)\n", title, count);
    }
}

void describe_looks(const Model *model) {
    print_heading("Morphs", model->morph_count);
    for (uint32_t i = 0; i < model->morph_count; i++) {
        const ModelMorph *morph = &model->morphs[i];
        printf("  %s, of %s: %g\n", morph->name, model->nodes[morph->node].name, morph->default_weight);
    }
    print_heading("Materials", model->material_count);
    for (uint32_t i = 0; i < model->material_count; i++) {
        print_material(model, &model->materials[i]);
    }
    print_heading("Lights", model->light_count);
    for (uint32_t i = 0; i < model->light_count; i++) {
        print_light(model, &model->lights[i]);
    }
    print_heading("Cameras", model->camera_count);
    for (uint32_t i = 0; i < model->camera_count; i++) {
        const ModelCamera *camera = &model->cameras[i];
        printf(camera->fov > 0 ? "  %s: %.4g degrees\n" : "  %s: orthographic, %.4g high\n",
               model->nodes[camera->node].name, camera->fov > 0 ? degrees(camera->fov) : camera->height);
    }
}

static void write_material(JsonWriter *writer, const ModelMaterial *material) {
    writer_begin_object(writer, NULL);
    writer_text(writer, "name", material->name);
    writer_floats(writer, "color", material->color, 4);
    writer_float(writer, "metallic", material->metallic);
    writer_float(writer, "roughness", material->roughness);
    writer_floats(writer, "emissive", material->emissive, 3);
    writer_text(writer, "alpha", alpha_names[material->alpha_mode]);
    writer_bool(writer, "double_sided", material->is_double_sided);
    writer_bool(writer, "unlit", material->is_unlit);
    writer_begin_list(writer, "maps");
    for (int map = 0; map < MAP_COUNT; map++) {
        if (material->maps[map].image >= 0) {
            writer_text(writer, NULL, map_names[map]);
        }
    }
    writer_end(writer);
    writer_end(writer);
}

static void write_light(JsonWriter *writer, const Model *model, const ModelLight *light) {
    writer_begin_object(writer, NULL);
    writer_text(writer, "node", model->nodes[light->node].name);
    writer_text(writer, "type", light_names[light->kind]);
    writer_floats(writer, "color", light->color, 3);
    writer_float(writer, "intensity", light->intensity);
    writer_float(writer, "range", light->range);
    writer_end(writer);
}

void describe_looks_json(JsonWriter *writer, const Model *model) {
    writer_begin_list(writer, "morphs");
    for (uint32_t i = 0; i < model->morph_count; i++) {
        writer_begin_object(writer, NULL);
        writer_text(writer, "name", model->morphs[i].name);
        writer_text(writer, "part", model->nodes[model->morphs[i].node].name);
        writer_float(writer, "weight", model->morphs[i].default_weight);
        writer_end(writer);
    }
    writer_end(writer);
    writer_begin_list(writer, "materials");
    for (uint32_t i = 0; i < model->material_count; i++) {
        write_material(writer, &model->materials[i]);
    }
    writer_end(writer);
    writer_begin_list(writer, "lights");
    for (uint32_t i = 0; i < model->light_count; i++) {
        write_light(writer, model, &model->lights[i]);
    }
    writer_end(writer);
    writer_begin_list(writer, "cameras");
    for (uint32_t i = 0; i < model->camera_count; i++) {
        writer_begin_object(writer, NULL);
        writer_text(writer, "node", model->nodes[model->cameras[i].node].name);
        writer_float(writer, "fov", degrees(model->cameras[i].fov));
        writer_float(writer, "height", model->cameras[i].height);
        writer_end(writer);
    }
    writer_end(writer);
}
