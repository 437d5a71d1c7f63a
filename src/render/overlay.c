#include "render/overlay.h"

#include "input/hints.h"
#include "render/debug_view.h"
#include "render/overlay_colors.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const uint32_t NOTICE_PANEL = 0x3a1216ee;

static SheetArea panel_around(const Sheet *sheet, SheetArea block) {
    float margin = sheet->margin;
    return (SheetArea){block.left - margin, block.top - margin / 2, block.width + 2 * margin, block.height + margin};
}

void overlay_add_panel(const Sheet *sheet, SheetArea block, uint32_t color) {
    SheetArea panel = panel_around(sheet, block);
    text_add_panel(sheet->text, panel.left, panel.top, panel.width, panel.height, color);
    if (sheet->panels->count < COUNT_OF(sheet->panels->areas)) {
        sheet->panels->areas[sheet->panels->count++] = panel;
    }
}

static const SheetArea *overlapping_panel(const Sheet *sheet, SheetArea a) {
    for (const SheetArea *b = sheet->panels->areas; b < sheet->panels->areas + sheet->panels->count; b++) {
        if (a.left < b->left + b->width && b->left < a.left + a.width && a.top < b->top + b->height &&
            b->top < a.top + a.height) {
            return b;
        }
    }
    return NULL;
}

float overlay_clear_top(const Sheet *sheet, SheetArea block) {
    float wanted = block.top;
    bool goes_down = 2 * block.top + block.height <= sheet->height;
    // The block moves in one direction, so it passes each panel at most once.
    for (uint32_t i = 0; i < sheet->panels->count; i++) {
        const SheetArea *other = overlapping_panel(sheet, panel_around(sheet, block));
        if (other) {
            block.top =
                goes_down ? other->top + other->height + sheet->margin : other->top - block.height - sheet->margin;
        }
    }
    return block.top >= 0 && block.top + block.height <= sheet->height ? block.top : wanted;
}

static void add_panel(const Sheet *sheet, float left, float top, float width, float lines) {
    overlay_add_panel(sheet, (SheetArea){left, top, width, lines * sheet->line}, PANEL);
}

static float hint_width(const Sheet *sheet, const Hint *hint) {
    return text_width(sheet->text, hint->keys) + text_width(sheet->text, " ") + text_width(sheet->text, hint->meaning);
}

// How many of the hints fit on one row: at least one.
static size_t fit_row(const Sheet *sheet, const Hint *hints, size_t count, float *width) {
    size_t fitted = 1;
    *width = hint_width(sheet, &hints[0]);
    for (; fitted < count; fitted++) {
        float wider = *width + 0.7f * sheet->line + hint_width(sheet, &hints[fitted]);
        if (wider > sheet->width - 4 * sheet->margin) {
            break;
        }
        *width = wider;
    }
    return fitted;
}

static void add_hints(const Sheet *sheet, const Hint *hints, size_t count) {
    float rows = 0;
    float widest = 0;
    float width = 0;
    for (size_t i = 0; i < count; rows++) {
        i += fit_row(sheet, hints + i, count - i, &width);
        widest = fmaxf(widest, width);
    }
    float top = sheet->height - 1.5f * sheet->margin - rows * sheet->line;
    add_panel(sheet, (sheet->width - widest) / 2, top, widest, rows);
    for (size_t i = 0; i < count; top += sheet->line) {
        size_t end = i + fit_row(sheet, hints + i, count - i, &width);
        for (float left = (sheet->width - width) / 2; i < end; i++) {
            float right = left + hint_width(sheet, &hints[i]);
            text_add(sheet->text, left, top, hints[i].keys, ACCENT);
            text_add(sheet->text, right - text_width(sheet->text, hints[i].meaning), top, hints[i].meaning, BRIGHT);
            left = right + 0.7f * sheet->line;
        }
    }
}

static void add_controls(const Sheet *sheet, const Overlay *overlay, const Snapshot *snapshot) {
    const InputMap *map = overlay->map ? overlay->map : input_map_defaults();
    const SnapshotCharacter *player = snapshot_player(snapshot);
    HintScene scene = {player != NULL, snapshot_is_flat(snapshot), player && player->state.swimming, overlay->uses_pad,
                       overlay->can_rewind};
    Hint hints[MAX_INPUT_BINDINGS];
    uint32_t count = map ? hints_make(map, scene, hints) : 0;
    if (count) {
        add_hints(sheet, hints, count);
    }
}

static void add_layers(const Sheet *sheet, const keel_character_state *state) {
    static const char *const names[] = {"idle", "locomotion", "action", "look"};
    float column = text_width(sheet->text, names[KEEL_LAYER_LOCOMOTION]) + 0.7f * sheet->line;
    float widest = 2.5f * sheet->line; // a minimum, so that the usual states do not resize the panel
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        widest = fmaxf(widest, state->layers[i] ? text_width(sheet->text, state->layers[i]) : 0);
    }
    float left = 2 * sheet->margin;
    float top = 1.5f * sheet->margin;
    add_panel(sheet, left, top, column + widest, 4);
    for (size_t i = 0; i < COUNT_OF(names); i++, top += sheet->line) {
        const char *layer = state->layers[i];
        text_add(sheet->text, left, top, names[i], DIM);
        text_add(sheet->text, left + column, top, layer ? layer : "\u2013", layer ? ACCENT : DIM);
    }
}

