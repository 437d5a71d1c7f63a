// Sorts, searches and frees a script.
#include "world/script.h"

static int compare_commands(const void *left, const void *right) {
    const ScriptCommand *a = left, *b = right;
    if (a->tick != b->tick) {
        return a->tick < b->tick ? -1 : 1;
    }
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (a->order > b->order) - (a->order < b->order);
}

void script_sort(Script *script) {
    if (script->commands.count > 1) {
        qsort(script->commands.items, script->commands.count, sizeof(ScriptCommand), compare_commands);
    }
}

uint32_t script_first_command(const Script *script, uint64_t tick) {
    uint32_t low = 0, high = script->commands.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (script->commands.items[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool script_keep_text(Script *script, const char **text) {
    char *copy = *text ? text_copy(*text) : NULL;
    bool ok = !*text || text_list_take(&script->names, copy);
    *text = copy;
    return ok;
}

void script_free(Script *script) {
    for (uint32_t i = 0; i < script->scene_bodies.count; i++) {
        free(script->scene_bodies.items[i].name);
    }
    for (uint32_t i = 0; i < script->commands.count; i++) {
        CommandKind kind = script->commands.items[i].kind;
        if (kind == COMMAND_ADD_JOINT || kind == COMMAND_CHANGE_JOINT) {
            free((char *)script->commands.items[i].joint.def.name);
        }
    }
    for (uint32_t i = 0; i < script->queries.count; i++) {
        free(script->answers[i].name);
    }
    for (uint32_t i = 0; i < script->paths.count; i++) {
        free(script->paths.items[i].path.points);
    }
    scene_origin_free(&script->origin);
    free(script->paths.items);
    free(script->emitters.items);
    free(script->attachments.items);
    text_list_free(&script->actions);
    text_list_free(&script->names);
    free(script->scene_bodies.items);
    free(script->commands.items);
    free(script->forces.items);
    free(script->queries.items);
    free(script->answers);
}

// Bodies added at the start took their indices in order, so the first guess is usually right.
uint32_t script_find_body(const Script *script, keel_body body) {
    uint32_t count = script->scene_bodies.count, guess = MIN((uint32_t)body.id - 1, count);
    for (uint32_t step = 0; step < count; step++) {
        uint32_t index = (guess + step) % count;
        if (script->scene_bodies.items[index].body.id == body.id) {
            return index;
        }
    }
    return SCENE_NO_BODY;
}
