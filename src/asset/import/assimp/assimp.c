// Runs Assimp on a file, and then each step of converting its scene.
#include "asset/import/assimp/assimp_internal.h"
#include "base/vector.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>
#include <string.h>

// An OBJ file with no normals is often a box or a building, whose edges should stay sharp.
static const float CREASE_DEGREES = 50;

uint32_t assimp_version(void) {
    return aiGetVersionMajor() << 16 | aiGetVersionMinor() << 8 | aiGetVersionPatch();
}

static const struct aiScene *assimp_read(Conversion *conversion, Bytes file) {
    ModelFormat format = conversion->format;
    static const char *const extensions[] = {[FORMAT_FBX] = "fbx", [FORMAT_COLLADA] = "dae", [FORMAT_BVH] = "bvh"};
    // No more than these: JoinIdenticalVertices welds vertices of different bones, and OptimizeGraph drops nodes.
    unsigned steps = aiProcess_Triangulate | aiProcess_GenSmoothNormals | aiProcess_SortByPType | aiProcess_FlipUVs;
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    if (format == FORMAT_OBJ) {
        aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_DEGREES);
    }
    const struct aiScene *scene =
        format == FORMAT_OBJ
            ? obj_read(conversion, file, steps, settings)
            : aiImportFileFromMemoryWithProperties(file.data, (unsigned)file.size, steps, extensions[format], settings);
    aiReleasePropertyStore(settings);
    if (!scene || !scene->mRootNode) {
        char *reason = text_sanitise(aiGetErrorString());
        // A BVH's errors start with the name that Assimp makes up for a file in memory, and the line.
        const char *line = reason && format == FORMAT_BVH ? strstr(reason, ".bvh:") : NULL;
        error_set("it is damaged or unsupported: %s%.300s", line ? "line " : "",
                  line     ? line + strlen(".bvh:")
                  : reason ? reason
                           : "");
        free(reason);
        return NULL;
    }
    return scene; // one that is flagged incomplete only lacks meshes, as a file of clips does
}

static const void *metadata_find(const struct aiMetadata *metadata, const char *key, aiMetadataType type) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        if (strcmp(metadata->mKeys[i].data, key) == 0 && metadata->mValues[i].mType == type) {
            return metadata->mValues[i].mData;
        }
    }
    return NULL;
}

static int32_t metadata_integer(const struct aiMetadata *metadata, const char *key, int32_t fallback) {
    const int32_t *value = metadata_find(metadata, key, AI_INT32);
    return value ? *value : fallback;
}

// Assimp turns COLLADA upright itself, but only reports FBX's up axis.
static void convert_up_axis(const Conversion *conversion) {
    const struct aiMetadata *metadata = conversion->format == FORMAT_FBX ? conversion->scene->mMetaData : NULL;
    int32_t axis = metadata_integer(metadata, "UpAxis", 1);
    vec3s up = {0};
    up.raw[axis == 0 || axis == 2 ? axis : 1] = metadata_integer(metadata, "UpAxisSign", 1) < 0 ? -1 : 1;
    versors turn = glms_quat_from_vecs(up, (vec3s){{0, 1, 0}});
    memcpy(conversion->model->upright, turn.raw, sizeof turn.raw);
}

static const struct aiScene *read_fbx(Conversion *conversion, char *contents, size_t size) {
    const Bytes file = {contents, size};
    const FbxEditor editors[] = {fbx_cluster_editor(&conversion->clusters),
                                 fbx_curve_editor(conversion->import),
                                 fbx_shape_editor(&conversion->shapes),
                                 {0}};
    ByteWriter edited = {0};
    const struct aiScene *scene = fbx_mark_twins(contents, size, &conversion->twins) &&
                                          fbx_read_shapes(file, &conversion->shapes) &&
                                          fbx_rewrite(file, editors, &edited)
                                      ? assimp_read(conversion, (Bytes){edited.bytes.items, edited.bytes.count})
                                      : NULL;
    const struct aiString *creator =
        scene ? metadata_find(scene->mMetaData, "SourceAsset_Generator", AI_AISTRING) : NULL;
    conversion->is_from_pbr_blender = creator && is_pbr_blender(creator->data);
    free(edited.bytes.items);
    return scene;
}

static const struct aiScene *read_collada(Conversion *conversion, char *contents, size_t size) {
    collada_trim_colors(contents);
    conversion->has_merged_clip = collada_merge_animations(contents);
    ByteWriter edited = {0};
    const struct aiScene *scene = collada_resample_curves(conversion->import, (Bytes){contents, size}, &edited)
                                      ? assimp_read(conversion, (Bytes){edited.bytes.items, edited.bytes.count})
                                      : NULL;
    free(edited.bytes.items);
    return scene;
}

// Assimp refuses a byte-order mark.
static const struct aiScene *read_bvh(Conversion *conversion, char *contents, size_t size) {
    size_t start = strcspn(contents, "H");
    conversion->model->is_capture = true;
    bvh_repair(contents + start);
    const struct aiScene *scene = assimp_read(conversion, (Bytes){contents + start, size - start});
    if (scene && scene->mNumAnimations > 0 &&
        !bvh_check_motion(conversion->import, contents + start, scene->mAnimations[0]->mTicksPerSecond)) {
        aiReleaseImport(scene);
        return NULL;
    }
    return scene;
}

bool assimp_import(Import *import, ModelFormat format, char *contents, size_t size) {
    Conversion conversion = {.import = import, .model = import->model, .format = format};
    conversion.scene = format == FORMAT_FBX       ? read_fbx(&conversion, contents, size)
                       : format == FORMAT_COLLADA ? read_collada(&conversion, contents, size)
                       : format == FORMAT_BVH     ? read_bvh(&conversion, contents, size)
                                                  : assimp_read(&conversion, (Bytes){contents, size});
    bool ok = conversion.scene && convert_nodes(&conversion) && convert_materials(&conversion) &&
              convert_meshes(&conversion) && convert_clips(&conversion) && import_finish_materials(import) &&
              model_make_names_unique(import->model, NULL);
    if (ok) {
        convert_up_axis(&conversion);
    }
    aiReleaseImport(conversion.scene);
    free(conversion.sources);
    free(conversion.clusters.items);
    free(conversion.twins.items);
    free(conversion.uv_plans);
    free(conversion.morph_sources.items);
    fbx_shapes_free(&conversion.shapes);
    return ok;
}
