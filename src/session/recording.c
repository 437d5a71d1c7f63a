#include "session/recording.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "io/file.h"
#include "platform/platform.h"

// Formats 1 and 2 have one layout. They differ in how the world is hashed.
enum { RECORDING_FORMAT = 2 };
static const char magic[8] = {'K', 'E', 'E', 'L', 'P', 'L', 'A', 'Y'};

typedef struct SavedFacts {
    uint64_t build, first_hash, last_hash, step_count;
    uint32_t lanes, reserved;
} SavedFacts;

typedef struct SavedInput {
    keel_vec3 move, look_at;
    uint8_t gait, jump, looking, crouch;
} SavedInput;

static void put_deed(ByteWriter *writer, const Deed *deed) {
    const keel_input *input = &deed->steering.input;
    uint32_t kind = deed->kind;
    BYTES_PUT(writer, deed->step);
    BYTES_PUT(writer, kind);
    if (deed->kind == DEED_REWIND) {
        BYTES_PUT(writer, deed->tick);
        return;
    }
    SavedInput saved = {input->move,      input->look_at,      (uint8_t)input->gait,
                        input->jump != 0, input->looking != 0, input->crouch != 0};
    bytes_put_block(writer, &saved, sizeof saved);
    bytes_put_text(writer, stored_input_get(&deed->steering).action);
}

bool recording_write(const Recording *recording, const char *path) {
    const uint32_t format = RECORDING_FORMAT;
    SavedFacts facts = {recording->build,      recording->first_hash, recording->last_hash,
                        recording->step_count, recording->lanes,      0};
    ByteWriter writer = {0};
    BYTES_PUT(&writer, magic);
    BYTES_PUT(&writer, format);
    bytes_put_block(&writer, &facts, sizeof facts);
    bytes_put_text(&writer, recording->level);
    bytes_put_text(&writer, recording->scene);
    bytes_put_text(&writer, recording->character);
    bytes_put_text(&writer, recording->device);
    BYTES_PUT(&writer, recording->deeds.count);
    for (uint32_t i = 0; i < recording->deeds.count; i++) {
        put_deed(&writer, &recording->deeds.items[i]);
    }
    uint64_t sum = writer.failed ? 0 : hash_bytes(HASH_START, writer.bytes.items, writer.bytes.count);
    BYTES_PUT(&writer, sum);
    bool ok = !writer.failed && file_write(path, writer.bytes.items, writer.bytes.count);
    free(writer.bytes.items);
    return ok;
}

bool recording_is_file(const char *path) {
    char start[sizeof magic];
    FILE *file = platform_is_file(path) ? fopen(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    bool matches = fread(start, sizeof start, 1, file) == 1 && memcmp(start, magic, sizeof magic) == 0;
    fclose(file);
    return matches;
}

static bool open_recording(ByteReader *reader, bool *has_hashes) {
    uint64_t sum;
    uint32_t format;
    if (reader->left < sizeof magic + sizeof format + sizeof sum || memcmp(reader->at, magic, sizeof magic) != 0) {
        return FAIL("it is not a Keel recording");
    }
    const char *start = reader->at;
    size_t size = reader->left - sizeof sum;
    memcpy(&sum, start + size, sizeof sum);
    *reader = (ByteReader){start + sizeof magic, size - sizeof magic, false};
    BYTES_GET(reader, format);
    *has_hashes = format >= 2;
    return (format <= RECORDING_FORMAT ||
            FAIL("its format is %u, and this Keel reads up to %d: use a newer Keel", format, RECORDING_FORMAT)) &&
           (sum == hash_bytes(HASH_START, start, size) ||
            FAIL("it is cut short or damaged: its checksum does not match"));
}

static bool get_text(ByteReader *reader, char **copy) {
    const char *text = bytes_get_text(reader);
    return !text || (*copy = text_copy(text));
}

static bool get_deed(ByteReader *reader, Deed *deed) {
    uint32_t kind;
    BYTES_GET(reader, deed->step);
    BYTES_GET(reader, kind);
    deed->kind = kind == DEED_REWIND ? DEED_REWIND : DEED_STEER;
    if (kind == DEED_REWIND) {
        BYTES_GET(reader, deed->tick);
        return true;
    }
    SavedInput saved = {0};
    bytes_get_record(reader, &saved, sizeof saved);
    deed->steering = stored_input_from(&(keel_input){.size = sizeof(keel_input),
                                                     .move = saved.move,
                                                     .gait = saved.gait,
                                                     .jump = saved.jump,
                                                     .looking = saved.looking,
                                                     .look_at = saved.look_at,
                                                     .action = bytes_get_text(reader),
                                                     .crouch = saved.crouch});
    return kind == DEED_STEER || FAIL("its kind, %u, is unknown", kind);
}

static bool get_deeds(ByteReader *reader, Recording *recording) {
    uint64_t earliest = 0;
    for (uint32_t i = 0, count = bytes_get_count(reader, 2 * sizeof(uint64_t)); i < count; i++) {
        Deed deed = {0};
        if (!get_deed(reader, &deed) ||
            !((earliest <= deed.step && deed.step <= recording->step_count) || FAIL("it is out of order")) ||
            !ARRAY_PUSH(recording->deeds, deed)) {
            return FAIL_IN("entry %u", i);
        }
        earliest = deed.step;
    }
    return bytes_ok(reader);
}

static bool get_recording(ByteReader *reader, Recording *recording) {
    SavedFacts facts = {0};
    bytes_get_record(reader, &facts, sizeof facts);
    *recording = (Recording){.build = facts.build,
                             .first_hash = facts.first_hash,
                             .last_hash = facts.last_hash,
                             .step_count = facts.step_count,
                             .lanes = facts.lanes,
                             .has_hashes = recording->has_hashes};
    return get_text(reader, &recording->level) && get_text(reader, &recording->scene) &&
           get_text(reader, &recording->character) && get_text(reader, &recording->device) &&
           get_deeds(reader, recording);
}

bool recording_read(Recording *recording, const char *path) {
    size_t size = 0;
    char *bytes = file_read(path, &size);
    ByteReader reader = {bytes, size, false};
    bool ok = bytes && ((open_recording(&reader, &recording->has_hashes) && get_recording(&reader, recording)) ||
                        FAIL_IN("%s", path));
    free(bytes);
    return ok;
}

void recording_free(Recording *recording) {
    free(recording->level);
    free(recording->scene);
    free(recording->character);
    free(recording->device);
    free(recording->deeds.items);
    *recording = (Recording){0};
}