static void add_legend(const Sheet *sheet, float top) {
    float widest = 0, left = 2 * sheet->margin;
    for (DebugKind kind = 0; kind < DEBUG_KIND_COUNT; kind++) {
        widest = fmaxf(widest, text_width(sheet->text, DEBUG_LEGEND[kind].name));
    }
    add_panel(sheet, left, top, sheet->line + widest, DEBUG_KIND_COUNT);
    for (DebugKind kind = 0; kind < DEBUG_KIND_COUNT; kind++, top += sheet->line) {
        LegendEntry entry = DEBUG_LEGEND[kind];
        float side = roundf(0.55f * sheet->line);
        text_add_panel(sheet->text, left, top + roundf(0.22f * sheet->line), side, side, entry.color);
        text_add(sheet->text, left + sheet->line, top, entry.name, BRIGHT);
    }
}

static void add_status(const Sheet *sheet, const char *status) {
    float lines = 0;
    float widest = 0;
    for (const char *line = status; line; line = text_next_line(line), lines++) {
        widest = fmaxf(widest, text_width(sheet->text, line));
    }
    float left = sheet->width - 2 * sheet->margin - widest;
    float top = overlay_clear_top(sheet, (SheetArea){left, 1.5f * sheet->margin, widest, lines * sheet->line});
    add_panel(sheet, left, top, widest, lines);
    for (const char *line = status; line; line = text_next_line(line), top += sheet->line) {
        text_add(sheet->text, left, top, line, BRIGHT);
    }
}

enum { ROW_SIZE = 256, MAX_ROWS = 16 };

// Copies as much of the text as fits into `row`, and returns the rest. It breaks at a space if it can, or else between
// characters.
static const char *wrap_row(const Sheet *sheet, const char *text, float width, char row[ROW_SIZE]) {
    size_t length = 0, last_space = 0;
    while (text[length] && text[length] != '\n') {
        size_t longer = length + 1;
        while ((text[longer] & 0xc0) == 0x80 && longer < length + 4) {
            longer++;
        }
        last_space = text[length] == ' ' ? length : last_space;
        snprintf(row, ROW_SIZE, "%.*s", (int)longer, text);
        if (longer >= ROW_SIZE || (length && text_width(sheet->text, row) > width)) {
            length = last_space ? last_space : length;
            break;
        }
        length = longer;
    }
    row[length && text[length - 1] == '\r' ? length - 1 : length] = '\0';
    return text + length + (text[length] == ' ' || text[length] == '\n');
}

static void add_notice(const Sheet *sheet, const char *notice) {
    char rows[MAX_ROWS][ROW_SIZE];
    int count = 0, max_rows = (int)fminf(fmaxf(0.7f * sheet->height / sheet->line, 2), MAX_ROWS);
    float widest = 0, max_width = fminf(sheet->width - 6 * sheet->margin, 36 * sheet->line);
    for (; *notice && count < max_rows; count++) {
        notice = wrap_row(sheet, notice, max_width, rows[count]);
        widest = fmaxf(widest, text_width(sheet->text, rows[count]));
    }
    if (*notice) {
        snprintf(rows[count - 1], ROW_SIZE, "...");
    }
    float height = (float)count * sheet->line, margin = 1.5f * sheet->margin;
    float left = roundf((sheet->width - widest) / 2), top = roundf((sheet->height - height) / 2);
    text_add_panel(sheet->text, left - margin, top - margin, widest + 2 * margin, height + 2 * margin, NOTICE_PANEL);
    for (int i = 0; i < count; i++) {
        text_add(sheet->text, left, top + (float)i * sheet->line, rows[i], BRIGHT);
    }
}

float overlay_line_height(CanvasSize size) {
    return roundf(fminf(fmaxf(19 * size.scale, (float)size.height / 34), 96));
}

bool overlay_draw(TextPass *text, const Overlay *overlay, const Snapshot *snapshot, CanvasSize size, mat4s to_clip) {
    float line = overlay_line_height(size);
    Sheet sheet = {text, (float)size.width, (float)size.height, line, roundf(0.55f * line), to_clip, &(SheetPanels){0}};
    text_begin(text, (int)line);
    const SnapshotCharacter *player = snapshot_player(snapshot);
    if (snapshot->debug.is_on) {
        add_legend(&sheet, 1.5f * sheet.margin + (overlay->layers && player ? 4 * line + 2 * sheet.margin : 0));
    }
    if (overlay->controls) {
        add_controls(&sheet, overlay, snapshot);
    }
    if (overlay->layers && player) {
        add_layers(&sheet, &player->state);
    }
    if (overlay->status && *overlay->status) {
        add_status(&sheet, overlay->status);
    }
    if (overlay->add_more) {
        overlay->add_more(&sheet, overlay->user);
        text_set_face(text, (int)line, false);
    }
    if (overlay->notice && *overlay->notice) {
        add_notice(&sheet, overlay->notice);
    }
    const Gizmos *gizmos = overlay->gizmos;
    return text_draw(text, size) && (!gizmos || gizmos->draw_text(gizmos->user, text, size));
}
