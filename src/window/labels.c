// Queues, lays out and draws a game's text.
#include "window/labels.h"

#include "def/definitions.h"
#include "render/overlay.h"

#include <string.h>

bool labels_add(Labels *labels, const keel_text *given) {
    keel_text text = KEEL_TEXT_DEFAULTS;
    if (!definition_read(&text, given, "keel_text") || !range_check("keel_text: scale", text.scale, 0.1f, 20)) {
        return false;
    }
    Label label = {text, labels->characters.count, text.point ? *text.point : (keel_vec3){0}, text.point != NULL};
    label.style.text = NULL, label.style.point = NULL;
    size_t size = text.text ? strlen(text.text) + 1 : 0;
    if (size < 2) {
        return true;
    }
    if (!ARRAY_RESERVE(labels->characters, labels->characters.count + size) || !ARRAY_PUSH(labels->labels, label)) {
        return false;
    }
    memcpy(labels->characters.items + label.start, text.text, size);
    labels->characters.count += (uint32_t)size;
    return true;
}

void label_add_line(const OverlayContext *ui, float left, float top, const char *text, uint32_t color, float line) {
    float drop = fmaxf(roundf(line / 24), 1);
    text_add(ui->text, left + drop, top + drop, text, 0x0a101c00U | (color & 0xff) * 5 / 8);
    text_add(ui->text, left, top, text, color);
}

// False if the label is behind the camera or far off screen.
static bool place_label(const Label *label, const OverlayContext *ui, vec2s size, vec2s *corner) {
    if (!label->has_point) {
        vec2s inset = {{2 * ui->margin, 1.5f * ui->margin}};
        corner->x = inset.x + label->style.x * (ui->width - 2 * inset.x - size.x);
        corner->y = inset.y + label->style.y * (ui->height - 2 * inset.y - size.y);
        return true;
    }
    vec4s clip = glms_mat4_mulv(ui->to_clip, glms_vec4(vec3_from_keel(label->point), 1));
    corner->x = (0.5f + 0.5f * clip.x / clip.w) * ui->width - size.x / 2;
    corner->y = (0.5f - 0.5f * clip.y / clip.w) * ui->height - size.y;
    return clip.w > 0 && fabsf(clip.x) < 2 * clip.w && fabsf(clip.y) < 2 * clip.w;
}

// Also leaves this font face selected.
static vec2s measure(const OverlayContext *ui, const char *text, float line, bool is_bold) {
    text_set_face(ui->text, (int)line, is_bold);
    vec2s size = {0};
    for (const char *row = text; row; row = text_next_line(row)) {
        size = (vec2s){{fmaxf(size.x, text_width(ui->text, row)), size.y + line}};
    }
    return size;
}

static void draw_label(const Label *label, const char *text, const OverlayContext *ui) {
    const keel_text *style = &label->style;
    float line = roundf(style->scale * ui->line), room = ui->width - 4 * ui->margin;
    vec2s size = measure(ui, text, line, style->bold), corner;
    if (!label->has_point && size.x > room) {
        line = floorf(line * fmaxf(room / size.x, 0.5f));
        size = measure(ui, text, line, style->bold);
    }
    if (!place_label(label, ui, size, &corner)) {
        return;
    }
    if (style->panel && !label->has_point) {
        corner.y = overlay_clear_top(ui, (OverlayRect){corner.x, corner.y, size.x, size.y});
    }
    if (style->panel) {
        overlay_add_panel(ui, (OverlayRect){corner.x, corner.y, size.x, size.y}, style->panel);
    }
    float alignment = label->has_point ? 0.5f : glm_clamp_zo(style->x);
    for (const char *row = text; row; row = text_next_line(row), corner.y += line) {
        float left = corner.x + alignment * (size.x - text_width(ui->text, row));
        label_add_line(ui, left, corner.y, row, style->color, line);
    }
}

void labels_draw(Labels *labels, const OverlayContext *ui) {
    for (uint32_t i = 0; i < labels->labels.count; i++) {
        const Label *label = &labels->labels.items[i];
        OverlayPanels before = *ui->panels;
        draw_label(label, labels->characters.items + label->start, ui);
        if (label->has_point) {
            *ui->panels = before; // labels that follow the world must not displace other panels
        }
    }
    labels->labels.count = labels->characters.count = 0;
}

void labels_free(Labels *labels) {
    free(labels->labels.items);
    free(labels->characters.items);
}
