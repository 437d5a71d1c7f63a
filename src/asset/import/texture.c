// Finds texture files, and decodes images with stb_image.
#include "asset/import/import.h"

#include "base/limits.h"
#include "io/file.h"

#include <json_object.h>
#include <limits.h>
#include <stb_image.h>
#include <string.h>

static bool image_decode(Import *import, Bytes file, ModelImage *image) {
    const stbi_uc *bytes = (const stbi_uc *)file.data;
    int width = 0, height = 0, length = (int)MIN(file.size, INT_MAX);
    bool has_size = stbi_info_from_memory(bytes, length, &width, &height, NULL);
    if (has_size && MAX(width, height) > MAX_IMAGE_SIDE) {
        return FAIL("it is %d by %d pixels, and the limit is %d a side", width, height, MAX_IMAGE_SIDE);
    }
    if (has_size && !import_charge(import, (size_t)llabs((long long)width * height), 4)) {
        return false;
    }
    stbi_set_flip_vertically_on_load_thread(0); // the calling program may have set it
    uint8_t *pixels = stbi_load_from_memory(bytes, length, &width, &height, NULL, 4);
    *image = (ModelImage){(uint32_t)width, (uint32_t)height, .pixels = pixels};
    return pixels || FAIL("it is not a readable image (%s)", stbi_failure_reason());
}

// Exporters often write a path from the artist's machine, so the model's own folder is searched too.
static char *read_external(Import *import, const char *name, size_t *size) {
    static const char *const folders[] = {"", "textures/", "Textures/"};
    char *bytes = import_side_file(import, name, size);
    for (size_t i = 0; !bytes && i < COUNT_OF(folders); i++) {
        char *nearby = text_format("%s%s", folders[i], path_name(name));
        bytes = nearby ? import_side_file(import, nearby, size) : NULL;
        free(nearby);
    }
    return bytes;
}

bool import_texture(Import *import, const char *name, Bytes embedded, int32_t *image) {
    json_object *known = NULL;
    if (json_object_object_get_ex(import->textures, name, &known)) {
        *image = json_object_get_int(known);
        return true;
    }
    Model *model = import->model;
    Bytes file = embedded;
    char *external = file.data ? NULL : read_external(import, name, &file.size);
    file.data = external ? external : file.data;
    bool is_read = (file.data || FAIL("the file is missing")) && import_charge(import, embedded.size, 1) &&
                   image_decode(import, file, &model->images[model->image_count]);
    free(external);
    *image = is_read ? (int32_t)model->image_count++ : -1;
    import->textures = import->textures ? import->textures : json_object_new_object();
    known = import->textures ? json_object_new_int(*image) : NULL;
    if (!known || json_object_object_add(import->textures, name, known) != 0) {
        json_object_put(known);
        return FAIL("out of memory");
    }
    return is_read ||
           IMPORT_WARN(import, "texture \"%s\": %s, so the material's colour is used instead", name, keel_last_error());
}
