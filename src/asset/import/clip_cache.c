// Stores clips as an import of a model that has only its nodes, so that an entry is checked as any other is.
#include "asset/import/clip_cache.h"

#include "asset/import/import.h"
#include "asset/import/load.h"
#include "base/hash.h"
#include "io/file.h"
#include "platform/cache_folder.h"
#include "platform/platform.h"

static const uint64_t cache_limit = UINT64_C(1) << 28; // bytes

static char *entry_path(uint64_t key) {
    const uint64_t parts[] = {model_importer_version(), key};
    return platform_cache_path("clips", HASH_VALUE(HASH_START, parts), "clips");
}

bool clip_cache_read(uint64_t key, const Model *model, ModelClip *clips, uint32_t count) {
    char *entry = entry_path(key);
    size_t size = 0;
    char *bytes = entry && platform_is_file(entry) ? file_peek(entry, &size) : NULL;
    Import import = {0};
    bool ok = bytes && import_deserialise(&import, bytes, size) && import.model->node_count == model->node_count &&
              import.model->clip_count == count;
    for (uint32_t i = 0; ok && i < count; i++) {
        ModelClip *read = &import.model->clips[i];
        clips[i].duration = read->duration;
        clips[i].channel_count = read->channel_count;
        clips[i].channels = read->channels;
        read->channel_count = 0;
        read->channels = NULL;
    }
    if (ok) {
        cache_folder_note_use(entry);
    }
    import_free(&import);
    free(bytes);
    free(entry);
    return ok;
}

void clip_cache_write(uint64_t key, const Model *model, const ModelClip *clips, uint32_t count) {
    static char no_name[] = "";
    Model bare = {
        .node_count = model->node_count, .clip_count = count, .nodes = model->nodes, .clips = NEW(ModelClip, count)};
    for (uint32_t i = 0; bare.clips && i < count; i++) {
        bare.clips[i] = (ModelClip){no_name, clips[i].duration, clips[i].channel_count, .channels = clips[i].channels};
    }
    size_t size = 0;
    char *entry = entry_path(key),
         *bytes = entry && bare.clips ? import_serialise(&(Import){.model = &bare}, &size) : NULL;
    if (bytes) {
        model_cache_write(entry, bytes, size, cache_limit);
    }
    free(bytes);
    free(entry);
    free(bare.clips);
}
