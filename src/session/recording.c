// Writes and reads recording files.
#include "session/recording.h"

#include "base/hash.h"
#include "base/path.h"
#include "io/file.h"
#include "io/output.h"
#include "io/path_moved.h"
#include "platform/folder.h"
#include "platform/platform.h"
#include "world/save/container.h"

static uint64_t checksum(const char *bytes, size_t size) {
    return hash_bytes(HASH_START, bytes, size);
}

// Format 2 hashes the world in another way than format 1, and ends with relative paths.
static const Container container = {"KEELPLAY", "recording", 2, checksum};

typedef struct SavedInput {
    keel_vec3 move, look_at;
    uint8_t gait, jump, looking, crouch;
    keel_vec3 face, aim_at; // older recordings end before these
    uint32_t aiming;
} SavedInput;

static void put_entry(ByteWriter *writer, const RecordingEntry *entry) {
    const keel_input *input = &entry->held_input.input;
    uint32_t kind = entry->kind;
    BYTES_PUT(writer, entry->step);
    BYTES_PUT(writer, kind);
    if (entry->kind == ENTRY_REWIND) {
        BYTES_PUT(writer, entry->tick);
        return;
    }
    SavedInput saved = {input->move,      input->look_at,      (uint8_t)input->gait,
                        input->jump != 0, input->looking != 0, input->crouch != 0,
                        input->face,      input->aim_at,       input->aiming != 0};
    bytes_put_block(writer, &saved, sizeof saved);
    bytes_put_text(writer, stored_input_get(&entry->held_input).action);
}

// A shipped scene or character has a bare name, and needs none.
static void put_relative_path(ByteWriter *writer, const char *recording_path, const char *path) {
    char *relative = path && path[0] == '/' ? path_relative(recording_path, path) : NULL;
    bytes_put_text(writer, relative);
    free(relative);
}

bool recording_write(const Recording *recording, const char *path) {
    ByteWriter writer = {0};
    container_begin(&container, &writer);
    bytes_put_block(&writer, &recording->header, sizeof recording->header);
    bytes_put_text(&writer, recording->level);
    bytes_put_text(&writer, recording->scene);
    bytes_put_text(&writer, recording->character);
    bytes_put_text(&writer, recording->device);
    BYTES_PUT(&writer, recording->entries.count);
    for (uint32_t i = 0; i < recording->entries.count; i++) {
        put_entry(&writer, &recording->entries.items[i]);
    }
    put_relative_path(&writer, path, recording->scene);
    put_relative_path(&writer, path, recording->character);
    bool ok = container_end(&container, &writer) &&
              output_write(path, OUTPUT_RECORDING, writer.bytes.items, writer.bytes.count);
    free(writer.bytes.items);
    return ok;
}

bool recording_is_file(const char *path) {
    char start[MAGIC_SIZE];
    FILE *file = platform_is_file(path) ? fopen(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    bool matches = fread(start, sizeof start, 1, file) == 1 && memcmp(start, container.magic, sizeof start) == 0;
    fclose(file);
    return matches;
}

static bool get_text(ByteReader *reader, char **copy) {
    const char *text = bytes_get_text(reader);
    return !text || (*copy = text_copy(text));
}

static bool get_entry(ByteReader *reader, RecordingEntry *entry) {
    uint32_t kind;
    BYTES_GET(reader, entry->step);
    BYTES_GET(reader, kind);
    entry->kind = kind == ENTRY_REWIND ? ENTRY_REWIND : ENTRY_INPUT;
    if (kind == ENTRY_REWIND) {
        BYTES_GET(reader, entry->tick);
        return true;
    }
    SavedInput saved = {0};
    bytes_get_record(reader, &saved, sizeof saved);
    entry->held_input = stored_input_from(&(keel_input){.size = sizeof(keel_input),
                                                        .move = saved.move,
                                                        .gait = saved.gait,
                                                        .jump = saved.jump,
                                                        .looking = saved.looking,
                                                        .look_at = saved.look_at,
                                                        .action = bytes_get_text(reader),
                                                        .crouch = saved.crouch,
                                                        .face = saved.face,
                                                        .aiming = saved.aiming,
                                                        .aim_at = saved.aim_at});
    return kind == ENTRY_INPUT || FAIL("its kind, %u, is unknown", kind);
}

static bool get_entries(ByteReader *reader, Recording *recording) {
    uint64_t earliest = 0;
    for (uint32_t i = 0, count = bytes_get_count(reader, 2 * sizeof(uint64_t)); i < count; i++) {
        RecordingEntry entry = {0};
        if (!get_entry(reader, &entry) ||
            !((earliest <= entry.step && entry.step <= recording->header.step_count) || FAIL("it is out of order")) ||
            !ARRAY_PUSH(recording->entries, entry)) {
            return FAIL_IN("entry %u", i);
        }
        earliest = entry.step;
    }
    return bytes_ok(reader);
}

// The file may have moved with the recording, or stayed behind. If it is not found, the path is left for the error.
static bool find_file(ByteReader *reader, const char *recording_path, char **path) {
    const char *relative = reader->left ? bytes_get_text(reader) : NULL;
    if (!*path || (*path)[0] != '/') {
        return bytes_ok(reader);
    }
    char *found = relative ? path_beside(recording_path, relative) : NULL;
    if (!found || !platform_is_file(found)) {
        free(found);
        found = platform_is_file(*path) ? NULL : path_find_moved(*path, recording_path);
    }
    if (found) {
        free(*path);
        *path = found;
    }
    return bytes_ok(reader);
}

static bool get_recording(ByteReader *reader, const char *path, Recording *recording) {
    uint32_t format;
    if (!container_open(&container, reader, &format)) {
        return false;
    }
    *recording = (Recording){.has_hashes = format >= 2};
    bytes_get_record(reader, &recording->header, sizeof recording->header);
    return get_text(reader, &recording->level) && get_text(reader, &recording->scene) &&
           get_text(reader, &recording->character) && get_text(reader, &recording->device) &&
           get_entries(reader, recording) && find_file(reader, path, &recording->scene) &&
           find_file(reader, path, &recording->character);
}

bool recording_read(Recording *recording, const char *path) {
    size_t size = 0;
    char *bytes = file_read(path, &size);
    ByteReader reader = {bytes, size, false};
    bool ok = bytes && (get_recording(&reader, path, recording) || FAIL_IN("%s", path));
    free(bytes);
    return ok;
}

void recording_free(Recording *recording) {
    free(recording->level);
    free(recording->scene);
    free(recording->character);
    free(recording->device);
    free(recording->entries.items);
    *recording = (Recording){0};
}
