// The overlay's palette, in sRGB as 0xRRGGBBAA.
#pragma once

#include <stdint.h>

static const uint32_t PANEL = 0x121a26b4, BRIGHT = 0xffffffff, DIM = 0xc3cfddff, ACCENT = 0xffd47eff;
