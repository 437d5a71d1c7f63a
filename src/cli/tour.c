// keel tour: plays the demo's tour off screen, and writes its pictures.
#include "demo/tour.h"
#include "base/memory.h"
#include "base/text_list.h"
#include "base/vector.h"
#include "cli/arguments.h"
#include "cli/level_request.h"
#include "cli/output.h"
#include "cli/screenshot.h"
#include "platform/interrupts.h"
#include "platform/platform.h"

#include <string.h>

typedef struct TourOutput {
    const char *folder;
    Screenshot screenshot;
    TextList paths; // of the pictures so far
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
    bool goes_on = !interrupt_is_pending() || FAIL("interrupted");
    const Snapshot *snapshot = goes_on ? screenshot_capture(&output->screenshot, world) : NULL;
    if (!snapshot) {
        return false;
    }
    Camera camera = frame_shot(snapshot, shot);
    Overlay overlay = {.layers = true, .status = shot->caption};
    const char *slash = output->folder[strlen(output->folder) - 1] == '/' ? "" : "/";
    char *path = text_format("%s%s%u-%s.png", output->folder, slash, output->paths.count + 1, shot->name);
    return text_list_take(&output->paths, path) && screenshot_save(&output->screenshot, &camera, &overlay, path);
}

bool command_tour(const Arguments *arguments) {
    TourOutput output = {.folder = arguments->operand};
    LevelRequest request;
    bool ok = level_request_read(&request, arguments, NULL) && platform_make_folder(output.folder) &&
              output_check_arguments(arguments) && screenshot_open(&output.screenshot);
    request.level.rewind = 0;
    keel_session *session = ok ? keel_session_start(&request.level) : NULL;
    TourOutcome outcome;
    output_begin();
    ok = session && tour_run(session, take_picture, &output, &outcome);
    ok = output_end(ok) && ok;
    for (uint32_t i = 0; ok && i < output.paths.count; i++) {
        puts(output.paths.items[i]);
    }
    text_list_free(&output.paths);
    if (ok && (outcome.rescues || !outcome.has_won)) {
        log_warning("the player was stuck %u times on the tour, and %s the goal", outcome.rescues,
                    outcome.has_won ? "was helped to" : "did not reach");
    }
    screenshot_close(&output.screenshot);
    ok = keel_session_end(session) && ok;
    level_request_free(&request);
    return ok;
}
