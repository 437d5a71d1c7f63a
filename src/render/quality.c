#include "render/quality.h"

#include "base/memory.h"

#include <string.h>

static const Quality LOW = {.max_pixels = 1024 * 640,
                            .max_lit_pixels = 960 * 540,
                            .max_shadowed_pixels = 768 * 432,
                            .shadow_size = 1024,
                            .shadow_taps = 1,
                            .shadow_radius = 14,
                            .lod_pixels = 20,
                            .shadowed_lights = 3,
                            .light_shadow_size = 256,
                            .bloom_divisor = 4,
                            .has_simple_brdf = true,
                            .keeps_still_shadows = true};
static const Quality HIGH = {.samples = 4,
                             .shadow_size = 4096,
                             .shadow_taps = 3,
                             .shadow_radius = 36,
                             .lod_pixels = 10,
                             .shadowed_lights = 8,
                             .light_shadow_size = 512,
                             .bloom_divisor = 2,
                             .is_trilinear = true,
                             .has_cascades = true,
                             .has_ambient_occlusion = true};

Quality quality_choose(const Canvas *canvas) {
    const char *asked = getenv("KEEL_QUALITY");
    if (asked && strcmp(asked, "low") == 0) {
        return LOW;
    }
    if (asked && strcmp(asked, "high") == 0) {
        return HIGH;
    }
    if (asked && *asked) {
        log_warning("KEEL_QUALITY is \"%s\", which is ignored: use \"low\" or \"high\"", asked);
    }
    return canvas_is_software(canvas) ? LOW : HIGH;
}
