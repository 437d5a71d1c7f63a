#include "cli/inspect/describe.h"

#include "asset/action/blows.h"
#include "cli/character_text.h"
#include "cli/pose_json.h"

static void write_node(JsonWriter *writer, const char *key, const Model *model, int32_t node) {
    writer_text(writer, key, node < 0 ? NULL : model->nodes[node].name);
}

// Lists the parts that `among` marks, or all of them if it is NULL.
static void write_parts(JsonWriter *writer, const char *key, const Model *model, const bool *among) {
    writer_begin_list(writer, key);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if ((!among || among[i]) && model_starts_part(model, i)) {
            write_node(writer, NULL, model, (int32_t)model->meshes[i].node);
        }
    }
    writer_end(writer);
}

bool describe_model_json(JsonWriter *writer, const Model *model) {
    ModelStats stats;
    if (!model_stats(model, &stats)) {
        return false;
    }
    writer_integer(writer, "vertices", stats.vertices);
    writer_integer(writer, "triangles", stats.triangles);
    writer_integer(writer, "copies", stats.copies);
    write_bounds(writer, stats.has_bounds, stats.low, stats.high);
    write_parts(writer, "parts", model, NULL);
    describe_looks_json(writer, model);
    writer_begin_list(writer, "joints");
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].is_bone) {
            writer_text(writer, NULL, model->nodes[i].name);
        }
    }
    writer_end(writer);
    writer_begin_list(writer, "clips");
    for (uint32_t i = 0; i < model->clip_count; i++) {
        writer_begin_object(writer, NULL);
        writer_text(writer, "name", model->clips[i].name);
        writer_float(writer, "seconds", model->clips[i].duration);
        writer_end(writer);
    }
    writer_end(writer);
    return true;
}

static void write_events(JsonWriter *writer, const RigClip *clip) {
    writer_begin_list(writer, "events");
    for (uint32_t i = 0; i < clip->event_count; i++) {
        writer_begin_object(writer, NULL);
        writer_text(writer, "name", clip->events[i].name);
        writer_float(writer, "time", clip->events[i].time);
        writer_end(writer);
    }
    writer_end(writer);
}

static void write_clip(JsonWriter *writer, const CharacterFile *character, const char *key, const RigClip *clip,
                       RigOrigin origin) {
    static const char *const origins[] = {"chosen", "stand_in", "improvised", "hero"};
    if (clip->clip < 0) {
        writer_text(writer, key, NULL);
        return;
    }
    writer_begin_object(writer, key);
    writer_text(writer, "clip", character->model->clips[clip->clip].name);
    writer_text(writer, "origin", origins[origin]);
    writer_float(writer, "start", clip->start);
    writer_float(writer, "end", clip->end);
    writer_float(writer, "speed", character_clip_speed(character, clip));
    writer_float(writer, "phase", clip->phase);
    write_events(writer, clip);
    writer_end(writer);
}

static void write_chains(JsonWriter *writer, const char *key, const Model *model, const RigChain *chains,
                         uint32_t count) {
    writer_begin_list(writer, key);
    for (uint32_t i = 0; i < count; i++) {
        writer_begin_list(writer, NULL);
        write_node(writer, NULL, model, chains[i].upper);
        write_node(writer, NULL, model, chains[i].lower);
        write_node(writer, NULL, model, chains[i].end);
        writer_end(writer);
    }
    writer_end(writer);
}

static void write_humanoid(JsonWriter *writer, const Model *model, const HumanMap *map) {
    if (!map->is_humanoid) {
        writer_text(writer, "humanoid", NULL);
        return;
    }
    writer_begin_object(writer, "humanoid");
    for (HumanBone bone = 0; bone < HUMAN_BONE_COUNT; bone++) {
        write_node(writer, human_bone_name(bone), model, map->nodes[bone]);
    }
    writer_end(writer);
}

static void write_skeleton(JsonWriter *writer, const Model *model, const Rig *rig) {
    write_humanoid(writer, model, &rig->human);
    writer_begin_object(writer, "affinity");
    for (uint32_t i = 0; i < model->node_count; i++) {
        writer_text(writer, model->nodes[i].name, LAYER_NAMES[rig->affinity[i]]);
    }
    writer_end(writer);
    writer_begin_object(writer, "weights");
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (rig->weight[i] != 1) {
            writer_float(writer, model->nodes[i].name, rig->weight[i]);
        }
    }
    writer_end(writer);
    writer_begin_object(writer, "bones");
    write_node(writer, "root", model, rig->root);
    write_node(writer, "neck", model, rig->neck);
    write_node(writer, "head", model, rig->head);
    write_node(writer, "fist", model, rig->fist);
    writer_end(writer);
    writer_begin_object(writer, "ik");
    writer_bool(writer, "feet", rig->foot_ik);
    writer_bool(writer, "hands", rig->hand_ik);
    write_chains(writer, "legs", model, rig->legs, rig->leg_count);
    write_chains(writer, "arms", model, rig->arms, rig->arm_count);
    writer_end(writer);
}

static void write_strikes(JsonWriter *writer, const CharacterFile *character) {
    const Rig *rig = &character->rig;
    writer_begin_object(writer, "strikes");
    for (uint32_t action = 0; action < FIRST_CUSTOM_ACTION + rig->action_count; action++) {
        const char *names[MAX_STRIKERS];
        uint32_t count = blows_list_names(character->model, rig_action_rules(rig, action), names);
        if (count > 0 && rig_has_action(rig, KIND_ACTION, action)) {
            writer_begin_list(writer, rig_action_name(rig, action));
            for (uint32_t i = 0; i < count; i++) {
                writer_text(writer, NULL, names[i]);
            }
            writer_end(writer);
        }
    }
    writer_end(writer);
}

void describe_character_json(JsonWriter *writer, const CharacterFile *character) {
    const Rig *rig = &character->rig;
    writer_float(writer, "height", character->controller.height);
    writer_float(writer, "scale", character->controller.height / rig->height);
    writer_text(writer, "up", rig_axis_name(rig, 1));
    writer_text(writer, "facing", rig_axis_name(rig, 2));
    write_parts(writer, "hidden", character->model, rig->hidden);
    writer_begin_object(writer, "states");
    for (RigRole role = 0; role < ROLE_COUNT; role++) {
        if (role < FIRST_OPTIONAL_ROLE || rig->roles[role].clip >= 0) {
            write_clip(writer, character, rig_role_name(role), &rig->roles[role], rig->origins[role]);
        }
    }
    writer_end(writer);
    for (ActionKind kind = 0; kind < KIND_COUNT; kind++) {
        writer_begin_object(writer, ACTION_KIND_KEYS[kind]);
        for (const RigAction *action = rig->actions; action < rig->actions + rig->action_count; action++) {
            if (action->kind == kind) {
                write_clip(writer, character, action->name, &action->clip, ORIGIN_CHOSEN);
            }
        }
        writer_end(writer);
    }
    write_strikes(writer, character);
    write_skeleton(writer, character->model, rig);
    describe_springs_json(writer, character->model);
}
