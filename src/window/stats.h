// The frame rate, and the chart of time by stage.
#pragma once

#include "render/renderer.h"
#include "world/world.h"

// Starts zeroed.
typedef struct FrameRate {
    double since; // s
    uint32_t frames;
    double frames_a_second;
} FrameRate;

void stats_count_frame(FrameRate *rate, double now);
// Writes two lines: the frame rate and the device.
void stats_describe(const FrameRate *rate, const DeviceInfo *device, char *text, size_t size);
// Draws on the right side, below any panels that are there.
void stats_draw_stages(const OverlayContext *ui, const Profile *profile);
