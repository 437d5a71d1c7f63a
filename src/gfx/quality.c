#include "gfx/quality.h"

#include "base/memory.h"
#include "gfx/canvas_internal.h"

#include <string.h>

static const Quality LOW = {
    .most_pixels = 1024 * 640, .shadow_size = 1024, .shadow_taps = 1, .shadow_reach = 14, .fine_pixels = 20};
static const Quality HIGH = {
    .samples = 4, .shadow_size = 4096, .shadow_taps = 3, .shadow_reach = 36, .fine_pixels = 10, .blends_mipmaps = true};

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
    return canvas->is_slow ? LOW : HIGH;
}
