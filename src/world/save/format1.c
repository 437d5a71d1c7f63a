// Format 1 has the same records as version 1 of the chunks, in one run and mostly without sizes. So the migration walks
// the records to find where each part ends, and copies the parts. It drops the caches, which are another build's.
#include "world/save/format.h"

// Sizes and offsets in format 1, in bytes. They must not follow the structs of later builds.
enum { WORD = 4, ID = 8, SLOT = 16, CLIP_PLAYER_BLOCKS = 12 };
enum { CHARACTER_PROXY_OFFSET = 16, CHARACTER_INSTANCE_OFFSET = 96, FIGURE_INSTANCE_OFFSET = 8 };
static const uint32_t no_instance = UINT32_MAX;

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

static uint32_t word_at(ByteReader record, uint32_t offset) {
    skip_words(&record, offset);
    return get_word(&record);
}

// Returns the character's skeleton instance.
static uint32_t skip_character(ByteReader *reader) {
    ByteReader record = bytes_get_block(reader);
    bool is_alive = word_at(record, CHARACTER_PROXY_OFFSET);
    skip_blocks(reader, is_alive ? 4 : 0); // its model, action, controller and input
    return is_alive ? word_at(record, CHARACTER_INSTANCE_OFFSET) : no_instance;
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

static ByteReader written(const ByteWriter *writer) {
    return (ByteReader){writer->bytes.items, writer->bytes.count, false};
}

// Moves one owner's record to `owners`, and the clips that follow it to `clips`, under its skeleton instance.
static void split_owner(ByteReader *block, uint32_t instance, ByteWriter *owners, ByteWriter *clips) {
    ByteReader record = bytes_get_block(block);
    bytes_put_block(owners, record.at, record.left);
    const char *mark = block->at;
    skip_blocks(block, CLIP_PLAYER_BLOCKS);
    if (instance != no_instance) {
        BYTES_PUT(clips, instance);
        bytes_put(clips, mark, (size_t)(block->at - mark));
    }
}

// One block has the baked clips, then each character's ragdoll and clips, then each figure and its clips.
static bool split_skeletons(ByteReader instances, ByteReader characters, ByteReader block, ByteWriter *chunks) {
    ByteWriter ragdolls = {0}, figures = {0}, clips = {0};
    size_t players = bytes_open_block(&clips);
    const char *mark = block.at;
    skip_list(&block, 0, 3);
    ByteReader baked = cut(&block, &mark), owners = characters;
    for (uint32_t count = bytes_get_count(&owners, WORD); count > 0; count--) {
        split_owner(&block, skip_character(&owners), &ragdolls, &clips);
    }
    uint32_t figure_count = bytes_get_count(&block, WORD);
    BYTES_PUT(&figures, figure_count);
    for (uint32_t i = 0; i < figure_count; i++) {
        split_owner(&block, word_at(block, WORD + FIGURE_INSTANCE_OFFSET), &figures, &clips);
    }
    bytes_close_block(&clips, players);
    PUT_CHUNK(chunks, "SKEL", instances, baked, written(&clips));
    PUT_CHUNK(chunks, "FIGS", written(&figures));
    PUT_CHUNK(chunks, "CHAR", characters, written(&ragdolls));
    chunks->failed |= ragdolls.failed || figures.failed || clips.failed;
    free(ragdolls.bytes.items);
    free(figures.bytes.items);
    free(clips.bytes.items);
    return bytes_ok(&block);
}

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
    skip_list(&save, 0, 1);
    ByteReader instances = cut(&save, &mark);
    for (uint32_t count = bytes_get_count(&save, WORD); count > 0; count--) {
        skip_character(&save);
    }
    skip_list(&save, 0, 1); // filters
    skip_list(&save, 0, 1); // impulses
    ByteReader characters = cut(&save, &mark);
    skip_blocks(&save, 2); // the caches of physics and characters
    ByteReader sprites = bytes_get_block(&save), skeletons = bytes_get_block(&save);
    skip_blocks(&save, 1); // the cache of skeletons
    PUT_CHUNK(chunks, "WRLD", settings);
    PUT_CHUNK(chunks, "NAME", names);
    PUT_CHUNK(chunks, "PHYS", physics);
    return bytes_ok(&save) && split_skeletons(instances, characters, skeletons, chunks) &&
           split_sprites(sprites, chunks) && !chunks->failed;
}
