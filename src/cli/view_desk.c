#include "cli/view_desk.h"

static const float FRAME = 1.0F / 30, SLOW_MOTION = 0.25F; // seconds; a share
static const float RADIANS_A_POINT = 0.008F, RADIANS_A_SECOND = 2, ZOOM_A_NOTCH = 0.88F, ROWS_A_NOTCH = 3;

enum { LEFT_BUTTON = FIRST_MOUSE_BUTTON + GLFW_MOUSE_BUTTON_LEFT, PAGE = 10 };

DeskLayout desk_layout(CanvasSize size) {
    float width = (float)size.width, height = (float)size.height;
    float line = roundf(fmaxf(18 * size.scale, height / 34)), left = 13 * line;
    return (DeskLayout){line,
                        .list = {line, 2.25F * line, 10.5F * line, fmaxf(floorf(height / line - 3.25F), 1) * line},
                        .track = {left, height - 4.25F * line, fmaxf(width - left - line, line), line}};
}

static bool starts_kind(const Exhibit *exhibit, uint32_t entry) {
    return entry == 0 || exhibit->entries.items[entry].kind != exhibit->entries.items[entry - 1].kind;
}

uint32_t desk_row_of(const Exhibit *exhibit, uint32_t entry) {
    uint32_t row = entry;
    for (uint32_t i = 0; i <= entry; i++) {
        row += starts_kind(exhibit, i);
    }
    return row;
}

uint32_t desk_entry_at(const Exhibit *exhibit, uint32_t row) {
    for (uint32_t entry = 0, at = 0; entry < exhibit->entries.count; entry++, at++) {
        at += starts_kind(exhibit, entry);
        if (at == row) {
            return entry;
        }
    }
    return NO_INDEX;
}

static void scroll_to(Desk *desk, const Exhibit *exhibit, const DeskLayout *layout, float row) {
    float last =
        (float)desk_row_of(exhibit, exhibit->entries.count - 1) + 1 - roundf(layout->list.height / layout->line);
    desk->top_row = fmaxf(fminf(row, last), 0);
}

void desk_reveal(Desk *desk, const Exhibit *exhibit, CanvasSize size) {
    DeskLayout layout = desk_layout(size);
    float row = (float)desk_row_of(exhibit, desk->playing.entry), rows = roundf(layout.list.height / layout.line);
    scroll_to(desk, exhibit, &layout, fmaxf(fminf(desk->top_row, row - 1), row + 2 - rows));
}

static int struck(const RawInput *input, int key) {
    return input->pressed[key] || input->repeated[key];
}

static void choose(Desk *desk, uint32_t entry) {
    desk->playing.entry = entry;
    desk->playing.time = 0;
}

static uint32_t next_action(const Exhibit *exhibit, uint32_t action) {
    for (action = action == NO_INDEX ? 0 : action + 1; action < exhibit->entries.count; action++) {
        if (exhibit->entries.items[action].kind == ENTRY_ACTION) {
            return action;
        }
    }
    return NO_INDEX;
}

static void use_keys(Desk *desk, const Exhibit *exhibit, const RawInput *input, CanvasSize size) {
    int rows = struck(input, GLFW_KEY_DOWN) - struck(input, GLFW_KEY_UP) +
               PAGE * (struck(input, GLFW_KEY_PAGE_DOWN) - struck(input, GLFW_KEY_PAGE_UP));
    if (rows != 0) {
        choose(desk, (uint32_t)MIN(MAX((int)desk->playing.entry + rows, 0), (int)exhibit->entries.count - 1));
        desk_reveal(desk, exhibit, size);
    }
    if (input->pressed[GLFW_KEY_A]) {
        desk->playing = (Playing){desk->playing.entry, next_action(exhibit, desk->playing.action), 0};
    }
    int frames = struck(input, GLFW_KEY_RIGHT) - struck(input, GLFW_KEY_LEFT);
    desk->playing.time = input->pressed[GLFW_KEY_HOME] ? 0 : desk->playing.time + FRAME * (float)frames;
    desk->is_paused = frames != 0 || desk->is_paused != input->pressed[GLFW_KEY_SPACE];
    desk->is_slow ^= input->pressed[GLFW_KEY_S];
    desk->hides_skeleton ^= input->pressed[GLFW_KEY_B];
}

static bool contains(Box box, float margin, float x, float y) {
    return x >= box.left - margin && x < box.left + box.width + margin && y >= box.top - margin &&
           y < box.top + box.height + margin;
}

// The right button lays an entry over what plays, and takes it off again.
static void use_list(Desk *desk, const Exhibit *exhibit, const RawInput *input, const DeskLayout *layout, float y) {
    scroll_to(desk, exhibit, layout, desk->top_row - ROWS_A_NOTCH * input->wheel);
    uint32_t entry =
        desk_entry_at(exhibit, (uint32_t)desk->top_row + (uint32_t)((y - layout->list.top) / layout->line));
    if (entry != NO_INDEX && input->pressed[LEFT_BUTTON]) {
        choose(desk, entry);
    } else if (entry != NO_INDEX && input->pressed[FIRST_MOUSE_BUTTON + GLFW_MOUSE_BUTTON_RIGHT]) {
        desk->playing = (Playing){desk->playing.entry, entry == desk->playing.action ? NO_INDEX : entry, 0};
    }
}

static void orbit(Camera *camera, const RawInput *input, float height) {
    const float *left = input->drag[GLFW_MOUSE_BUTTON_LEFT], *right = input->drag[GLFW_MOUSE_BUTTON_RIGHT];
    camera->yaw -= RADIANS_A_POINT * (left[0] + right[0]);
    camera->pitch = glm_clamp(camera->pitch + RADIANS_A_POINT * (left[1] + right[1]), 0, 1.5F);
    camera->distance = glm_clamp(camera->distance * powf(ZOOM_A_NOTCH, input->wheel), 0.6F * height, 30 * height);
}

static void use_mouse(Desk *desk, const Exhibit *exhibit, const RawInput *input, CanvasSize size) {
    DeskLayout layout = desk_layout(size);
    float x = input->cursor[0] * size.scale, y = input->cursor[1] * size.scale;
    desk->is_scrubbing = input->pressed[LEFT_BUTTON] ? contains(layout.track, layout.line / 2, x, y)
                                                     : desk->is_scrubbing && input->held[LEFT_BUTTON];
    if (desk->is_scrubbing) {
        desk->playing.time = exhibit_length(exhibit, desk->playing) * (x - layout.track.left) / layout.track.width;
        desk->is_paused = true;
    } else if (contains(layout.list, 0, x, y)) {
        use_list(desk, exhibit, input, &layout, y);
    } else {
        orbit(&desk->camera, input, exhibit->character.controller.height);
    }
}

void desk_step(Desk *desk, const Exhibit *exhibit, const RawInput *input, CanvasSize size, float seconds) {
    use_keys(desk, exhibit, input, size);
    use_mouse(desk, exhibit, input, size);
    desk->camera.yaw -=
        RADIANS_A_SECOND * seconds * (float)(raw_is_down(input, GLFW_KEY_E) - raw_is_down(input, GLFW_KEY_Q));
    float length = exhibit_length(exhibit, desk->playing), time = desk->playing.time;
    if (!desk->is_paused && length > 0) {
        time = fmodf(time + seconds * (desk->is_slow ? SLOW_MOTION : 1), length);
    }
    desk->playing.time = glm_clamp(time, 0, length);
}
