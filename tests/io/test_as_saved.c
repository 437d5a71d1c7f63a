// Each format that people type gives one result, however it was saved and wherever it is read.
#include "ai/npc_type.h"
#include "asset/character/character_file.h"
#include "base/hash.h"
#include "input/input_map.h"
#include "io/file.h"
#include "io/path_written.h"
#include "keel/keel.h"
#include "platform/platform.h"
#include "tests/base/warnings.h"
#include "tests/support/testing.h"

#include <iconv.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "mes scènes/"
#define ART "Été 2/"

typedef struct Format {
    const char *file, *text;
    uint64_t (*digest)(const char *path); // of what was read
    const char *repeats[8][2];            // where in the text to put a member whose key comes again
} Format;

static uint64_t digest_scene(const char *path) {
    keel_world *world = keel_world_load(path, NULL);
    uint64_t hash = 0;
    assert_ok(world && keel_body_find(world, "café").id && keel_world_step(world) && keel_world_hash(world, &hash));
    keel_world_destroy(world);
    return hash;
}

static uint64_t digest_character(const char *path) {
    CharacterFile character;
    assert_ok(character_file_load(path, &character));
    const Rig *rig = &character.rig;
    assert_int_equal(rig->action_count, 1);
    assert_string_equal(rig->actions[0].name, "révérence");
    assert_int_equal(rig->actions[0].clip.event_count, 1);
    uint64_t hash = HASH_VALUE(HASH_VALUE(HASH_START, character.controller), rig->actions[0].clip.events[0].time);
    hash = hash_bytes(HASH_VALUE(hash, rig->roles[ROLE_IDLE].start), rig->affinity, character.model->node_count);
    hash = hash_bytes(hash, rig->weight, character.model->node_count * sizeof *rig->weight);
    character_file_free(&character);
    return hash;
}

static uint64_t digest_npcs(const char *path) {
    NpcFile *file = npc_file_load(path);
    assert_non_null(file);
    assert_int_equal(file->types.count, 1);
    const NpcType *type = &file->types.items[0];
    uint64_t hash = HASH_VALUE(HASH_VALUE(hash_text(HASH_START, type->name), type->health), type->body_size);
    hash = HASH_VALUE(HASH_VALUE(hash, type->tasks[0].priority), type->melee);
    npc_file_destroy(file);
    return hash;
}

static uint64_t digest_controls(const char *path) {
    InputMap map;
    assert_ok(input_map_load(&map, path));
    uint64_t hash = HASH_VALUE(HASH_START, map.mouse.sensitivity);
    for (const Binding *binding = map.bindings; binding < map.bindings + map.count; binding++) {
        hash = hash_bytes(hash_text(hash, binding->name), binding->sources, binding->source_count * sizeof(Source));
    }
    return hash;
}

static uint64_t digest_atlas(const char *path) {
    Atlas *atlas = atlas_load(path, false);
    assert_ok(atlas);
    uint64_t hash = hash_text(HASH_START, atlas->pages.items[0].path);
    for (const AtlasRegion *region = atlas->regions.items; region < atlas->regions.items + atlas->regions.count;
         region++) {
        const int numbers[] = {region->index, region->x, region->y, region->width, region->height};
        hash = HASH_VALUE(hash_text(hash, region->name), numbers);
    }
    atlas_destroy(atlas);
    return hash;
}

