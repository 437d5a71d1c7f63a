// Recognises a file by its content, repairs it, and runs Assimp on it.
#include "asset/import/convert.h"

#include "base/vector.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

enum { FBX_VERSION_OFFSET = 23, OLDEST_FBX = 7100 };

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool fbx_version_check(unsigned long version) {
    return version >= OLDEST_FBX ||
           FAIL("it is FBX version %lu, which is too old: export it as FBX 2011 or later, or as glTF", version);
}

static bool recognise(const char *contents, size_t size, ModelFormat *format) {
    if (size == 0) {
        return FAIL("the file is empty");
    }
    const char *text = contents + (starts_with(contents, "\xEF\xBB\xBF") ? 3 : 0);
    text += strspn(text, " \t\r\n");
    if (starts_with(contents, "glTF") || text[0] == '{') {
        *format = FORMAT_GLTF;
        return true;
    }
    if (text[0] == '<' && strstr(text, "<COLLADA")) {
        *format = FORMAT_COLLADA;
        return true;
    }
    *format = FORMAT_FBX;
    if (starts_with(contents, "Kaydara FBX Binary")) {
        uint32_t version = 0;
        return (size >= FBX_VERSION_OFFSET + sizeof version || FAIL("it is cut short inside its header")) &&
               memcpy(&version, contents + FBX_VERSION_OFFSET, sizeof version) && fbx_version_check(version);
    }
    const char *version = strstr(text, "FBXVersion:");
    if (version) {
        return fbx_version_check(strtoul(version + strlen("FBXVersion:"), NULL, 10));
    }
    if (starts_with(contents, "INTERQUAKEMODEL")) {
        return FAIL("it is IQM, whose bones cannot be imported: convert it to glTF");
    }
    if (starts_with(text, "version https://git-lfs")) {
        return FAIL("it is only a Git LFS pointer: fetch the model with `git lfs pull`");
    }
    return FAIL("it is not a glTF, GLB, FBX or COLLADA model");
}

static const struct aiScene *assimp_read(const char *bytes, size_t size, ModelFormat format) {
    static const char *const extensions[] = {[FORMAT_GLTF] = "glb", [FORMAT_FBX] = "fbx", [FORMAT_COLLADA] = "dae"};
    // No more than these: JoinIdenticalVertices welds vertices of different joints, and OptimizeGraph drops nodes.
    unsigned steps = aiProcess_Triangulate | aiProcess_GenSmoothNormals | aiProcess_SortByPType | aiProcess_FlipUVs;
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene =
        aiImportFileFromMemoryWithProperties(bytes, (unsigned)size, steps, extensions[format], settings);
    aiReleasePropertyStore(settings);
    if (!scene || !scene->mRootNode) {
        char *reason = convert_text(aiGetErrorString());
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

bool import_run(Import *import, const char *path, char *contents, size_t size) {
    Gltf gltf = {0};
    import->model = NEW(Model, 1);
    Conversion conversion = {.import = import, .model = import->model, .path = path, .gltf = &gltf};
    Bytes file = {contents, size};
    bool ok = import->model && recognise(contents, size, &conversion.format);
    if (ok && conversion.format == FORMAT_GLTF) {
        ok = gltf_normalise(&gltf, import, path, contents, size);
        file = gltf.glb;
    } else if (ok && conversion.format == FORMAT_COLLADA) {
        conversion.has_loose_clip = collada_join_animations(contents);
    }
    conversion.scene = ok ? assimp_read(file.data, file.size, conversion.format) : NULL;
    ok = conversion.scene && convert_nodes(&conversion) && convert_materials(&conversion) &&
         convert_meshes(&conversion) && convert_clips(&conversion) && convert_names(&conversion);
    if (ok) {
        convert_up_axis(&conversion);
    }
    aiReleaseImport(conversion.scene);
    free(conversion.sources);
    gltf_free(&gltf);
    return ok;
}
