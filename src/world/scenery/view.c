// The public calls on a world's sky and camera.
#include "asset/image/hdr_image.h"
#include "def/definitions.h"
#include "world/scenery/scenery.h"

#include <string.h>

void picture_release(SharedPicture *picture) {
    if (picture && --picture->users == 0) {
        free((float *)picture->shown.pixels);
        free(picture->path);
        free(picture);
    }
}

static SharedPicture *load_picture(const char *path, SharedPicture *known) {
    if (known && strcmp(known->path, path) == 0) {
        known->users++;
        return known;
    }
    SharedPicture *picture = NEW(SharedPicture, 1);
    HdrImage image;
    if (!picture || !hdr_image_load(path, &image)) {
        free(picture);
        return NULL;
    }
    *picture = (SharedPicture){{serial_next(), image.width, image.height, image.pixels}, 1, text_copy(path)};
    if (!picture->path) {
        picture_release(picture);
        return NULL;
    }
    return picture;
}

bool scenery_set_sky(Scenery *scenery, const keel_sky *sky, SharedPicture *known) {
    SharedPicture *picture = NULL;
    if (sky && !(sky_check(sky) && (!sky->picture || (picture = load_picture(sky->picture, known))))) {
        return FAIL_IN("sky");
    }
    scenery->sky = sky ? *sky : (keel_sky){0};
    scenery->sky.picture = NULL;
    picture_release(scenery->picture);
    scenery->picture = picture;
    return true;
}

bool keel_world_set_sky(keel_world *world, const keel_sky *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    keel_sky sky = KEEL_SKY_DEFAULTS;
    return (!given || definition_read(&sky, given, "keel_sky")) &&
           scenery_set_sky(world->scenery, given ? &sky : NULL, world->scenery->picture);
}

bool keel_world_get_sky(const keel_world *world, keel_sky *sky) {
    REFUSE_NULL(world, false);
    const Scenery *scenery = world->scenery;
    keel_sky result = scenery->sky.size ? scenery->sky : KEEL_SKY_DEFAULTS;
    result.picture = scenery->picture ? scenery->picture->path : NULL;
    return definition_write(sky, &result, "keel_sky");
}

void scenery_clear_camera(Scenery *scenery) {
    scenery->camera = (keel_camera){0};
    parent_link_free(&scenery->camera_link);
}

bool keel_world_set_camera(keel_world *world, const keel_camera *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    keel_camera camera = KEEL_CAMERA_DEFAULTS;
    ParentLink link;
    if (given && !definition_read(&camera, given, "keel_camera")) {
        return false;
    }
    if (!camera_check(&camera) || !parent_link_make(world, parent_imported(world, camera.parent), &link)) {
        return FAIL_IN("camera");
    }
    scenery_clear_camera(world->scenery);
    camera.parent = (keel_parent){0};
    camera.reserved = 0;
    world->scenery->camera = given ? camera : (keel_camera){0};
    world->scenery->camera_link = link;
    return true;
}

bool keel_world_get_camera(const keel_world *world, keel_camera *camera) {
    REFUSE_NULL(world, false);
    const Scenery *scenery = world->scenery;
    keel_camera result = scenery->camera.size ? scenery->camera : KEEL_CAMERA_DEFAULTS;
    result.parent = parent_exported(world, scenery->camera_link.parent);
    return definition_write(camera, &result, "keel_camera");
}

bool keel_world_look_at(keel_world *world, keel_vec3 position, keel_vec3 look_at) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    keel_camera camera = world->scenery->camera.size ? world->scenery->camera : KEEL_CAMERA_DEFAULTS;
    camera.placed = 1;
    camera.position = position;
    camera.look_at = look_at;
    return keel_world_set_camera(world, &camera);
}