// clang-format off
static const Format FORMATS[] = {
    {FOLDER "scène.json",
     "{\"dimensions\": 2, \"gravity\": [0, -9.81], \"atlases\": [\"" ART "fox.atlas\"],\n"
     "\"bodies\": [{\"name\": \"café\", \"shape\": {\"circle\": 0.5}, \"position\": [0.5, 1.25]}],\n"
     "\"tile_maps\": [{\"rows\": [\"##\"], \"legend\": {\"#\": {\"animation\": \"idle_left\", \"collision\": \"solid\"}}}]}\n",
     digest_scene,
     {{"\"gravity\"", "\"gravity\": [0, 3], "}, {"\"circle\"", "\"circle\": 2, "}, {"\"#\"", "\"#\": \"run_left\", "}}},
    {FOLDER "héros.json",
     "{\"model\": \"" ART "figure.gltf\", \"height\": 1.25, \"controller\": {\"run_speed\": 6.5},\n"
     "\"states\": {\"idle\": {\"clip\": 0, \"start\": 0.25}}, \"affinity\": {\"neck\": \"look\"}, \"weights\": {\"head\": 0.5},\n"
     "\"actions\": {\"révérence\": {\"clip\": \"nod\", \"events\": {\"low\": 0.5}}}}\n",
     digest_character,
     {{"\"height\"", "\"height\": 3, "}, {"\"run_speed\"", "\"run_speed\": 9, "}, {"\"idle\"", "\"idle\": 0, "},
      {"\"neck\"", "\"neck\": \"idle\", "}, {"\"head\"", "\"head\": 1, "}, {"\"low\"", "\"low\": 0.75, "},
      {"\"révérence\"", "\"r\\u00e9vérence\": 0 /* , */ , "}}},
    {FOLDER "bêtes.json",
     "{\"goupil rusé\": {\"atlas\": \"" ART "fox.atlas\", \"health\": 30.5, \"scale\": {\"x\": 2, \"y\": 1.25},\n"
     "\"tasks\": {\"wander\": {\"wanderSpeed\": 0.9}}, \"attacks\": {\"melee\": {\"range\": 1.5}}}}\n",
     digest_npcs,
     {{"\"goupil", "\"goupil rusé\": {}, "}, {"\"health\"", "\"health\": 1, "}, {"\"wander\"", "\"wander\": {}, "}}},
    {FOLDER "clés.json",
     "{\"controls\": {\"walk\": [\"Alt\"]},\n\"actions\": {\"révérence\": \"B\"}, \"mouse\": {\"sensitivity\": 1.5}}\n",
     digest_controls,
     {{"\"walk\"", "\"walk\": \"K\", "}, {"\"révérence\"", "\"révérence\": \"K\", "}, {"\"mouse\"", "\"mouse\": {}, "}}},
    {FOLDER "planche à part.atlas",
     ART "fox.png\nsize: 512, 512\nbond léger\n  bounds: 1, 2, 30, 40\n  index: 1\nrepos\n  xy: 5, 6\n  size: 7, 8\n",
     digest_atlas,
     {{"  index", "  index: 7\n"}, {"  xy", "  XY: 0, 0\n"}}},
};
// clang-format on

// For the caller to free.
static char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    char *rest = at ? replaced(at + strlen(old), old, new) : NULL;
    char *result = at ? text_format("%.*s%s%s", (int)(at - text), text, new, rest) : text_copy(text);
    free(rest);
    return result;
}

static uint64_t digest_of(const Format *format, const char *text, const char *encoding, int warning_count) {
    char bytes[4096], *from = (char *)text, *to = bytes;
    size_t left = strlen(text), room = sizeof bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    const char *path = scratch_path(format->file);
    assert_ok(file_write(path, bytes, (size_t)(to - bytes)));
    const Warnings *warnings = warnings_collect();
    uint64_t digest = format->digest(path);
    if (warnings->count != warning_count) {
        fail_msg("%s in %s gave %d warnings:\n%s\n%s", format->file, encoding, warnings->count, warnings->text, text);
    }
    return digest;
}

static uint64_t plain_digest(const Format *format) {
    return digest_of(format, format->text, "UTF-8", 0);
}

