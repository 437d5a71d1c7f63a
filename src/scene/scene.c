// Frees a scene.
#include "scene/scene.h"

#include "ai/npc_type.h"
#include "scene/sprites.h"

void scene_free_shape(SceneShape *source) {
    free(source->place);
    free(source->model);
    free(source->points);
    free(source->indices);
    free(source->heights);
    free(source->parts);
}

static void free_character(SceneCharacter *character) {
    for (uint32_t i = 0; i < character->action_count; i++) {
        free(character->actions[i].name);
        free(character->actions[i].place);
    }
    free(character->actions);
    free((char *)character->def.name);
    free((char *)character->def.model);
    free(character->inputs);
}

static void free_sprites(SceneSprites *sprites) {
    if (!sprites) {
        return;
    }
    for (uint32_t i = 0; i < sprites->atlases.count; i++) {
        atlas_destroy(sprites->atlases.items[i].atlas);
        free(sprites->atlases.items[i].books.books);
    }
    for (uint32_t i = 0; i < sprites->owned.count; i++) {
        free(sprites->owned.items[i]);
    }
    free(sprites->atlases.items);
    free(sprites->sprites.items);
    free(sprites->tile_maps.items);
    free(sprites->owned.items);
    free(sprites);
}

void scene_free(Scene *scene) {
    if (!scene) {
        return;
    }
    for (uint32_t i = 0; i < scene->body_count; i++) {
        free((char *)scene->bodies[i].name);
    }
    for (uint32_t i = 0; i < scene->character_count; i++) {
        free_character(&scene->characters[i]);
    }
    for (uint32_t i = 0; i < scene->path_count; i++) {
        free(scene->paths[i].points);
    }
    for (uint32_t i = 0; i < scene->shape_count; i++) {
        scene_free_shape(&scene->shapes[i]);
    }
    for (uint32_t i = 0; i < scene->joint_count; i++) {
        free((char *)scene->joints[i].def.name);
    }
    for (uint32_t i = 0; i < scene->query_count; i++) {
        free((char *)scene->queries[i].name);
    }
    for (uint32_t i = 0; i < scene->npc_file_count; i++) {
        free(scene->npc_files[i].path);
        npc_file_destroy(scene->npc_files[i].file);
    }
    for (uint32_t i = 0; i < scene->npc_count; i++) {
        free((char *)scene->npcs[i].type);
        free((char *)scene->npcs[i].name);
    }
    free_sprites(scene->sprites);
    void *arrays[] = {scene->shapes,  scene->filters, scene->paths,      scene->lives,     scene->pushes, scene->joints,
                      scene->queries, scene->bodies,  scene->characters, scene->npc_files, scene->npcs,   scene->path};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    free(scene);
}
