// keel play: a scene, a recording or the demo, in the library's window.
#include "cli/level_request.h"
#include "cli/output.h"
#include "demo/demo.h"
#include "io/file.h"

bool command_play(const Arguments *arguments) {
    const char *operand = arguments->operand;
    char title[256];
    snprintf(title, sizeof title, "Keel%s%s", operand ? ": " : "", operand ? path_name(operand) : "");
    keel_window_def def = KEEL_WINDOW_DEFAULTS;
    def.title = title;
    def.overlays |= arguments->debug ? KEEL_OVERLAY_DEBUG : 0;
    def.controls = arguments->controls;
    def.screenshot = arguments->screenshot;
    // There is nothing to draw before the first tick.
    def.ticks = arguments->ticks == NOT_GIVEN ? 0 : MAX(arguments->ticks, 1);
    def.reload = 1;
    LevelRequest request;
    bool ok = level_request_read(&request, arguments, operand) && output_check_arguments(arguments) &&
              demo_play(&def, &request.level, !operand && !arguments->character);
    level_request_free(&request);
    return ok;
}
