// keel inspect: describes and checks a file of any kind, with no device and no window.
#include "cli/inspect/inspect.h"

#include "asset/import/load.h"
#include "cli/inspect/check_scenery.h"
#include "cli/inspect/describe.h"
#include "scene/sprites.h"
#include "session/level.h"

// A model with no skin and more copies of its meshes than this is a level, and is not tried as a character.
enum { MOST_COPIES_IN_A_CHARACTER = 64 };

// `character` may be NULL. `outfit` is NULL unless there is a character file.
static bool print_model(const Model *model, const CharacterFile *character, const Outfit *outfit) {
    if (!describe_model(model)) {
        return false;
    }
    if (character) {
        puts(outfit ? "\nAs a character" : "\nAs a character, all guessed");
        describe_character(character);
    }
    if (character && outfit) {
        describe_outfit(outfit, character->model);
    }
    return true;
}

static bool write_model(const Model *model, const CharacterFile *character, const Outfit *outfit) {
    JsonWriter writer = {.file = stdout};
    writer_begin_object(&writer, NULL);
    writer_text(&writer, "kind", outfit ? "character" : "model");
    bool ok = describe_model_json(&writer, model);
    if (character) {
        describe_character_json(&writer, character);
    }
    if (character && outfit) {
        describe_outfit_json(&writer, outfit, character->model);
    }
    writer_end(&writer);
    return ok;
}

static bool inspect_character(const Arguments *arguments) {
    CharacterFile character;
    if (!character_file_load(arguments->operand, &character)) {
        return false;
    }
    Model written = *character.model;
    written.clip_count = character.file_clip_count;
    Outfit outfit;
    bool ok = outfit_load(arguments->operand, &character, &outfit, NULL) &&
              (arguments->json ? write_model : print_model)(&written, &character, &outfit);
    outfit_free(&outfit);
    character_file_free(&character);
    return ok;
}

static bool is_level(const Model *model) {
    uint32_t copies = 0;
    bool has_skin = false;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        copies += model->meshes[i].is_copy;
        has_skin |= model->meshes[i].is_skinned;
    }
    return !has_skin && copies > MOST_COPIES_IN_A_CHARACTER;
}

// A character's model has lost its copies, so the file's own is described.
static bool inspect_model(const Arguments *arguments) {
    Model *model = model_load(arguments->operand);
    CharacterFile character = {0};
    log_set_muted(true); // it would repeat the model's warnings
    bool ok = model && (is_level(model) || character_file_load(arguments->operand, &character));
    log_set_muted(false);
    ok = ok && (arguments->json ? write_model : print_model)(model, character.model ? &character : NULL, NULL);
    character_file_free(&character);
    model_free(model);
    return ok;
}

static uint32_t count_bodies(const Scene *scene, keel_body_type type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        count += scene->bodies[i].type == type;
    }
    return count;
}

static void print_scene(const Scene *scene) {
    printf("Scene: %u dimensions, %g ticks a second\n", scene->dimensions, scene->tick_rate);
    printf("Bodies: %u (%u dynamic, %u kinematic, %u static)\n", scene->body_count, count_bodies(scene, KEEL_DYNAMIC),
           count_bodies(scene, KEEL_KINEMATIC), count_bodies(scene, KEEL_STATIC));
    printf("Joints: %u\nQueries: %u\nCharacters: %u\n", scene->joint_count, scene->query_count, scene->character_count);
    for (const SceneCharacter *each = scene->characters; each < scene->characters + scene->character_count; each++) {
        printf("  %s: %s%s, %u scripted inputs\n", each->def.name ? each->def.name : "(unnamed)", each->def.model,
               each->def.player ? ", the player" : "", each->input_count);
    }
    const SceneSprites *sprites = scene->sprites;
    if (sprites->sprites.count + sprites->tile_maps.count + scene->npc_count > 0) {
        printf("Sprites: %u\nTile maps: %u\nNPCs: %u\n", sprites->sprites.count, sprites->tile_maps.count,
               scene->npc_count);
    }
    const SceneScenery *scenery = scene->scenery;
    if (scenery->props.count + scenery->lights.count + scenery->emitters.count > 0) {
        printf("Props: %u\nLights: %u\nEmitters: %u\n", scenery->props.count, scenery->lights.count,
               scenery->emitters.count);
    }
}

static void write_scene(const Scene *scene) {
    JsonWriter writer = {.file = stdout};
    writer_begin_object(&writer, NULL);
    writer_text(&writer, "kind", "scene");
    writer_integer(&writer, "dimensions", scene->dimensions);
    writer_float(&writer, "tick_rate", scene->tick_rate);
    writer_integer(&writer, "bodies", scene->body_count);
    writer_integer(&writer, "joints", scene->joint_count);
    writer_integer(&writer, "queries", scene->query_count);
    writer_integer(&writer, "characters", scene->character_count);
    writer_end(&writer);
}

static bool inspect_scene(const Arguments *arguments) {
    Scene *scene = level_load(arguments->operand, NULL);
    bool ok = scene && check_scenery(scene);
    if (ok) {
        (arguments->json ? write_scene : print_scene)(scene);
    }
    scene_free(scene);
    return ok;
}

// A bare name is a shipped character.
bool operand_kind(const Arguments *arguments, FileKind *kind) {
    char *path = character_file_path(arguments->operand);
    log_set_muted(true); // whatever reads the file next repeats any warning
    bool ok = path && file_kind(path, kind);
    log_set_muted(false);
    free(path);
    return ok;
}

bool command_inspect(const Arguments *arguments) {
    FileKind kind = FILE_MODEL;
    if (!operand_kind(arguments, &kind)) {
        return false;
    }
    if (kind == FILE_MODEL || kind == FILE_CHARACTER) {
        return (kind == FILE_MODEL ? inspect_model : inspect_character)(arguments);
    }
    // Every key of a scene is optional, so JSON of no other kind is taken for a scene.
    return (kind == FILE_ATLAS ? inspect_atlas : kind == FILE_NPCS ? inspect_npcs : inspect_scene)(arguments);
}
