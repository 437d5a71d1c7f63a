// keel tour: plays the demo's tour off screen, and writes its pictures.
#include "demo/tour.h"
#include "base/memory.h"
#include "base/vector.h"
#include "cli/arguments.h"
#include "cli/level_request.h"
#include "cli/output.h"
#include "cli/screenshot.h"
#include "platform/platform.h"

#include <string.h>

typedef struct TourOutput {
    const char *folder;
    Screenshot screenshot;
    uint32_t count;
} TourOutput;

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
    TourOutput *output = user;
    const Snapshot *snapshot = screenshot_capture(&output->screenshot, world);
    if (!snapshot) {
        return false;
    }
    Camera camera = frame_shot(snapshot, shot);
    Overlay overlay = {.layers = true, .status = shot->caption};
    const char *slash = output->folder[strlen(output->folder) - 1] == '/' ? "" : "/";
    char *path = text_format("%s%s%u-%s.png", output->folder, slash, ++output->count, shot->name);
    bool ok = path && screenshot_save(&output->screenshot, &camera, &overlay, path);
    if (ok) {
        puts(path);
    }
    free(path);
    return ok && output_flush(stdout, "standard output");
}

bool command_tour(const Arguments *arguments) {
    TourOutput output = {.folder = arguments->operand};
    LevelRequest request;
    bool ok = level_request_read(&request, arguments, NULL) && platform_make_folder(output.folder) &&
              output_check(arguments->record) && screenshot_open(&output.screenshot);
    request.level.rewind = 0;
    keel_session *session = ok ? keel_session_start(&request.level) : NULL;
    TourOutcome outcome;
    ok = session && tour_run(session, take_picture, &output, &outcome);
    if (ok && (outcome.rescues || !outcome.has_won)) {
        log_warning("the player was stuck %u times on the tour, and %s the goal", outcome.rescues,
                    outcome.has_won ? "was helped to" : "did not reach");
    }
    screenshot_close(&output.screenshot);
    ok = keel_session_end(session) && ok;
    level_request_free(&request);
    return ok;
}
