#include "cli/view/viewer_state.h"

static const float FRAME = 1.0F / 30, SLOW_MOTION = 0.25F; // seconds; a speed factor
static const float RADIANS_PER_POINT = 0.008F, RADIANS_PER_SECOND = 2, ZOOM_PER_NOTCH = 0.88F, ROWS_PER_NOTCH = 3;

enum { LEFT_BUTTON = FIRST_MOUSE_BUTTON + GLFW_MOUSE_BUTTON_LEFT, PAGE = 10 };

ViewerLayout viewer_layout(CanvasSize size) {
    float width = (float)size.width, height = (float)size.height;
    float line = roundf(fmaxf(18 * size.scale, height / 34)), left = 13 * line;
    return (ViewerLayout){line,
                          .list = {line, 2.25F * line, 10.5F * line, fmaxf(floorf(height / line - 3.25F), 1) * line},
                          .track = {left, height - 4.25F * line, fmaxf(width - left - line, line), line}};
}

static bool starts_kind(const Preview *preview, uint32_t entry) {
    return entry == 0 || preview->entries.items[entry].kind != preview->entries.items[entry - 1].kind;
}

static uint32_t viewer_row_of(const Preview *preview, uint32_t entry) {
    uint32_t row = entry;
    for (uint32_t i = 0; i <= entry; i++) {
        row += starts_kind(preview, i);
    }
    return row;
}

uint32_t viewer_entry_at(const Preview *preview, uint32_t row) {
    for (uint32_t entry = 0, at = 0; entry < preview->entries.count; entry++, at++) {
        at += starts_kind(preview, entry);
        if (at == row) {
            return entry;
        }
    }
    return NO_INDEX;
}

static void scroll_to(ViewerState *state, const Preview *preview, const ViewerLayout *layout, float row) {
    float last =
        (float)viewer_row_of(preview, preview->entries.count - 1) + 1 - roundf(layout->list.height / layout->line);
    state->top_row = fmaxf(fminf(row, last), 0);
}

void viewer_scroll_to_current(ViewerState *state, const Preview *preview, CanvasSize size) {
    ViewerLayout layout = viewer_layout(size);
    float row = (float)viewer_row_of(preview, state->selection.entry), rows = roundf(layout.list.height / layout.line);
    scroll_to(state, preview, &layout, fmaxf(fminf(state->top_row, row - 1), row + 2 - rows));
}

static void choose(ViewerState *state, uint32_t entry) {
    state->selection.entry = entry;
    state->selection.time = 0;
}

static uint32_t next_action(const Preview *preview, uint32_t action) {
    for (action = action == NO_INDEX ? 0 : action + 1; action < preview->entries.count; action++) {
        if (preview->entries.items[action].kind == ENTRY_ACTION) {
            return action;
        }
    }
    return NO_INDEX;
}

static void use_keys(ViewerState *state, const Preview *preview, const RawInput *input, CanvasSize size) {
    int rows = raw_was_typed(input, GLFW_KEY_DOWN) - raw_was_typed(input, GLFW_KEY_UP) +
               PAGE * (raw_was_typed(input, GLFW_KEY_PAGE_DOWN) - raw_was_typed(input, GLFW_KEY_PAGE_UP));
    if (rows != 0) {
        choose(state, (uint32_t)MIN(MAX((int)state->selection.entry + rows, 0), (int)preview->entries.count - 1));
        viewer_scroll_to_current(state, preview, size);
    }
    if (input->pressed[GLFW_KEY_A]) {
        state->selection = (Selection){state->selection.entry, next_action(preview, state->selection.action), 0};
    }
    int frames = raw_was_typed(input, GLFW_KEY_RIGHT) - raw_was_typed(input, GLFW_KEY_LEFT);
    state->selection.time = input->pressed[GLFW_KEY_HOME] ? 0 : state->selection.time + FRAME * (float)frames;
    state->is_paused = frames != 0 || state->is_paused != input->pressed[GLFW_KEY_SPACE];
    state->is_slow ^= input->pressed[GLFW_KEY_S];
    state->hides_skeleton ^= input->pressed[GLFW_KEY_B];
    state->toggles_map ^= input->pressed[GLFW_KEY_M];
}

static bool contains(OverlayRect box, float margin, float x, float y) {
    return x >= box.left - margin && x < box.left + box.width + margin && y >= box.top - margin &&
           y < box.top + box.height + margin;
}

// The right button toggles an entry as the action over what is playing.
static void use_list(ViewerState *state, const Preview *preview, const RawInput *input, const ViewerLayout *layout,
                     float y) {
    scroll_to(state, preview, layout, state->top_row - ROWS_PER_NOTCH * input->wheel);
    uint32_t entry =
        viewer_entry_at(preview, (uint32_t)state->top_row + (uint32_t)((y - layout->list.top) / layout->line));
    if (entry != NO_INDEX && input->pressed[LEFT_BUTTON]) {
        choose(state, entry);
    } else if (entry != NO_INDEX && input->pressed[FIRST_MOUSE_BUTTON + GLFW_MOUSE_BUTTON_RIGHT]) {
        state->selection = (Selection){state->selection.entry, entry == state->selection.action ? NO_INDEX : entry, 0};
    }
}

static void orbit(Camera *camera, const RawInput *input, float height) {
    const float *left = input->drag[GLFW_MOUSE_BUTTON_LEFT], *right = input->drag[GLFW_MOUSE_BUTTON_RIGHT];
    camera->yaw -= RADIANS_PER_POINT * (left[0] + right[0]);
    camera->pitch = glm_clamp(camera->pitch + RADIANS_PER_POINT * (left[1] + right[1]), 0, 1.5F);
    camera->distance = glm_clamp(camera->distance * powf(ZOOM_PER_NOTCH, input->wheel), 0.6F * height, 30 * height);
}

static void use_mouse(ViewerState *state, const Preview *preview, const RawInput *input, CanvasSize size) {
    if (preview_is_still(preview)) {
        orbit(&state->camera, input, preview->character.controller.height);
        return;
    }
    ViewerLayout layout = viewer_layout(size);
    float x = input->cursor[0] * size.scale, y = input->cursor[1] * size.scale;
    state->is_scrubbing = input->pressed[LEFT_BUTTON] ? contains(layout.track, layout.line / 2, x, y)
                                                      : state->is_scrubbing && input->held[LEFT_BUTTON];
    if (state->is_scrubbing) {
        state->selection.time =
            preview_length(preview, state->selection) * (x - layout.track.left) / layout.track.width;
        state->is_paused = true;
    } else if (contains(layout.list, 0, x, y)) {
        use_list(state, preview, input, &layout, y);
    } else {
        orbit(&state->camera, input, preview->character.controller.height);
    }
}

void viewer_step(ViewerState *state, const Preview *preview, const RawInput *input, CanvasSize size, float seconds) {
    use_keys(state, preview, input, size);
    use_mouse(state, preview, input, size);
    state->camera.yaw -=
        RADIANS_PER_SECOND * seconds * (float)(raw_is_down(input, GLFW_KEY_E) - raw_is_down(input, GLFW_KEY_Q));
    float length = preview_length(preview, state->selection), time = state->selection.time;
    if (!state->is_paused && length > 0) {
        time = fmodf(time + seconds * (state->is_slow ? SLOW_MOTION : 1), length);
    }
    state->selection.time = glm_clamp(time, 0, length);
}
