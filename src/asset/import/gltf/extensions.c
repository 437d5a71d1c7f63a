// Warns of the extensions that are ignored, and refuses a file whose shape depends on one.
#include "asset/import/gltf/gltf_internal.h"
#include "base/ascii.h"

enum { MAX_WARNINGS = 16 };

static bool is_read(const char *name) {
    return is_listed(name, strcmp,
                     TEXTS("EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp",
                           "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_materials_emissive_strength",
                           "KHR_materials_pbrSpecularGlossiness", "KHR_materials_transmission", "KHR_materials_unlit",
                           "KHR_mesh_quantization", "KHR_texture_transform", "VRM", "VRMC_springBone", "VRMC_vrm",
                           "VRMC_vrm_animation"));
}

// Metadata, and the fine points that Blender writes for nearly every material. A VRM's toon shading has a fallback.
static bool is_negligible(const char *name) {
    return starts_with(name, "KHR_xmp") ||
           is_listed(name, strcmp, TEXTS("KHR_materials_ior", "KHR_materials_specular", "VRMC_materials_mtoon"));
}

static bool changes_only_looks(const char *name) {
    return strstr(name, "_material") || strstr(name, "_texture") || strstr(name, "_lights") ||
           strstr(name, "_techniques");
}

static bool warn_ignored(Gltf *gltf, const char *name) {
    char *shown = text_sanitise(name);
    char *warning = shown ? text_format("the extension %.80s is not supported, so it is ignored", shown) : NULL;
    bool ok =
        warning && (gltf->import->warnings.count >= MAX_WARNINGS || text_list_add(&gltf->import->warnings, warning));
    free(warning);
    free(shown);
    return ok;
}

static bool check_list(Gltf *gltf, json_object *names, bool is_required) {
    for (uint32_t i = 0; i < gltf_length(names); i++) {
        const char *name = gltf_at(names, i) ? json_object_get_string(gltf_at(names, i)) : "null";
        if (is_read(name) || is_negligible(name)) {
            continue;
        }
        if (is_required && !changes_only_looks(name)) {
            return FAIL("it requires %s, which is not supported: export it without that extension", name);
        }
        if (!warn_ignored(gltf, name)) {
            return false;
        }
    }
    return true;
}

bool gltf_check_extensions(Gltf *gltf) {
    return check_list(gltf, gltf_get(gltf->root, "extensionsRequired"), true) &&
           check_list(gltf, gltf_get(gltf->root, "extensionsUsed"), false);
}
