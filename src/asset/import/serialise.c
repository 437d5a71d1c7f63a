// Serialises an import. The same functions write and read, so the two layouts cannot differ.
#include "asset/import/import.h"

#include "asset/import/mesh.h"
#include "asset/model/track.h"
#include "base/bytes.h"
#include "base/hash.h"

typedef struct Stream {
    bool is_reading;
    ByteReader reader;
    ByteWriter writer;
} Stream;

#define TRANSFER(stream, value) transfer_bytes(stream, &(value), sizeof(value))
#define TRANSFER_LIST(stream, items, count) transfer_list(stream, &(items), &(count), sizeof(__typeof__(*(items))))
#define TRANSFER_ARRAY(stream, items, count) transfer_array(stream, &(items), count, sizeof(*(items)))

static void transfer_bytes(Stream *stream, void *data, size_t size) {
    if (size == 0) {
        return;
    }
    if (!stream->is_reading) {
        bytes_put(&stream->writer, data, size);
    } else if (!stream->reader.failed) {
        bytes_get(&stream->reader, data, size);
    }
}

// Every item takes at least a byte of the stream, which bounds what a damaged count can allocate.
static void allocate_items(Stream *stream, void *items_pointer, size_t count, size_t item_size) {
    if (stream->is_reading) {
        void *items = !stream->reader.failed && count <= stream->reader.left ? allocate(count, item_size) : NULL;
        memcpy(items_pointer, &items, sizeof items);
        stream->reader.failed = !items;
    }
}

// A count, and room for items that the caller then transfers one by one.
static void transfer_list(Stream *stream, void *items_pointer, uint32_t *count, size_t item_size) {
    TRANSFER(stream, *count);
    allocate_items(stream, items_pointer, *count, item_size);
    if (stream->reader.failed) {
        *count = 0;
    }
}

// Items that hold no pointers.
static void transfer_array(Stream *stream, void *items_pointer, size_t count, size_t item_size) {
    allocate_items(stream, items_pointer, count, item_size);
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    transfer_bytes(stream, items, count * item_size);
}

static void transfer_text(Stream *stream, char **text) {
    uint32_t size = stream->is_reading ? 0 : (uint32_t)strlen(*text) + 1;
    TRANSFER(stream, size);
    TRANSFER_ARRAY(stream, *text, size);
    stream->reader.failed = stream->reader.failed || size == 0 || (*text)[size - 1] != '\0';
}

static void transfer_flag(Stream *stream, bool *flag) {
    uint8_t byte = *flag;
    TRANSFER(stream, byte);
    *flag = byte != 0;
}

static void transfer_track(Stream *stream, ModelTrack *track, TrackKind kind) {
    TRANSFER(stream, track->key_count);
    TRANSFER_ARRAY(stream, track->times, track->key_count);
    TRANSFER_ARRAY(stream, track->values, (size_t)track->key_count * kind);
}

static void transfer_clip(Stream *stream, ModelClip *clip) {
    transfer_text(stream, &clip->name);
    TRANSFER(stream, clip->duration);
    TRANSFER_LIST(stream, clip->channels, clip->channel_count);
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        TRANSFER(stream, clip->channels[i].node);
        transfer_track(stream, &clip->channels[i].translation, TRACK_VECTOR);
        transfer_track(stream, &clip->channels[i].rotation, TRACK_ROTATION);
        transfer_track(stream, &clip->channels[i].scale, TRACK_VECTOR);
    }
    TRANSFER_LIST(stream, clip->morph_channels, clip->morph_channel_count);
    for (uint32_t i = 0; i < clip->morph_channel_count; i++) {
        TRANSFER(stream, clip->morph_channels[i].morph);
        transfer_track(stream, &clip->morph_channels[i].weight, TRACK_WEIGHT);
    }
}

// A copy is stored without its arrays, and takes them from its original.
static void transfer_copy(Stream *stream, const Model *model, ModelMesh *mesh) {
    TRANSFER(stream, mesh->original);
    stream->reader.failed = stream->reader.failed || mesh->original >= (size_t)(mesh - model->meshes);
    if (stream->is_reading && !stream->reader.failed) {
        *mesh = mesh_instance(model, mesh->original, mesh->node, mesh->offset);
    }
}

static void transfer_mesh(Stream *stream, const Model *model, ModelMesh *mesh) {
    TRANSFER(stream, mesh->node);
    TRANSFER(stream, mesh->offset);
    transfer_flag(stream, &mesh->is_copy);
    if (mesh->is_copy) {
        transfer_copy(stream, model, mesh);
        return;
    }
    TRANSFER(stream, mesh->material);
    transfer_flag(stream, &mesh->is_skinned);
    TRANSFER(stream, mesh->vertex_count);
    TRANSFER(stream, mesh->index_count);
    TRANSFER_ARRAY(stream, mesh->vertices, mesh->vertex_count);
    TRANSFER_ARRAY(stream, mesh->indices, mesh->index_count);
    TRANSFER(stream, mesh->first_morph);
    TRANSFER(stream, mesh->morph_count);
    if (mesh->morph_count > 0) {
        TRANSFER_ARRAY(stream, mesh->deltas, (size_t)mesh->morph_count * mesh->vertex_count);
    }
}

