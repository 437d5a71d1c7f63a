// Adds a scene's atlases, pixel camera, tile maps and sprites to a new world.
#include "scene/sprites.h"
#include "world/sprite/sprite_system.h"

bool sprites_populate(keel_world *world, const Scene *scene) {
    const SceneSprites *from = scene->sprites;
    if (!from) {
        return true;
    }
    keel_atlas *atlases = NEW(keel_atlas, from->atlases.count + 1); // maps the scene's ids to the world's
    bool ok = atlases != NULL;
    log_set_muted(true); // the scene reader has already logged these files' warnings
    for (uint32_t i = 0; ok && i < from->atlases.count; i++) {
        atlases[i + 1] = keel_atlas_load(world, &from->atlases.items[i].def);
        ok = atlases[i + 1].id;
    }
    log_set_muted(false);
    ok = ok && (!from->camera.size || keel_world_set_pixel_camera(world, &from->camera));
    for (uint32_t i = 0; ok && i < from->tile_maps.count; i++) {
        keel_tile_map_def def = from->tile_maps.items[i];
        def.atlas = atlases[def.atlas.id];
        ok = keel_tile_map_add(world, &def).id || FAIL_IN("tile_maps[%u]", i);
    }
    for (uint32_t i = 0; ok && i < from->sprites.count; i++) {
        keel_sprite_def def = from->sprites.items[i].def;
        uint32_t body = from->sprites.items[i].body;
        def.atlas = atlases[def.atlas.id];
        def.body = body == SCENE_NO_BODY ? def.body : world->script.scene_bodies.items[body].body;
        ok = keel_sprite_add(world, &def).id;
    }
    free(atlases);
    return ok || FAIL_IN("%s", scene->path);
}
