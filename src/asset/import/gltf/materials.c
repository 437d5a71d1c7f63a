// Reads a material's base colour and its texture.
#include "asset/import/gltf/gltf_internal.h"
#include "base/path.h"

static json_object *specular_glossiness(json_object *material) {
    return gltf_get(gltf_get(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
}

json_object *gltf_color_texture(json_object *material) {
    json_object *texture = gltf_get(gltf_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    return texture ? texture : gltf_get(specular_glossiness(material), "diffuseTexture");
}

static bool read_texture(Gltf *gltf, json_object *texture_info, int32_t *image) {
    json_object *texture = gltf_follow(gltf, "textures", gltf_get(texture_info, "index"));
    json_object *index = gltf_get(texture, "source");
    json_object *source = index ? gltf_follow(gltf, "images", index) : NULL;
    if (!source) {
        return texture && !index; // only an extension gives this texture an image
    }
    Bytes embedded = gltf->images[json_object_get_int(index)];
    char *name = embedded.data ? text_format("images[%d]", json_object_get_int(index))
                               : gltf_uri_to_path(gltf_text(source, "uri"));
    use_forward_slashes(name);
    bool ok = name && import_texture(gltf->import, name, embedded, image);
    free(name);
    return ok;
}

// The specular-glossiness extension takes precedence over the metallic-roughness values.
bool gltf_read_material(Gltf *gltf, uint32_t index) {
    json_object *source = gltf_at(gltf_get(gltf->root, "materials"), index), *extension = specular_glossiness(source);
    json_object *texture = gltf_get(extension, "diffuseTexture");
    texture = texture ? texture : gltf_color_texture(source);
    ModelMaterial *material = &gltf->import->model->materials[index];
    gltf_floats(extension ? gltf_get(extension, "diffuseFactor")
                          : gltf_get(gltf_get(source, "pbrMetallicRoughness"), "baseColorFactor"),
                material->color, 4);
    if (!gltf_text(source, "alphaMode") || gltf_text_is(source, "alphaMode", "OPAQUE")) {
        material->color[3] = 1;
    }
    return !texture || read_texture(gltf, texture, &material->maps[MAP_COLOR].image) || FAIL_IN("materials[%u]", index);
}
