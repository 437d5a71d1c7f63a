#include "asset/image/hdr_image.h"

#include "io/file.h"

#include <stb_image.h>

bool hdr_image_load(const char *path, HdrImage *image) {
    size_t size = 0;
    char *bytes = file_read(path, &size);
    *image = (HdrImage){0};
    if (!bytes) {
        return false;
    }
    int width = 0, height = 0;
    stbi_set_flip_vertically_on_load_thread(0);
    float *pixels = stbi_loadf_from_memory((const stbi_uc *)bytes, (int)size, &width, &height, NULL, 3);
    *image = (HdrImage){(uint32_t)width, (uint32_t)height, pixels};
    free(bytes);
    return pixels || FAIL("%s: it is not a readable image (%s)", path, stbi_failure_reason());
}
