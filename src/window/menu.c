// Lays out and draws a menu, and handles its input.
#include "window/menu.h"

#include "def/definitions.h"
#include "render/overlay_colors.h"
#include "window/labels.h"

#include <stdio.h>
#include <string.h>

enum { PAD = FIRST_PAD_BUTTON, CLICK = FIRST_MOUSE_BUTTON + GLFW_MOUSE_BUTTON_LEFT };

static const uint32_t BACKGROUND = 0x0f1826d0, ON_ACCENT = 0x1a2230ff;
// In multiples of the line height.
static const float WIDTH = 14.5f, INSET = 1.3f, ROW = 1.75f, TITLE = 3, HEADER = 4.9f, FOOTER = 2.2f;

typedef struct MenuLayout {
    float line, left, width, top, rows_top, row;
} MenuLayout;

// The layout in pixels. It shrinks to fit a small window.
static MenuLayout layout_of(const Menu *menu, float line, float height) {
    float lines = HEADER + ROW * (float)menu->count + FOOTER;
    line = floorf(fmaxf(fminf(line, height / (lines + 1)), 1));
    float top = roundf((height - lines * line) / 2);
    return (MenuLayout){line, INSET * line, (WIDTH - 2 * INSET) * line, top, top + HEADER * line, roundf(ROW * line)};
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
    float tilt = input->axes[GLFW_GAMEPAD_AXIS_LEFT_Y], needed = menu->stick ? 0.3f : 0.6f;
    int stick = (tilt > needed) - (tilt < -needed), step = stick != menu->stick ? stick : 0;
    menu->stick = stick;
    step += input->pressed[GLFW_KEY_DOWN] || input->repeated[GLFW_KEY_DOWN] ||
            input->pressed[PAD + GLFW_GAMEPAD_BUTTON_DPAD_DOWN];
    step -= input->pressed[GLFW_KEY_UP] || input->repeated[GLFW_KEY_UP] ||
            input->pressed[PAD + GLFW_GAMEPAD_BUTTON_DPAD_UP];
    return step;
}

static int item_under_pointer(const Menu *menu, const RawInput *input, CanvasSize size) {
    MenuLayout layout = layout_of(menu, overlay_line_height(size), (float)size.height);
    float x = input->cursor[0] * size.scale, row = (input->cursor[1] * size.scale - layout.rows_top) / layout.row;
    return x >= 0 && x < WIDTH * layout.line && row >= 0 && row < (float)menu->count ? (int)row : -1;
}

static int handle_input(Menu *menu, const RawInput *input, CanvasSize size) {
    int count = (int)menu->count, pointed = item_under_pointer(menu, input, size);
    bool is_pointing = pointed >= 0 && (input->motion[0] != 0 || input->motion[1] != 0 || input->pressed[CLICK]);
    int selected = is_pointing ? pointed : ((int)menu->selected + pressed_step(menu, input) + 2 * count) % count;
    menu->selected = (uint32_t)selected;
    bool chooses = input->pressed[GLFW_KEY_ENTER] || input->pressed[GLFW_KEY_KP_ENTER] ||
                   input->pressed[GLFW_KEY_SPACE] || input->pressed[PAD + GLFW_GAMEPAD_BUTTON_A] ||
                   (input->pressed[CLICK] && pointed >= 0);
    return chooses ? selected : -1;
}

static void copy_text(char copy[MENU_TEXT_SIZE], const char *text) {
    snprintf(copy, MENU_TEXT_SIZE, "%s", text ? text : "");
}

bool menu_show(Menu *menu, const keel_menu *given, const RawInput *input, CanvasSize size, int *chosen) {
    keel_menu def = KEEL_MENU_DEFAULTS;
    if (!definition_read(&def, given, "keel_menu")) {
        return false;
    }
    if (!def.items || def.count < 1 || def.count > MAX_MENU_ITEMS) {
        return FAIL("keel_menu: it must have from 1 to %d items", MAX_MENU_ITEMS);
    }
    // A new menu ignores this frame's input, so that the press that opened it does not also choose an item.
    bool is_new = !menu->was_shown || menu->is_shown || def.count != menu->count ||
                  strncmp(menu->title, def.title ? def.title : "", MENU_TEXT_SIZE - 1) != 0;
    menu->is_shown = true;
    menu->count = def.count;
    menu->selected = is_new ? 0 : menu->selected;
    *chosen = is_new ? -1 : handle_input(menu, input, size);
    copy_text(menu->title, def.title);
    copy_text(menu->subtitle, def.subtitle);
    copy_text(menu->note, def.notes ? def.notes[menu->selected] : NULL);
    for (uint32_t i = 0; i < def.count; i++) {
        copy_text(menu->items[i], def.items[i]);
    }
    return true;
}

// Selects a font face, shrunk if needed to fit the width. Returns the line height.
static float fit_face(const OverlayContext *ui, const MenuLayout *layout, const char *text, float scale, bool is_bold) {
    float line = roundf(scale * layout->line), widest = 1;
    text_set_face(ui->text, (int)line, is_bold);
    for (const char *row = text; row; row = text_next_line(row)) {
        widest = fmaxf(widest, text_width(ui->text, row));
    }
    line = floorf(line * fminf(layout->width / widest, 1));
    text_set_face(ui->text, (int)line, is_bold);
    return line;
}

static void add_caption(const OverlayContext *ui, const MenuLayout *layout, float top, const char *text) {
    float line = fit_face(ui, layout, text, 0.95f, false);
    for (const char *row = text; row; row = text_next_line(row), top += line) {
        text_add(ui->text, layout->left, top, row, DIM);
    }
}

void menu_draw(const Menu *menu, const OverlayContext *ui) {
    MenuLayout layout = layout_of(menu, ui->line, ui->height);
    text_add_panel(ui->text, -ui->line, -ui->line, WIDTH * layout.line + ui->line, ui->height + 2 * ui->line,
                   BACKGROUND);
    float line = fit_face(ui, &layout, menu->title, TITLE, true);
    label_add_line(ui, layout.left, layout.top + TITLE * layout.line - line, menu->title, BRIGHT, line);
    add_caption(ui, &layout, layout.top + TITLE * layout.line, menu->subtitle);
    for (uint32_t i = 0; i < menu->count; i++) {
        float top = layout.rows_top + (float)i * layout.row;
        bool is_selected = i == menu->selected;
        line = fit_face(ui, &layout, menu->items[i], 1.25f, is_selected);
        if (is_selected) {
            text_add_panel(ui->text, layout.left - layout.line / 2, top, layout.width + layout.line, layout.row,
                           ACCENT);
        }
        text_add(ui->text, layout.left, top + (layout.row - line) / 2, menu->items[i],
                 is_selected ? ON_ACCENT : BRIGHT);
    }
    add_caption(ui, &layout, layout.rows_top + (float)menu->count * layout.row + 0.6f * layout.line, menu->note);
}
