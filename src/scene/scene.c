// Frees a scene.
#include "scene/scene.h"

#include "ai/npc_type.h"
#include "scene/sprites.h"

void scene_free_shape(SceneShape *source) {
    free(source->place);
    free(source->points);
    free(source->indices);
    free(source->heights);
    free(source->parts);
}

static void free_sprites(SceneSprites *sprites) {
    for (uint32_t i = 0; i < sprites->atlases.count; i++) {
        atlas_destroy(sprites->atlases.items[i].atlas);
        free(sprites->atlases.items[i].books.books);
    }
    free(sprites->atlases.items);
    free(sprites->sprites.items);
    free(sprites->tile_maps.items);
    free(sprites);
}

void scene_free(Scene *scene) {
    if (!scene) {
        return;
    }
    for (uint32_t i = 0; i < scene->character_count; i++) {
        free((char *)scene->characters[i].def.model);
        free(scene->characters[i].actions);
        free(scene->characters[i].attachments.items);
    }
    for (uint32_t i = 0; i < scene->shape_count; i++) {
        scene_free_shape(&scene->shapes[i]);
    }
    for (uint32_t i = 0; i < scene->npc_file_count; i++) {
        npc_file_destroy(scene->npc_files[i].file);
    }
    for (uint32_t i = 0; i < scene->owned_count; i++) {
        free(scene->owned[i]);
    }
    if (scene->sprites) {
        free_sprites(scene->sprites);
    }
    if (scene->scenery) {
        free(scene->scenery->props.items);
        free(scene->scenery->lights.items);
        free(scene->scenery->emitters.items);
        free(scene->scenery);
    }
    void *arrays[] = {scene->shapes, scene->filters, scene->paths,  scene->lives,       scene->pushes,
                      scene->joints, scene->queries, scene->bodies, scene->characters,  scene->npc_files,
                      scene->npcs,   scene->owned,   scene->path,   scene->body_changes};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    free(scene);
}
