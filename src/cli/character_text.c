#include "cli/character_text.h"

#include "asset/model/names.h"
#include "base/vector.h"
#include "cli/json_writer.h"
#include "keel/character.h"

#include <string.h>

enum { WRAP_COLUMN = 100 };

const char *rig_axis_name(const Rig *rig, int axis) {
    static const char *const names[] = {"+x", "+y", "+z", "-x", "-y", "-z"};
    vec3s direction = {0};
    direction.raw[axis] = 1;
    direction = glms_quat_rotatev(glms_quat_conjugate(quat_load(rig->rotation)), direction);
    int longest = 0;
    for (int i = 1; i < 3; i++) {
        longest = fabsf(direction.raw[i]) > fabsf(direction.raw[longest]) ? i : longest;
    }
    return names[longest + 3 * (direction.raw[longest] < 0)];
}

float character_clip_speed(const CharacterFile *character, const RigClip *clip) {
    return clip->speed * character->controller.height / character->rig.height;
}

bool model_starts_part(const Model *model, uint32_t mesh) {
    return mesh == 0 || model->meshes[mesh - 1].node != model->meshes[mesh].node;
}

bool rig_starts_layer(const Model *model, const Rig *rig, uint32_t node) {
    int32_t parent = model->nodes[node].parent;
    return rig->affinity[node] != (parent < 0 ? KEEL_LAYER_LOCOMOTION : rig->affinity[parent]);
}

static void put_text(FILE *file, const char *text) {
    writer_text(&(JsonWriter){.file = file}, NULL, text);
}

// Names a clip in the shortest unambiguous way: without its armature prefix, in full, or by index.
static void put_clip(FILE *file, const CharacterFile *character, int32_t clip) {
    const Model *model = character->model;
    for (int32_t i = 0; clip >= (int32_t)character->file_clip_count && i < clip; i++) {
        clip = strcmp(model->clips[i].name, model->clips[clip].name) == 0 ? i : clip; // a jump without its lift
    }
    const char *names[] = {name_without_prefix(model->clips[clip].name), model->clips[clip].name};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int32_t found = -1;
        if (names[i][0] && model_find_clip(model, names[i], &found) && found == clip) {
            put_text(file, names[i]);
            return;
        }
    }
    fprintf(file, "%d", clip);
}

// A JSON list or object whose items wrap at WRAP_COLUMN.
typedef struct WrappedList {
    FILE *file;
    long line_start;
    bool has_items;
} WrappedList;

static WrappedList begin_list(FILE *file, const char *opening) {
    WrappedList run = {file, .line_start = ftell(file)};
    fputs(opening, file);
    return run;
}

static void begin_item(WrappedList *run, const char *name) {
    if (run->has_items && ftell(run->file) - run->line_start + (long)strlen(name) > WRAP_COLUMN) {
        run->line_start = ftell(run->file);
        fputs(",\n    ", run->file);
    } else if (run->has_items) {
        fputs(", ", run->file);
    }
    run->has_items = true;
    put_text(run->file, name);
}

static void put_state(FILE *file, const CharacterFile *character, RigRole role) {
    const RigClip *clip = &character->rig.roles[role];
    bool strikes = role == ROLE_PUNCH && clip->event_count > 0;
    fprintf(file, "    \"%s\": %s", rig_role_name(role), strikes ? "{\"clip\": " : "");
    put_clip(file, character, clip->clip);
    if (strikes) {
        fprintf(
            file,
            ", \"start\": %.3f, \"end\": %.3f,\n              \"events\": {\"hit_begin\": %.3f, \"hit_end\": %.3f}}",
            clip->start, clip->end, character->rig.hit_begin, character->rig.hit_end);
    }
    fputc(',', file);
    if (clip->speed > 0) {
        fprintf(file, "  // made for %.2f m/s", character_clip_speed(character, clip));
    }
    fputc('\n', file);
}

static void put_unwritten(FILE *file, const Rig *rig, RigOrigin origin, const char *opening) {
    int column = 0;
    for (RigRole role = 0; role < ROLE_COUNT; role++) {
        if (rig->roles[role].clip >= 0 && rig->origins[role] == origin) {
            column = column > WRAP_COLUMN ? fprintf(file, ",\n    //   ")
                                          : column + fprintf(file, "%s", column ? ", " : opening);
            column += fprintf(file, "%s", rig_role_name(role));
        }
    }
    fputs(column ? "\n" : "", file);
}

