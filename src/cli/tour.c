// keel tour: plays the demo's tour off screen, and writes its pictures.
#include "demo/tour.h"
#include "base/memory.h"
#include "base/vector.h"
#include "cli/arguments.h"
#include "cli/output.h"
#include "cli/photo.h"
#include "cli/request.h"
#include "platform/platform.h"

#include <string.h>

typedef struct Album {
    const char *folder;
    Photographer *photographer;
    uint32_t count;
} Album;

static Camera frame_shot(const Snapshot *snapshot, const TourShot *shot) {
    keel_vec3 feet = snapshot_player(snapshot)->state.position;
    Camera camera = camera_start(snapshot);
    camera.focus = (keel_vec3){feet.x + shot->offset.x, feet.y + shot->offset.y, feet.z + shot->offset.z};
    camera.yaw = glm_rad(shot->yaw);
    camera.pitch = glm_rad(shot->pitch);
    camera.distance = shot->distance;
    camera.floor = 0;
    camera.follows = false;
    return camera;
}

static bool take_picture(keel_world *world, const TourShot *shot, void *user) {
    Album *album = user;
    const Snapshot *snapshot = photographer_look(album->photographer, world);
    if (!snapshot) {
        return false;
    }
    Camera camera = frame_shot(snapshot, shot);
    Overlay overlay = {.layers = true, .status = shot->caption};
    const char *slash = album->folder[strlen(album->folder) - 1] == '/' ? "" : "/";
    char *path = text_format("%s%s%u-%s.png", album->folder, slash, ++album->count, shot->name);
    bool ok = path && photographer_save(album->photographer, &camera, &overlay, path);
    if (ok) {
        puts(path);
    }
    free(path);
    return ok && output_flush(stdout, "standard output");
}

bool command_tour(const Arguments *arguments) {
    Album album = {.folder = arguments->operand};
    Request request;
    bool ok = request_read(&request, arguments, NULL) && platform_make_folder(album.folder) &&
              output_check(arguments->record) && (album.photographer = photographer_create());
    request.level.rewind = 0;
    keel_session *session = ok ? keel_session_start(&request.level) : NULL;
    TourOutcome outcome;
    ok = session && tour_run(session, take_picture, &album, &outcome);
    if (ok && (outcome.rescues || !outcome.has_won)) {
        log_warning("the player was stuck %u times on the tour, and %s the goal", outcome.rescues,
                    outcome.has_won ? "was helped to" : "did not reach");
    }
    photographer_destroy(album.photographer);
    ok = keel_session_end(session) && ok;
    request_free(&request);
    return ok;
}