static void encodings_and_line_endings_change_nothing(void **state) {
    (void)state;
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        uint64_t plain = plain_digest(format);
        char *windows = replaced(format->text, "\n", "\r\n"), *marked = text_format("\xEF\xBB\xBF%s", windows);
        for (size_t i = 0; i < COUNT_OF(encodings); i++) {
            assert_int_equal(digest_of(format, windows, encodings[i], 0), plain);
            assert_int_equal(digest_of(format, marked, encodings[i], 0), plain);
        }
        assert_int_equal(digest_of(format, windows, "CP1252", 1), plain);
        free(windows);
        free(marked);
    }
}

static void check_edit(const char *old, const char *new) {
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        char *edited = replaced(format->text, old, new);
        assert_int_equal(digest_of(format, edited, "UTF-8", 0), plain_digest(format));
        free(edited);
    }
}

static void comments_and_trailing_commas_change_nothing(void **state) {
    (void)state;
    check_edit("{", "/* { \" */ { // }\n");
    check_edit("}", ",}");
    check_edit("]", ", ]");
}

static void backslashes_and_letter_case_are_resolved(void **state) {
    (void)state;
    check_edit("\"" ART, "\".\\\\Été 2\\\\");
    check_edit("/fox.png", "\\fox.png");
    check_edit(ART "f", "éTÉ 2/F");
}

static void a_decimal_comma_changes_nothing(void **state) {
    (void)state;
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        uint64_t plain = plain_digest(format);
        use_german_locale();
        uint64_t german = plain_digest(format);
        setlocale(LC_ALL, "C");
        assert_int_equal(german, plain);
    }
}

static void a_duplicate_key_warns_once_and_the_last_counts(void **state) {
    (void)state;
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        uint64_t plain = plain_digest(format);
        for (size_t i = 0; format->repeats[i][0]; i++) {
            const char *at = strstr(format->text, format->repeats[i][0]);
            char *text = text_format("%.*s%s%s", (int)(at - format->text), format->text, format->repeats[i][1], at);
            assert_int_equal(digest_of(format, text, "UTF-8", 1), plain);
            free(text);
        }
    }
}

static void check_cause(const char *written, const char *cause) {
    char *path = path_written(scratch_path(FOLDER "any.json"), written);
    assert_false(path_require_file(path));
    assert_contains(keel_last_error(), cause);
    free(path);
}

static void a_path_that_cannot_be_resolved_gets_its_cause(void **state) {
    (void)state;
    assert_ok(platform_make_folder(scratch_path(FOLDER "twin")) && platform_make_folder(scratch_path(FOLDER "Twin")));
    scratch_file(FOLDER "twin/a.glb", "");
    assert_int_equal(mkfifo(scratch_path(FOLDER "pipe"), 0600), 0);
    check_cause("TWIN/a.glb", "letter case");
    check_cause("Twin/a.glb", "relative to the file");
    check_cause("models\new.glb", "backslash");
    check_cause("C:\\Users\\Zoé\\hero.glb", "Windows drive");
    check_cause("pipe", "not a file");
    check_cause("", "not a file");
}

static int lay_out_art(void **state) {
    (void)state;
    return !platform_make_folder(scratch_path(FOLDER ART)) ||
           symlink(KEEL_SOURCE_DIR "/assets/images/npc/fox/fox.atlas", scratch_path(FOLDER ART "fox.atlas")) ||
           symlink(KEEL_SOURCE_DIR "/assets/images/npc/fox/fox.png", scratch_path(FOLDER ART "fox.png")) ||
           symlink(KEEL_SOURCE_DIR "/tests/fuzz/inputs/gltf/figure.gltf", scratch_path(FOLDER ART "figure.gltf"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_and_line_endings_change_nothing),
        cmocka_unit_test(comments_and_trailing_commas_change_nothing),
        cmocka_unit_test(backslashes_and_letter_case_are_resolved),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(a_duplicate_key_warns_once_and_the_last_counts),
        cmocka_unit_test(a_path_that_cannot_be_resolved_gets_its_cause),
    };
    return cmocka_run_group_tests(tests, lay_out_art, NULL);
}
