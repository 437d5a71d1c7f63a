// An import as flat bytes. One walk both writes and reads, so the two cannot drift apart.
#include "asset/import/import.h"
#include "asset/model/track.h"
#include "base/hash.h"

typedef struct Stream {
    ARRAY(char) written;
    const char *unread; // NULL when writing
    size_t unread_size;
    bool ok;
} Stream;

#define MOVE(stream, value) move_bytes(stream, &(value), sizeof(value))
#define MOVE_LIST(stream, items, count) move_list(stream, &(items), &(count), sizeof(__typeof__(*(items))))
#define MOVE_ARRAY(stream, items, count) move_array(stream, &(items), count, sizeof(*(items)))

static void move_bytes(Stream *stream, void *data, size_t size) {
    if (!stream->ok || size == 0) {
        return;
    }
    if (!stream->unread) {
        stream->ok = ARRAY_RESERVE(stream->written, stream->written.count + size);
        if (stream->ok) {
            memcpy(stream->written.items + stream->written.count, data, size);
            stream->written.count += (uint32_t)size;
        }
    } else if (size <= stream->unread_size) {
        memcpy(data, stream->unread, size);
        stream->unread += size;
        stream->unread_size -= size;
    } else {
        stream->ok = false;
    }
}

// Every item takes at least a byte of the stream, which bounds what a false count can allocate.
static void make_room(Stream *stream, void *items_pointer, size_t count, size_t item_size) {
    if (stream->unread) {
        void *items = stream->ok && count <= stream->unread_size ? allocate(count, item_size) : NULL;
        memcpy(items_pointer, &items, sizeof items);
        stream->ok = items != NULL;
    }
}

// A count, and room for items that the caller then moves one by one.
static void move_list(Stream *stream, void *items_pointer, uint32_t *count, size_t item_size) {
    MOVE(stream, *count);
    make_room(stream, items_pointer, *count, item_size);
    if (stream->unread && !stream->ok) {
        *count = 0;
    }
}

// Items that hold no pointers.
static void move_array(Stream *stream, void *items_pointer, size_t count, size_t item_size) {
    make_room(stream, items_pointer, count, item_size);
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    move_bytes(stream, items, count * item_size);
}

static void move_text(Stream *stream, char **text) {
    uint32_t size = stream->unread ? 0 : (uint32_t)strlen(*text) + 1;
    MOVE(stream, size);
    MOVE_ARRAY(stream, *text, size);
    stream->ok = stream->ok && size > 0 && (*text)[size - 1] == '\0';
}

static void move_flag(Stream *stream, bool *flag) {
    uint8_t byte = *flag;
    MOVE(stream, byte);
    *flag = byte != 0;
}

static void move_track(Stream *stream, ModelTrack *track, TrackKind kind) {
    MOVE(stream, track->key_count);
    MOVE_ARRAY(stream, track->times, track->key_count);
    MOVE_ARRAY(stream, track->values, (size_t)track->key_count * kind);
}

static void move_clip(Stream *stream, ModelClip *clip) {
    move_text(stream, &clip->name);
    MOVE(stream, clip->duration);
    MOVE_LIST(stream, clip->channels, clip->channel_count);
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        MOVE(stream, clip->channels[i].node);
        move_track(stream, &clip->channels[i].translation, TRACK_VECTOR);
        move_track(stream, &clip->channels[i].rotation, TRACK_ROTATION);
        move_track(stream, &clip->channels[i].scale, TRACK_VECTOR);
    }
}

static void move_mesh(Stream *stream, ModelMesh *mesh) {
    MOVE(stream, mesh->node);
    MOVE(stream, mesh->material);
    move_flag(stream, &mesh->is_skinned);
    MOVE(stream, mesh->vertex_count);
    MOVE(stream, mesh->index_count);
    MOVE_ARRAY(stream, mesh->vertices, mesh->vertex_count);
    MOVE_ARRAY(stream, mesh->indices, mesh->index_count);
}

static void move_model(Stream *stream, Model *model) {
    MOVE(stream, model->upright);
    MOVE_LIST(stream, model->nodes, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        move_text(stream, &model->nodes[i].name);
        MOVE(stream, model->nodes[i].parent);
        move_flag(stream, &model->nodes[i].is_joint);
        MOVE(stream, model->nodes[i].rest);
    }
    MOVE(stream, model->binding_count);
    MOVE_ARRAY(stream, model->bindings, model->binding_count);
    MOVE(stream, model->material_count);
    MOVE_ARRAY(stream, model->materials, model->material_count);
    MOVE_LIST(stream, model->meshes, model->mesh_count);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        move_mesh(stream, &model->meshes[i]);
    }
    MOVE_LIST(stream, model->images, model->image_count);
    for (uint32_t i = 0; i < model->image_count; i++) {
        ModelImage *image = &model->images[i];
        MOVE(stream, image->width);
        MOVE(stream, image->height);
        move_array(stream, &image->pixels, (size_t)image->width * image->height, 4);
    }
    MOVE_LIST(stream, model->clips, model->clip_count);
    for (uint32_t i = 0; i < model->clip_count; i++) {
        move_clip(stream, &model->clips[i]);
    }
}

static void move_import(Stream *stream, Import *import) {
    MOVE_LIST(stream, import->warnings.items, import->warnings.count);
    for (uint32_t i = 0; i < import->warnings.count; i++) {
        move_text(stream, &import->warnings.items[i]);
    }
    MOVE_LIST(stream, import->side_files.items, import->side_files.count);
    for (uint32_t i = 0; i < import->side_files.count; i++) {
        move_text(stream, &import->side_files.items[i].name);
        MOVE(stream, import->side_files.items[i].hash);
    }
    move_model(stream, import->model);
}

char *import_pack(Import *import, size_t *size) {
    Stream stream = {.ok = true};
    move_import(&stream, import);
    uint64_t checksum = hash_bytes(HASH_START, stream.written.items, stream.written.count);
    MOVE(&stream, checksum);
    if (!stream.ok) {
        free(stream.written.items);
        return NULL;
    }
    *size = stream.written.count;
    return stream.written.items;
}

bool import_unpack(Import *import, const char *bytes, size_t size) {
    uint64_t checksum = 0;
    *import = (Import){.model = NEW(Model, 1)};
    if (!import->model) {
        return false;
    }
    Stream stream = {.unread = bytes};
    if (size >= sizeof checksum) {
        stream.unread_size = size - sizeof checksum;
        memcpy(&checksum, bytes + stream.unread_size, sizeof checksum);
        stream.ok = checksum == hash_bytes(HASH_START, bytes, stream.unread_size);
    }
    move_import(&stream, import);
    if (!stream.ok || stream.unread_size > 0) {
        return FAIL("the imported model is damaged, or too large for the memory");
    }
    return model_check(import->model);
}
