// Adds a scene's sprites, tile maps and NPCs to a new world.
#include "scene/sprites.h"
#include "world/sprite/sprites_internal.h"

static bool load_files(keel_world *world, const Scene *scene, keel_atlas *atlases) {
    const SceneSprites *from = scene->sprites;
    bool ok = true;
    log_set_muted(true); // the scene's reader has given their warnings
    for (uint32_t i = 0; ok && i < from->atlases.count; i++) {
        atlases[i + 1] = keel_atlas_load(world, &from->atlases.items[i].def);
        ok = atlases[i + 1].id;
    }
    for (uint32_t i = 0; ok && i < scene->npc_file_count; i++) {
        ok = keel_npc_types_load(world, scene->npc_files[i].path);
    }
    log_set_muted(false);
    return ok;
}

bool sprites_populate(keel_world *world, const Scene *scene) {
    const SceneSprites *from = scene->sprites;
    if (!from) {
        return true;
    }
    keel_atlas *atlases = NEW(keel_atlas, from->atlases.count + 1);
    bool ok = atlases && load_files(world, scene, atlases) &&
              (!from->camera.size || keel_world_set_pixel_camera(world, &from->camera));
    for (uint32_t i = 0; ok && i < from->tile_maps.count; i++) {
        keel_tile_map_def def = from->tile_maps.items[i];
        def.atlas = atlases[def.atlas.id];
        ok = keel_tile_map_add(world, &def).id || FAIL_IN("tile_maps[%u]", i);
    }
    for (uint32_t i = 0; ok && i < from->sprites.count; i++) {
        keel_sprite_def def = from->sprites.items[i].def;
        uint32_t body = from->sprites.items[i].body;
        def.atlas = atlases[def.atlas.id];
        def.body = body == SCENE_NO_BODY ? def.body : world->script.actors.items[body].body;
        ok = keel_sprite_add(world, &def).id;
    }
    for (uint32_t i = 0; ok && i < scene->npc_count; i++) {
        ok = keel_npc_add(world, &scene->npcs[i]).id || FAIL_IN("npcs[%u]", i);
    }
    free(atlases);
    return ok || FAIL_IN("%s", scene->path);
}
