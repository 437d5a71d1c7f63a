#include "asset/import/texture.h"

#include "asset/image/picture.h"
#include "base/hash.h"
#include "base/limits.h"
#include "io/file.h"

#include <inttypes.h>
#include <json_object.h>
#include <math.h>
#include <string.h>

// Takes ownership of the pixels.
static bool add_image(Import *import, ModelImage added, int32_t *image) {
    Model *model = import->model;
    if (!added.pixels ||
        !array_reserve(&model->images, &import->image_capacity, (size_t)model->image_count + 1, sizeof added)) {
        free(added.pixels);
        return false;
    }
    model->images[model->image_count] = added;
    *image = (int32_t)model->image_count++;
    return true;
}

static bool recall(const Import *import, const char *key, int32_t *image) {
    json_object *known = NULL;
    bool is_known = json_object_object_get_ex(import->textures, key, &known);
    *image = is_known ? json_object_get_int(known) : -1;
    return is_known;
}

static bool remember(Import *import, const char *key, int32_t image) {
    import->textures = import->textures ? import->textures : json_object_new_object();
    json_object *known = import->textures ? json_object_new_int(image) : NULL;
    if (!known || json_object_object_add(import->textures, key, known) != 0) {
        json_object_put(known);
        return FAIL("out of memory");
    }
    return true;
}

// Exporters often write a path from the artist's machine, so the model's own folder is searched too.
static char *read_external(Import *import, const char *name, size_t *size) {
    static const char *const folders[] = {"", "textures/", "../textures/", "../texture/"};
    char *bytes = import_side_file(import, name, size);
    for (size_t i = 0; !bytes && i < COUNT_OF(folders); i++) {
        char *nearby = text_format("%s%s", folders[i], path_name(name));
        bytes = nearby ? import_side_file(import, nearby, size) : NULL;
        free(nearby);
    }
    return bytes;
}

static bool leave_out(Import *import, const char *name) {
    char *shown = text_sanitise(name);
    bool ok = shown && IMPORT_WARN(import, "texture \"%s\": %s, so it is left out", shown, keel_last_error());
    free(shown);
    return ok;
}

static bool decode(Import *import, const char *name, Bytes file, int32_t *image) {
    ModelImage decoded = {0};
    if (picture_size(file.data, file.size, &decoded.width, &decoded.height)) {
        bool fits = (MAX(decoded.width, decoded.height) <= MAX_IMAGE_SIDE ||
                     FAIL("it is %u by %u pixels, and the limit is %d a side", decoded.width, decoded.height,
                          MAX_IMAGE_SIDE)) &&
                    import_charge(import, (size_t)decoded.width * decoded.height + file.size / 4, 4);
        if (!fits) {
            return leave_out(import, name);
        }
        decoded.pixels = picture_decode(file.data, file.size);
    }
    const char *foreign = decoded.pixels ? NULL : picture_foreign_kind(file.data, file.size);
    if (foreign) {
        error_set("it is %s, which is not supported", foreign);
        return leave_out(import, name);
    }
    return add_image(import, decoded, image) || FAIL_IN("texture \"%s\"", name);
}

bool import_texture(Import *import, const char *name, Bytes embedded, int32_t *image) {
    if (recall(import, name, image)) {
        return true;
    }
    Bytes file = embedded;
    char *external = file.data ? NULL : read_external(import, name, &file.size);
    file.data = external ? external : file.data;
    if (!file.data) {
        error_set("the file is missing");
    }
    bool ok = file.data ? decode(import, name, file, image) : leave_out(import, name);
    free(external);
    return ok && remember(import, name, *image);
}

const uint8_t *image_pixel(const ModelImage *image, float u, float v) {
    static const uint8_t white[4] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    if (!image) {
        return white;
    }
    size_t x = (size_t)((u - floorf(u)) * (float)image->width), y = (size_t)((v - floorf(v)) * (float)image->height);
    return &image->pixels[4 * (MIN(y, image->height - 1) * image->width + MIN(x, image->width - 1))];
}

static bool make_image(Import *import, ImageRecipe recipe, int32_t *image) {
    const ModelImage *sources[2] = {0};
    ModelImage made = {.width = 1, .height = 1};
    for (int i = 0; i < 2; i++) {
        if (recipe.sources[i] >= 0) {
            sources[i] = &import->model->images[recipe.sources[i]];
            made.width = MAX(made.width, sources[i]->width);
            made.height = MAX(made.height, sources[i]->height);
        }
    }
    size_t count = (size_t)made.width * made.height;
    made.pixels = import_charge(import, count, 4) ? allocate(count, 4) : NULL;
    for (size_t y = 0; made.pixels && y < made.height; y++) {
        for (size_t x = 0; x < made.width; x++) {
            recipe.make(sources, ((float)x + 0.5F) / (float)made.width, ((float)y + 0.5F) / (float)made.height,
                        recipe.user, &made.pixels[4 * (y * made.width + x)]);
        }
    }
    return add_image(import, made, image);
}

bool import_derive_image(Import *import, ImageRecipe recipe, int32_t *image) {
    char *key = text_format("\n%s %d %d %" PRIx64, recipe.name, recipe.sources[0], recipe.sources[1],
                            recipe.user ? hash_checksum(recipe.user, recipe.user_size) : 0);
    bool ok =
        key && (recall(import, key, image) || (make_image(import, recipe, image) && remember(import, key, *image)));
    free(key);
    return ok;
}

static void copy_pixel(const ModelImage *const sources[2], float u, float v, const void *user, uint8_t out[4]) {
    (void)user;
    memcpy(out, image_pixel(sources[0], u, v), 4);
}

bool import_copy_image(Import *import, int32_t source, int32_t *image) {
    return import_derive_image(import, (ImageRecipe){"copy", copy_pixel, .sources = {source, -1}}, image);
}