static void transfer_material(Stream *stream, ModelMaterial *material) {
    transfer_text(stream, &material->name);
    TRANSFER(stream, material->color);
    TRANSFER(stream, material->metallic);
    TRANSFER(stream, material->roughness);
    TRANSFER(stream, material->emissive);
    TRANSFER(stream, material->normal_scale);
    TRANSFER(stream, material->occlusion_strength);
    TRANSFER(stream, material->alpha_mode);
    TRANSFER(stream, material->alpha_cutoff);
    transfer_flag(stream, &material->is_double_sided);
    transfer_flag(stream, &material->is_unlit);
    TRANSFER(stream, material->maps);
}

static void transfer_springs(Stream *stream, ModelSprings *springs) {
    TRANSFER(stream, springs->bones.count);
    TRANSFER_ARRAY(stream, springs->bones.items, springs->bones.count);
    TRANSFER(stream, springs->colliders.count);
    TRANSFER_ARRAY(stream, springs->colliders.items, springs->colliders.count);
    TRANSFER(stream, springs->links.count);
    TRANSFER_ARRAY(stream, springs->links.items, springs->links.count);
    if (stream->is_reading) {
        springs->bones.capacity = springs->bones.count;
        springs->colliders.capacity = springs->colliders.count;
        springs->links.capacity = springs->links.count;
    }
}

static void transfer_model(Stream *stream, Model *model) {
    TRANSFER(stream, model->upright);
    TRANSFER(stream, model->human.nodes);
    transfer_flag(stream, &model->human.is_humanoid);
    transfer_flag(stream, &model->is_capture);
    TRANSFER_LIST(stream, model->nodes, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        transfer_text(stream, &model->nodes[i].name);
        TRANSFER(stream, model->nodes[i].parent);
        transfer_flag(stream, &model->nodes[i].is_bone);
        TRANSFER(stream, model->nodes[i].rest);
    }
    TRANSFER(stream, model->binding_count);
    TRANSFER_ARRAY(stream, model->bindings, model->binding_count);
    TRANSFER_LIST(stream, model->materials, model->material_count);
    for (uint32_t i = 0; i < model->material_count; i++) {
        transfer_material(stream, &model->materials[i]);
    }
    TRANSFER_LIST(stream, model->meshes, model->mesh_count);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        transfer_mesh(stream, model, &model->meshes[i]);
    }
    TRANSFER_LIST(stream, model->images, model->image_count);
    for (uint32_t i = 0; i < model->image_count; i++) {
        ModelImage *image = &model->images[i];
        TRANSFER(stream, image->width);
        TRANSFER(stream, image->height);
        transfer_flag(stream, &image->is_linear);
        transfer_array(stream, &image->pixels, (size_t)image->width * image->height, 4);
    }
    TRANSFER_LIST(stream, model->morphs, model->morph_count);
    for (uint32_t i = 0; i < model->morph_count; i++) {
        transfer_text(stream, &model->morphs[i].name);
        TRANSFER(stream, model->morphs[i].node);
        TRANSFER(stream, model->morphs[i].default_weight);
    }
    TRANSFER(stream, model->light_count);
    TRANSFER_ARRAY(stream, model->lights, model->light_count);
    TRANSFER(stream, model->camera_count);
    TRANSFER_ARRAY(stream, model->cameras, model->camera_count);
    transfer_springs(stream, &model->springs);
    TRANSFER_LIST(stream, model->clips, model->clip_count);
    for (uint32_t i = 0; i < model->clip_count; i++) {
        transfer_clip(stream, &model->clips[i]);
    }
}

static void transfer_import(Stream *stream, Import *import) {
    TRANSFER_LIST(stream, import->warnings.items, import->warnings.count);
    for (uint32_t i = 0; i < import->warnings.count; i++) {
        transfer_text(stream, &import->warnings.items[i]);
    }
    TRANSFER_LIST(stream, import->side_files.items, import->side_files.count);
    for (uint32_t i = 0; i < import->side_files.count; i++) {
        transfer_text(stream, &import->side_files.items[i].name);
        TRANSFER(stream, import->side_files.items[i].hash);
    }
    transfer_model(stream, import->model);
}

char *import_serialise(Import *import, size_t *size) {
    Stream stream = {0};
    transfer_import(&stream, import);
    uint64_t checksum = hash_checksum(stream.writer.bytes.items, stream.writer.bytes.count);
    TRANSFER(&stream, checksum);
    if (stream.writer.failed) {
        free(stream.writer.bytes.items);
        return NULL;
    }
    *size = stream.writer.bytes.count;
    return stream.writer.bytes.items;
}

bool import_deserialise(Import *import, const char *bytes, size_t size) {
    uint64_t checksum = 0;
    *import = (Import){.model = NEW(Model, 1)};
    if (!import->model) {
        return false;
    }
    Stream stream = {.is_reading = true, .reader = {bytes, .failed = true}};
    if (size >= sizeof checksum) {
        stream.reader.left = size - sizeof checksum;
        memcpy(&checksum, bytes + stream.reader.left, sizeof checksum);
        stream.reader.failed = checksum != hash_checksum(bytes, stream.reader.left);
    }
    transfer_import(&stream, import);
    if (stream.reader.failed || stream.reader.left > 0) {
        return FAIL("the imported model is damaged, or too large for the memory");
    }
    return model_check(import->model);
}