static void put_clips(FILE *file, const CharacterFile *character) {
    const Rig *rig = &character->rig;
    fputs("  // Clips from any humanoid, or from the same skeleton. A lone clip is named after its file.\n"
          "  \"clip_files\": [],  // such as \"clips/swim.fbx\"\n\n"
          "  // A clip for each state. Trims, speeds and footsteps are measured unless they are given.\n"
          "  \"states\": {\n",
          file);
    for (RigRole role = 0; role < ROLE_COUNT; role++) {
        if (rig->roles[role].clip >= 0 && rig->origins[role] == ORIGIN_CHOSEN) {
            put_state(file, character, role);
        }
    }
    put_unwritten(file, rig, ORIGIN_FALLBACK, "    // Played from a near clip: ");
    put_unwritten(file, rig, ORIGIN_HERO, "    // The hero's, retargeted: ");
    put_unwritten(file, rig, ORIGIN_PROCEDURAL, "    // Improvised from the idle or the walk: ");
    fputs("  },\n"
          "  \"actions\": {},  // your own, such as \"wave\": \"CLIP\", or {\"clip\": \"CLIP\", \"loops\": true}\n"
          "  \"blends\": [],   // such as {\"from\": \"punch\", \"to\": \"none\", \"seconds\": 0.3}\n\n",
          file);
}

static void put_layers(FILE *file, const Model *model, const Rig *rig) {
    fputs("  // The highest layer that may drive a bone and those below it, and how far that layer takes it over.\n",
          file);
    WrappedList run = begin_list(file, "  \"affinity\": {");
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (rig_starts_layer(model, rig, i)) {
            begin_item(&run, model->nodes[i].name);
            fprintf(file, ": \"%s\"", LAYER_NAMES[rig->affinity[i]]);
        }
    }
    run = begin_list(file, "},\n  \"weights\": {");
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (rig->weight[i] != 1) {
            begin_item(&run, model->nodes[i].name);
            fprintf(file, ": %.3g", rig->weight[i]);
        }
    }
    fputs("},\n", file);
}

static void put_bones(FILE *file, const Model *model, const Rig *rig) {
    const struct {
        const char *key;
        int32_t node;
    } bones[] = {{"root", rig->root}, {"neck", rig->neck}, {"head", rig->head}, {"fist", rig->fist}};
    WrappedList run = begin_list(file, "  \"bones\": {");
    for (size_t i = 0; i < COUNT_OF(bones); i++) {
        if (bones[i].node >= 0) {
            begin_item(&run, bones[i].key);
            fputs(": ", file);
            put_text(file, model->nodes[bones[i].node].name);
        }
    }
    fputs("},\n", file);
}

// Fingers are left to be guessed.
static void put_humanoid(FILE *file, const Model *model, const HumanMap *map) {
    WrappedList run = begin_list(file, "  \"humanoid\": {");
    for (HumanBone bone = 0; bone < human_sided(HUMAN_THUMB, HUMAN_RIGHT); bone++) {
        if (map->nodes[bone] >= 0 && (bone < HUMAN_THUMB || bone >= human_sided(HUMAN_SHOULDER, HUMAN_RIGHT))) {
            begin_item(&run, human_bone_name(bone));
            fputs(": ", file);
            put_text(file, model->nodes[map->nodes[bone]].name);
        }
    }
    fputs("},\n", file);
}

static void put_chains(FILE *file, const Model *model, const char *key, const RigChain *chains, uint32_t count) {
    fprintf(file, "    \"%s\": [", key);
    for (uint32_t i = 0; i < count; i++) {
        WrappedList run = begin_list(file, i > 0 ? ",\n             [" : "[");
        begin_item(&run, model->nodes[chains[i].upper].name);
        begin_item(&run, model->nodes[chains[i].lower].name);
        begin_item(&run, model->nodes[chains[i].end].name);
        fputc(']', file);
    }
    fputs("],\n", file);
}

void character_text_write(FILE *file, const CharacterFile *character, const char *model_path) {
    const Model *model = character->model;
    const Rig *rig = &character->rig;
    fputs("{\n  \"format\": 1,\n  \"model\": ", file);
    put_text(file, model_path);
    fprintf(file, ",\n  \"height\": %g,  // metres; the model is %.4g of its own units tall\n",
            character->controller.height, rig->height);
    fprintf(file, "  \"up\": \"%s\", \"facing\": \"%s\",  // in the model's file\n", rig_axis_name(rig, 1),
            rig_axis_name(rig, 2));
    WrappedList run = begin_list(file, "  \"hidden\": [");
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (rig->hidden[i] && model_starts_part(model, i)) {
            begin_item(&run, model->nodes[model->meshes[i].node].name);
        }
    }
    fputs("],  // parts that are not drawn\n\n", file);
    put_clips(file, character);
    put_layers(file, model, rig);
    put_bones(file, model, rig);
    if (rig->human.is_humanoid) {
        put_humanoid(file, model, &rig->human);
    }
    fprintf(file, "  \"ik\": {\n    \"feet\": %s, \"hands\": %s,\n", rig->foot_ik ? "true" : "false",
            rig->hand_ik ? "true" : "false");
    put_chains(file, model, "legs", rig->legs, rig->leg_count);
    put_chains(file, model, "arms", rig->arms, rig->arm_count);
    fputs("  },\n\n  \"controller\": {},  // how it moves, such as \"run_speed\": 6\n}\n", file);
}
