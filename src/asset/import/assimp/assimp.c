// Runs Assimp on a file, and then each step of converting its scene.
#include "asset/import/assimp/assimp_internal.h"
#include "base/vector.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>
#include <string.h>

uint32_t assimp_version(void) {
    return aiGetVersionMajor() << 16 | aiGetVersionMinor() << 8 | aiGetVersionPatch();
}

static const struct aiScene *assimp_read(const char *bytes, size_t size, ModelFormat format) {
    static const char *const extensions[] = {[FORMAT_FBX] = "fbx", [FORMAT_COLLADA] = "dae"};
    // No more than these: JoinIdenticalVertices welds vertices of different bones, and OptimizeGraph drops nodes.
    unsigned steps = aiProcess_Triangulate | aiProcess_GenSmoothNormals | aiProcess_SortByPType | aiProcess_FlipUVs;
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene =
        aiImportFileFromMemoryWithProperties(bytes, (unsigned)size, steps, extensions[format], settings);
    aiReleasePropertyStore(settings);
    if (!scene || !scene->mRootNode) {
        char *reason = text_sanitise(aiGetErrorString());
        error_set("it is damaged or unsupported: %.300s", reason ? reason : "");
        free(reason);
        return NULL;
    }
    return scene; // one that is flagged incomplete only lacks meshes, as a file of clips does
}

static int32_t metadata_integer(const struct aiMetadata *metadata, const char *key, int32_t fallback) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        if (strcmp(metadata->mKeys[i].data, key) == 0 && metadata->mValues[i].mType == AI_INT32) {
            return *(const int32_t *)metadata->mValues[i].mData;
        }
    }
    return fallback;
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

static const struct aiScene *read_fbx(Conversion *conversion, Bytes file) {
    const FbxEditor editors[] = {fbx_cluster_editor(&conversion->clusters), fbx_curve_editor(conversion->import), {0}};
    ByteWriter edited = {0};
    const struct aiScene *scene =
        fbx_rewrite(file, editors, &edited) ? assimp_read(edited.bytes.items, edited.bytes.count, FORMAT_FBX) : NULL;
    free(edited.bytes.items);
    return scene;
}

static const struct aiScene *read_collada(Conversion *conversion, char *contents, size_t size) {
    conversion->has_merged_clip = collada_merge_animations(contents);
    ByteWriter edited = {0};
    const struct aiScene *scene = collada_resample_curves(conversion->import, (Bytes){contents, size}, &edited)
                                      ? assimp_read(edited.bytes.items, edited.bytes.count, FORMAT_COLLADA)
                                      : NULL;
    free(edited.bytes.items);
    return scene;
}

bool assimp_import(Import *import, ModelFormat format, char *contents, size_t size) {
    Conversion conversion = {.import = import, .model = import->model, .format = format};
    conversion.scene = format == FORMAT_FBX ? read_fbx(&conversion, (Bytes){contents, size})
                                            : read_collada(&conversion, contents, size);
    bool ok = conversion.scene && convert_nodes(&conversion) && convert_materials(&conversion) &&
              convert_meshes(&conversion) && convert_clips(&conversion) && model_make_names_unique(import->model, NULL);
    if (ok) {
        convert_up_axis(&conversion);
    }
    aiReleaseImport(conversion.scene);
    free(conversion.sources);
    free(conversion.clusters.items);
    return ok;
}
