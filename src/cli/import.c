// keel import: detects a model's rig, and writes it as a character file.
#include "asset/import/file_kind.h"
#include "asset/import/load.h"
#include "base/hash.h"
#include "cli/arguments.h"
#include "cli/character_text.h"
#include "cli/inspect/describe.h"
#include "cli/output.h"
#include "io/file.h"
#include "io/path_written.h"
#include "platform/platform.h"
#include "platform/replace.h"

#include <inttypes.h>
#include <string.h>

// The first line holds a checksum of the rest, so that a later import can tell whether the user has edited it.
static char *with_checksum(const char *body) {
    return text_format("// Guessed by keel import (%08" PRIx32
                       "). Edit freely: whatever is left out is guessed again.\n%s",
                       (uint32_t)hash_text(HASH_START, body), body);
}

static bool check_unedited(const char *path) {
    size_t size = 0;
    char *old = platform_is_file(path) ? file_peek(path, &size) : text_copy("");
    if (!old) {
        return false;
    }
    const char *line_end = strchr(old, '\n');
    char *unedited = line_end ? with_checksum(line_end + 1) : NULL;
    bool is_free = size == 0 || (unedited && strlen(unedited) == size && strcmp(unedited, old) == 0);
    free(unedited);
    free(old);
    return is_free || output_allow_edited(path, "is not as keel import left it") ||
           FAIL("%s: it is not as keel import left it; remove it, choose another file with --out, or give --force",
                path);
}

static bool write_file(const CharacterFile *character, const char *model, const char *path) {
    char *target = NULL;
    bool has_target = draft_find_target(path, &target);
    // A stream could end up anywhere, so it gets an absolute path.
    char *model_path = has_target ? path_to_write(target ? path : NULL, model) : NULL, *body = NULL;
    size_t size = 0;
    FILE *memory = model_path ? open_memstream(&body, &size) : NULL;
    if (memory) {
        character_text_write(memory, character, model_path);
    }
    char *text = memory && (fclose(memory) == 0 || FAIL("out of memory")) ? with_checksum(body) : NULL;
    bool ok = text && output_write(path, OUTPUT_CHECKED, text, strlen(text));
    free(text);
    free(body);
    free(model_path);
    free(target);
    return ok;
}

static char *default_path(const char *model) {
    const char *dot = strrchr(path_name(model), '.');
    return text_format("%.*s.json", (int)(dot ? (size_t)(dot - model) : strlen(model)), model);
}

static void report(const CharacterFile *character, const char *path) {
    describe_character(character);
    if (character->model->mesh_count == 0) {
        log_warning(
            "the model has no mesh; to use its clips, name it under \"clip_files\" in another character's file");
    } else if (character->rig.roles[ROLE_IDLE].clip < 0) {
        log_warning("no clip suits the idle or the walk; name them under \"states\", or add \"clip_files\"");
    }
    printf("Wrote %s. To see it: keel view %s\n", path, path);
}

static bool load_model(const char *path, CharacterFile *character) {
    character->model = model_load(path);
    character->file_clip_count = character->model ? character->model->clip_count : 0;
    return character->model != NULL;
}

// The file is written from the rig as detected, before any gait is sped up to match the controller.
bool command_import(const Arguments *arguments) {
    const char *model = arguments->operand;
    char *path = arguments->out ? text_copy(arguments->out) : default_path(model);
    CharacterFile character = {.controller = KEEL_CONTROLLER_DEFAULTS};
    RigHints hints = rig_no_hints();
    FileKind kind = FILE_MODEL;
    bool ok = path && file_kind(model, &kind) &&
              (kind == FILE_MODEL ||
               FAIL("%s: import takes a glTF, FBX or COLLADA model; keel inspect describes other files", model)) &&
              load_model(model, &character) && output_check_kind(path, OUTPUT_CHECKED) && check_unedited(path) &&
              rig_build(character.model, &hints, &character.rig) && write_file(&character, model, path);
    if (ok) {
        report(&character, path);
    }
    character_file_free(&character);
    free(path);
    return ok;
}
