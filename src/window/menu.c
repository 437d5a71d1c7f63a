#include "window/menu.h"

#include "def/definitions.h"
#include "render/overlay_colors.h"
#include "window/labels.h"

#include <stdio.h>
#include <string.h>

enum { PAD = FIRST_PAD_BUTTON, CLICK = FIRST_MOUSE_BUTTON + GLFW_MOUSE_BUTTON_LEFT };

static const uint32_t BACKING = 0x0f1826d0, ON_ACCENT = 0x1a2230ff;
// In lines.
static const float WIDTH = 14.5f, INSET = 1.3f, ROW = 1.75f, TITLE = 3, HEAD = 4.9f, FOOT = 2.2f;

typedef struct Frame {
    float line, left, width, top, rows_top, row;
} Frame;

// In pixels. It shrinks to fit a small window.
static Frame frame_of(const Menu *menu, float line, float height) {
    float lines = HEAD + ROW * (float)menu->count + FOOT;
    line = floorf(fmaxf(fminf(line, height / (lines + 1)), 1));
    float top = roundf((height - lines * line) / 2);
    return (Frame){line, INSET * line, (WIDTH - 2 * INSET) * line, top, top + HEAD * line, roundf(ROW * line)};
}

void menu_begin(Menu *menu, const RawInput *input, Controls *controls) {
    menu->was_shown = menu->is_shown;
    menu->is_shown = false;
    if (!menu->was_shown) {
        return;
    }
    if (controls->uses_pad || raw_is_down(input, GLFW_KEY_UP) || raw_is_down(input, GLFW_KEY_DOWN)) {
        controls->forward = controls->right = controls->zoom_rate = 0;
    }
    controls->jump = controls->jump_pressed = false;
    controls->action = raw_is_down(input, CLICK) ? NULL : controls->action;
    controls->holds_mouse = false;
}

static int pressed_step(Menu *menu, const RawInput *input) {
    float lean = input->axes[GLFW_GAMEPAD_AXIS_LEFT_Y], needed = menu->stick ? 0.3f : 0.6f;
    int stick = (lean > needed) - (lean < -needed), step = stick != menu->stick ? stick : 0;
    menu->stick = stick;
    step += input->pressed[GLFW_KEY_DOWN] || input->repeated[GLFW_KEY_DOWN] ||
            input->pressed[PAD + GLFW_GAMEPAD_BUTTON_DPAD_DOWN];
    step -= input->pressed[GLFW_KEY_UP] || input->repeated[GLFW_KEY_UP] ||
            input->pressed[PAD + GLFW_GAMEPAD_BUTTON_DPAD_UP];
    return step;
}

static int item_under_pointer(const Menu *menu, const RawInput *input, CanvasSize size) {
    Frame frame = frame_of(menu, overlay_line_height(size), (float)size.height);
    float x = input->cursor[0] * size.scale, row = (input->cursor[1] * size.scale - frame.rows_top) / frame.row;
    return x >= 0 && x < WIDTH * frame.line && row >= 0 && row < (float)menu->count ? (int)row : -1;
}

static int work(Menu *menu, const RawInput *input, CanvasSize size) {
    int count = (int)menu->count, pointed = item_under_pointer(menu, input, size);
    bool is_pointing = pointed >= 0 && (input->motion[0] != 0 || input->motion[1] != 0 || input->pressed[CLICK]);
    int selected = is_pointing ? pointed : ((int)menu->selected + pressed_step(menu, input) + 2 * count) % count;
    menu->selected = (uint32_t)selected;
    bool chooses = input->pressed[GLFW_KEY_ENTER] || input->pressed[GLFW_KEY_KP_ENTER] ||
                   input->pressed[GLFW_KEY_SPACE] || input->pressed[PAD + GLFW_GAMEPAD_BUTTON_A] ||
                   (input->pressed[CLICK] && pointed >= 0);
    return chooses ? selected : -1;
}

static void keep(char copy[MENU_TEXT_SIZE], const char *text) {
    snprintf(copy, MENU_TEXT_SIZE, "%s", text ? text : "");
}

bool menu_show(Menu *menu, const keel_menu *given, const RawInput *input, CanvasSize size, int *chosen) {
    keel_menu def = KEEL_MENU_DEFAULTS;
    if (!definition_read(&def, given, "keel_menu")) {
        return false;
    }
    if (!def.items || def.count < 1 || def.count > MOST_MENU_ITEMS) {
        return FAIL("keel_menu: it must have from 1 to %d items", MOST_MENU_ITEMS);
    }
    // The press that opened it must not also choose from it.
    bool is_new = !menu->was_shown || menu->is_shown || def.count != menu->count ||
                  strncmp(menu->title, def.title ? def.title : "", MENU_TEXT_SIZE - 1) != 0;
    menu->is_shown = true;
    menu->count = def.count;
    menu->selected = is_new ? 0 : menu->selected;
    *chosen = is_new ? -1 : work(menu, input, size);
    keep(menu->title, def.title);
    keep(menu->subtitle, def.subtitle);
    keep(menu->note, def.notes ? def.notes[menu->selected] : NULL);
    for (uint32_t i = 0; i < def.count; i++) {
        keep(menu->items[i], def.items[i]);
    }
    return true;
}

// Smaller, if that is what it takes to fit. Gives the line's height.
static float fit_face(const Sheet *sheet, const Frame *frame, const char *text, float scale, bool is_bold) {
    float line = roundf(scale * frame->line), widest = 1;
    text_set_face(sheet->text, (int)line, is_bold);
    for (const char *row = text; row; row = text_next_line(row)) {
        widest = fmaxf(widest, text_width(sheet->text, row));
    }
    line = floorf(line * fminf(frame->width / widest, 1));
    text_set_face(sheet->text, (int)line, is_bold);
    return line;
}

static void add_small_print(const Sheet *sheet, const Frame *frame, float top, const char *text) {
    float line = fit_face(sheet, frame, text, 0.95f, false);
    for (const char *row = text; row; row = text_next_line(row), top += line) {
        text_add(sheet->text, frame->left, top, row, DIM);
    }
}

void menu_draw(const Menu *menu, const Sheet *sheet) {
    Frame frame = frame_of(menu, sheet->line, sheet->height);
    text_add_panel(sheet->text, -sheet->line, -sheet->line, WIDTH * frame.line + sheet->line,
                   sheet->height + 2 * sheet->line, BACKING);
    float line = fit_face(sheet, &frame, menu->title, TITLE, true);
    label_add_line(sheet, frame.left, frame.top + TITLE * frame.line - line, menu->title, BRIGHT, line);
    add_small_print(sheet, &frame, frame.top + TITLE * frame.line, menu->subtitle);
    for (uint32_t i = 0; i < menu->count; i++) {
        float top = frame.rows_top + (float)i * frame.row;
        bool is_selected = i == menu->selected;
        line = fit_face(sheet, &frame, menu->items[i], 1.25f, is_selected);
        if (is_selected) {
            text_add_panel(sheet->text, frame.left - frame.line / 2, top, frame.width + frame.line, frame.row, ACCENT);
        }
        text_add(sheet->text, frame.left, top + (frame.row - line) / 2, menu->items[i],
                 is_selected ? ON_ACCENT : BRIGHT);
    }
    add_small_print(sheet, &frame, frame.rows_top + (float)menu->count * frame.row + 0.6f * frame.line, menu->note);
}
