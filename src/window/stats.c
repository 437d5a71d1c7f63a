// Measures the frame rate, and draws the chart of time by stage.
#include "window/stats.h"

#include "render/overlay_colors.h"

#include <stdio.h>
#include <string.h>

static const double rate_period = 0.5; // s over which frames are counted
static const uint32_t BAR = 0x58b8e88c;

void stats_count_frame(FrameRate *rate, double now) {
    rate->frames++;
    if (now - rate->since >= rate_period) {
        *rate = (FrameRate){now, 0, rate->since > 0 ? rate->frames / (now - rate->since) : 0};
    }
}

void stats_describe(const FrameRate *rate, const DeviceInfo *device, char *text, size_t size) {
    enum { LONGEST_NAME = 28 };
    snprintf(text, size, "%.0f fps, physics on %s\n%.*s%s", rate->frames_a_second, device->kind, LONGEST_NAME,
             device->name, strlen(device->name) > LONGEST_NAME ? "..." : "");
}

static void add_row(const OverlayContext *ui, float left, float right, float top, const char *name, double seconds,
                    uint32_t color) {
    char number[32];
    snprintf(number, sizeof number, "%.2f ms", 1000 * seconds);
    text_add(ui->text, left, top, name, color);
    text_add(ui->text, right - text_width(ui->text, number), top, number, color);
}

void stats_draw_stages(const OverlayContext *ui, const Profile *profile) {
    double total = 0;
    for (uint32_t i = 0; i < profile->count; i++) {
        total += profile->seconds[i];
    }
    // In a short window the chart shrinks, as far as it stays readable, to leave room for the game's text.
    float fitted = floorf((0.62f * ui->height - 4 * ui->line) / (float)(profile->count + 1));
    float line = roundf(fminf(0.85f * ui->line, fmaxf(fitted, 0.55f * ui->line))), width = 11 * line;
    float right = ui->width - 2 * ui->margin, left = right - width;
    text_set_face(ui->text, (int)line, true);
    float height = (float)(profile->count + 1) * line;
    // Only the first row is tested against other panels, since a tall chart would otherwise be moved up.
    float top = overlay_clear_top(ui, (OverlayRect){left, 1.5f * ui->margin, width, line});
    overlay_add_panel(ui, (OverlayRect){left, top, width, height}, PANEL);
    add_row(ui, left, right, top, "tick", total, ACCENT);
    text_set_face(ui->text, (int)line, false);
    for (uint32_t i = 0; i < profile->count; i++) {
        top += line;
        text_add_panel(ui->text, left, top + 1, width * (float)(profile->seconds[i] / fmax(total, 1e-9)), line - 2,
                       BAR);
        add_row(ui, left, right, top, profile->names[i], profile->seconds[i], BRIGHT);
    }
}
