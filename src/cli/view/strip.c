// Labelled frames side by side in one picture, drawn with no window.
#include "cli/view/preview.h"

#include <stdio.h>
#include <string.h>

enum { FRAMES = 8, LABEL_SIZE = 160, GAP = 2 };

static const uint32_t PANEL = 0x121a26c8, BRIGHT = 0xffffffff, ACCENT = 0xffd47eff;

typedef struct Strip {
    Preview *preview;
    Canvas *canvas;
    Renderer *renderer;
    int width, height, rows; // of a frame, in pixels
    uint8_t *pixels;
    int column;
    float step; // seconds between frames
} Strip;

static void add_label(TextPass *text, float line, float top, const char *label, uint32_t color) {
    text_add_panel(text, 4, top, text_width(text, label) + line / 2, line, PANEL);
    text_add(text, 4 + line / 4, top, label, color);
}

// Labels a frame with its time and the events nearest to it. The first also names each layer's clip.
static bool add_labels(const PreviewFrame *shown, TextPass *text, CanvasSize size) {
    const Strip *strip = shown->user;
    Selection selection = shown->selection;
    const RigClip *clip = &preview_timeline_entry(strip->preview, selection)->clip;
    float line = size.height > 300 ? 22 : 18, top = 4;
    text_begin(text, (int)line);
    for (keel_layer layer = 0; strip->column == 0 && layer < LAYER_COUNT; layer++) {
        const Entry *entry = preview_layer(strip->preview, selection, layer);
        if (entry && (entry != strip->preview->entries.items || selection.entry == 0)) {
            add_label(text, line, top, entry->name, LAYER_COLORS[layer]);
            top += line + 2;
        }
    }
    for (const RigEvent *event = clip->events; event < clip->events + clip->event_count; event++) {
        if (strip->step > 0 && lroundf((event->time - clip->start) / strip->step) == strip->column) {
            add_label(text, line, top, event->name, ACCENT);
            top += line + 2;
        }
    }
    char time[LABEL_SIZE];
    snprintf(time, sizeof time, "%.2f s", clip->start + selection.time);
    add_label(text, line, (float)size.height - line - 4, time, BRIGHT);
    return text_draw(text, size);
}

static size_t row_size(const Strip *strip) {
    return 3 * (size_t)strip->width * FRAMES;
}

static bool paste_frame(Strip *strip, int row) {
    uint8_t *frame = canvas_read(strip->canvas);
    size_t size = 3 * (size_t)strip->width;
    uint8_t *corner =
        strip->pixels + (size_t)row * (size_t)strip->height * row_size(strip) + (size_t)strip->column * size;
    for (size_t y = 0; frame && y + GAP < (size_t)strip->height; y++) {
        memcpy(corner + y * row_size(strip), frame + y * size, size - 3 * (size_t)GAP);
    }
    free(frame);
    return frame != NULL;
}

static bool draw_row(Strip *strip, Selection selection, int row) {
    const Entry *timed = preview_timeline_entry(strip->preview, selection);
    PreviewFrame shown = {strip->preview, selection, .line_scale = (float)strip->height / 700, add_labels, strip};
    strip->step = entry_length(timed) / (FRAMES - 1);
    bool ok = true;
    for (strip->column = 0; ok && strip->column < FRAMES; strip->column++) {
        shown.selection.time = fminf(strip->step * (float)strip->column, entry_length(timed));
        ok = preview_pose(strip->preview, shown.selection);
        shown.camera = preview_follow(strip->preview, (float)strip->width / (float)strip->height);
        // With nothing to play, the frames go round it.
        shown.camera.yaw = preview_is_still(strip->preview) ? 2 * GLM_PIf * (float)strip->column / FRAMES : 0;
        ok = ok && preview_draw(strip->renderer, &shown) && paste_frame(strip, row);
    }
    return ok;
}

bool strip_write(Preview *preview, Selection selection, bool is_sheet, const char *path) {
    Strip strip = {preview, .width = is_sheet ? 180 : 280, .height = is_sheet ? 220 : 380, .rows = 1};
    while (is_sheet && (uint32_t)strip.rows < preview->entries.count &&
           preview->entries.items[strip.rows].kind != ENTRY_CLIP) {
        strip.rows++;
    }
    bool ok = (strip.pixels = allocate((size_t)strip.rows * (size_t)strip.height, row_size(&strip))) &&
              (strip.canvas = canvas_open_offscreen(strip.width, strip.height)) &&
              (strip.renderer = renderer_create(strip.canvas));
    for (int row = 0; ok && row < strip.rows; row++) {
        selection.entry = is_sheet ? (uint32_t)row : selection.entry;
        ok = draw_row(&strip, selection, row);
    }
    ok = ok && png_write(path, strip.pixels, strip.width * FRAMES, strip.height * strip.rows);
    renderer_destroy(strip.renderer);
    canvas_close(strip.canvas);
    free(strip.pixels);
    return ok;
}
