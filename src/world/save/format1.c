// Format 1 has the same records as version 1 of the chunks, in one run and mostly without sizes. So the migration walks
// the records to find where each part ends, and copies the parts. It drops the caches, which are another build's.
#include "world/save/format1.h"

#include "world/save/format.h"

// Sizes and offsets in format 1, in bytes. They must not follow the structs of later builds.
enum { WORD = 4, ID = 8, SLOT = 16, CHARACTER_PROXY_OFFSET = 16 };

static uint32_t get_word(ByteReader *reader) {
    uint32_t word;
    BYTES_GET(reader, word);
    return word;
}

static void skip_words(ByteReader *reader, uint32_t size) {
    for (uint32_t i = 0; i < size / WORD; i++) {
        get_word(reader);
    }
}

static void skip_blocks(ByteReader *reader, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bytes_get_block(reader);
    }
}

// A count, and then items that each have `size` plain bytes and `blocks` blocks.
static void skip_list(ByteReader *reader, uint32_t size, uint32_t blocks) {
    for (uint32_t count = bytes_get_count(reader, WORD); count > 0; count--) {
        skip_words(reader, size);
        skip_blocks(reader, blocks);
    }
}

// Bodies or joints: each has a generation, and blocks only if that is odd.
static void skip_pool(ByteReader *reader, uint32_t blocks) {
    for (uint32_t count = bytes_get_count(reader, WORD); count > 0; count--) {
        skip_blocks(reader, get_word(reader) % 2 ? blocks : 0);
    }
}

static void skip_characters(ByteReader *reader) {
    skip_list(reader, 0, 1); // skeleton instances
    for (uint32_t count = bytes_get_count(reader, WORD); count > 0; count--) {
        ByteReader record = bytes_get_block(reader);
        skip_words(&record, CHARACTER_PROXY_OFFSET);
        skip_blocks(reader, get_word(&record) ? 4 : 0); // a live one's model, action, controller and input
    }
    skip_list(reader, 0, 1); // filters
    skip_list(reader, 0, 1); // impulses
}

// Returns how many of the slots are alive.
static uint32_t skip_slots(ByteReader *reader) {
    uint32_t alive = 0;
    for (uint32_t count = bytes_get_count(reader, SLOT); count > 0; count--) {
        uint64_t is_alive;
        skip_words(reader, ID);
        BYTES_GET(reader, is_alive);
        alive += is_alive != 0;
    }
    return alive;
}

// Returns the bytes from `mark` to the reader's position, and moves the mark there.
static ByteReader cut(const ByteReader *reader, const char **mark) {
    ByteReader part = {*mark, (size_t)(reader->at - *mark), false};
    *mark = reader->at;
    return part;
}

static void put_chunk(ByteWriter *writer, const char *tag, const ByteReader *parts, size_t count) {
    save_put_chunk_header(writer, tag, 1);
    size_t state = bytes_open_block(writer);
    for (size_t i = 0; i < count; i++) {
        bytes_put(writer, parts[i].at, parts[i].left);
    }
    bytes_close_block(writer, state);
    bytes_put_block(writer, NULL, 0);
}

#define PUT_CHUNK(writer, tag, ...)                                                                                    \
    put_chunk(writer, tag, (ByteReader[]){__VA_ARGS__}, COUNT_OF(((ByteReader[]){__VA_ARGS__})))

// One block interleaves the parts of sprites and of NPCs.
static bool split_sprites(ByteReader block, ByteWriter *chunks) {
    const char *mark = block.at;
    skip_blocks(&block, 1);  // the pixel camera
    skip_list(&block, 0, 1); // atlases
    ByteReader camera_and_atlases = cut(&block, &mark);
    skip_list(&block, 0, 1);
    ByteReader npc_files = cut(&block, &mark);
    uint32_t sprites = skip_slots(&block), maps = skip_slots(&block);
    ByteReader slots = cut(&block, &mark);
    skip_slots(&block);
    ByteReader npc_slots = cut(&block, &mark);
    for (uint32_t i = 0; i < sprites; i++) {
        skip_words(&block, WORD); // its atlas
        skip_blocks(&block, 3);   // its record and two animations
    }
    for (uint32_t i = 0; i < maps; i++) {
        skip_words(&block, WORD); // its atlas
        skip_blocks(&block, 2);   // its definition and record
        skip_list(&block, ID, 0); // its colliders
    }
    ByteReader sprites_and_maps = cut(&block, &mark), npcs_and_events = block;
    PUT_CHUNK(chunks, "SPRT", camera_and_atlases, slots, sprites_and_maps);
    PUT_CHUNK(chunks, "NPCS", npc_files, npc_slots, npcs_and_events);
    return bytes_ok(&block);
}

bool format1_migrate(ByteReader save, ByteWriter *chunks) {
    const char *mark = save.at;
    skip_blocks(&save, 1);
    ByteReader settings = cut(&save, &mark);
    for (int list = 0; list < 3; list++) {
        skip_list(&save, ID, 1); // of bodies, joints and characters
    }
    ByteReader names = cut(&save, &mark);
    skip_blocks(&save, 1); // shapes
    skip_pool(&save, 2);   // bodies
    skip_pool(&save, 1);   // joints
    ByteReader physics = cut(&save, &mark);
    skip_characters(&save);
    ByteReader characters = cut(&save, &mark);
    skip_blocks(&save, 2); // the caches of physics and characters
    ByteReader sprites = bytes_get_block(&save), skeletons = bytes_get_block(&save);
    skip_blocks(&save, 1); // the cache of skeletons
    PUT_CHUNK(chunks, "WRLD", settings);
    PUT_CHUNK(chunks, "NAME", names);
    PUT_CHUNK(chunks, "PHYS", physics);
    PUT_CHUNK(chunks, "CHAR", characters, skeletons);
    return bytes_ok(&save) && split_sprites(sprites, chunks) && !chunks->failed;
}
