#include "cli/level_request.h"

#include "demo/demo.h"
#include "platform/platform.h"
#include "session/level.h"

bool level_request_read(LevelRequest *request, const Arguments *arguments, const char *operand) {
    *request = (LevelRequest){KEEL_LEVEL_DEFAULTS, KEEL_WORLD_DEFAULTS, .name = NULL};
    keel_level *level = &request->level;
    request->world.device = arguments->device;
    level->world = &request->world;
    level->character = arguments->character;
    level->record = arguments->record;
    if (operand && recording_is_file(operand)) {
        level->replay = operand;
        if (!recording_read(&request->recording, operand)) {
            return false;
        }
        level->name = request->recording.level;
    } else {
        level->scene = operand ? operand : "demo";
        request->name = platform_is_file(level->scene) ? level_lasting_name(level->scene) : text_copy(level->scene);
        level->name = request->name;
    }
    demo_give_rules(level);
    return level->replay || request->name;
}

void level_request_free(LevelRequest *request) {
    recording_free(&request->recording);
    free(request->name);
}
