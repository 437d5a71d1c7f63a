#include "cli/inspect/describe.h"

#include "asset/action/blows.h"
#include "asset/model/pose.h"
#include "cli/character_text.h"

#include <inttypes.h>
#include <string.h>

enum { DEEPEST_INDENT = 24 };

bool model_stats(const Model *model, ModelStats *stats) {
    *stats = (ModelStats){0};
    for (uint32_t i = 0; i < model->node_count; i++) {
        stats->joints += model->nodes[i].is_bone;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        stats->copies += model->meshes[i].is_copy;
        stats->vertices += model->meshes[i].vertex_count;
        stats->triangles += model->meshes[i].index_count / 3;
    }
    Affine *world_matrices = model_rest_worlds(model);
    bool ok = world_matrices != NULL;
    stats->has_bounds = ok && model_bounds(model, world_matrices, NULL, stats->low, stats->high);
    free(world_matrices);
    return ok;
}

static bool print_bones(const Model *model) {
    int *depths = NEW(int, model->node_count);
    bool ok = depths != NULL;
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        int32_t parent = model->nodes[i].parent;
        depths[i] = parent < 0 ? 1 : MIN(depths[parent] + model->nodes[parent].is_bone, DEEPEST_INDENT);
        if (model->nodes[i].is_bone) {
            printf("%*s%s\n", 2 * depths[i], "", model->nodes[i].name);
        }
    }
    free(depths);
    return ok;
}

bool describe_model(const Model *model) {
    ModelStats stats;
    if (!model_stats(model, &stats)) {
        return false;
    }
    printf("Model: %u nodes, %" PRIu64 " vertices, %" PRIu64 " triangles, %u materials, %u images\n", model->node_count,
           stats.vertices, stats.triangles, model->material_count, model->image_count);
    if (stats.copies > 0) {
        printf("Instances: %u of its %u meshes are copies of others\n", stats.copies, model->mesh_count);
    }
    if (stats.has_bounds) {
        printf("Size at rest: %.4g x %.4g x %.4g\n", stats.high[0] - stats.low[0], stats.high[1] - stats.low[1],
               stats.high[2] - stats.low[2]);
    }
    printf("\nBones (%u)\n", stats.joints);
    if (!print_bones(model)) {
        return false;
    }
    puts("\nParts");
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (model_starts_part(model, i)) {
            printf("  %s%s\n", model->nodes[model->meshes[i].node].name,
                   model->meshes[i].is_skinned ? " (skinned)" : "");
        }
    }
    describe_looks(model);
    printf("\nClips (%u)\n", model->clip_count);
    for (uint32_t i = 0; i < model->clip_count; i++) {
        printf("  %3u %7.3f s  %s\n", i, model->clips[i].duration,
               model->clips[i].name[0] ? model->clips[i].name : "(unnamed)");
    }
    return true;
}

static void print_clip(const CharacterFile *character, const char *name, const RigClip *clip, bool is_stand_in) {
    if (clip->clip < 0) {
        printf("  %-13s no clip suits\n", name);
        return;
    }
    const char *source = character->model->clips[clip->clip].name;
    printf("  %-13s %s%s, ", name, source[0] ? source : "(unnamed)", is_stand_in ? " (a stand-in)" : "");
    if (clip->end > clip->start) {
        printf("%.2f to %.2f s", clip->start, clip->end);
    } else {
        printf("held at %.2f s", clip->start);
    }
    if (clip->speed > 0) {
        printf(", %.2f m/s", character_clip_speed(character, clip));
    }
    for (uint32_t i = 0; i < clip->event_count; i++) {
        printf("%s %s %.2f", i ? "," : ";", clip->events[i].name, clip->events[i].time);
    }
    putchar('\n');
}

static const char *node_name(const Model *model, int32_t node) {
    return node < 0 ? "none" : model->nodes[node].name;
}

static void print_chains(const Model *model, const char *title, bool is_on, const RigChain *chains, uint32_t count) {
    printf("%s: %s\n", title, is_on ? "on" : "off");
    for (const RigChain *chain = chains; chain < chains + count; chain++) {
        printf("  %s, %s, %s\n", node_name(model, chain->upper), node_name(model, chain->lower),
               node_name(model, chain->end));
    }
}

static void print_humanoid(const Model *model, const HumanMap *map) {
    if (!map->is_humanoid) {
        char reason[HUMAN_REASON_SIZE];
        human_explain(map, reason);
        printf("Humanoid: no; %s\n", reason);
        return;
    }
    puts(model->human.is_humanoid ? "Humanoid: yes, by the file's own map" : "Humanoid: yes");
    for (HumanBone bone = 0; bone < HUMAN_SHOULDER + HUMAN_SIDE_BONES; bone++) {
        const char *name = human_bone_name(bone);
        int32_t right = bone < HUMAN_SHOULDER ? -1 : map->nodes[human_sided(bone, HUMAN_RIGHT)];
        if (bone < HUMAN_SHOULDER) {
            printf("  %-14s %s\n", name, node_name(model, map->nodes[bone]));
        } else if (bone < HUMAN_THUMB || map->nodes[bone] >= 0 || right >= 0) {
            printf("  %s, r%*s %s, %s\n", name, MAX(11 - (int)strlen(name), 0), "", node_name(model, map->nodes[bone]),
                   node_name(model, right));
        }
    }
}

static void print_skeleton(const Model *model, const Rig *rig) {
    fputs("Layers: locomotion", stdout);
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (rig_starts_layer(model, rig, i)) {
            printf("; %s from %s", LAYER_NAMES[rig->affinity[i]], model->nodes[i].name);
        }
    }
    printf("\nRoot: %s; neck: %s; head: %s; fist: %s\n", node_name(model, rig->root), node_name(model, rig->neck),
           node_name(model, rig->head), node_name(model, rig->fist));
    print_chains(model, "Foot IK", rig->foot_ik, rig->legs, rig->leg_count);
    print_chains(model, "Hand IK", rig->hand_ik, rig->arms, rig->arm_count);
    uint32_t hidden = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (rig->hidden[i] && model_starts_part(model, i)) {
            printf("%s%s", hidden++ ? ", " : "Hidden: ", model->nodes[model->meshes[i].node].name);
        }
    }
    fputs(hidden ? "\n" : "", stdout);
}

static void print_strikers(const CharacterFile *character, const ActionRules *rules, const char *title) {
    const char *names[MAX_STRIKERS];
    uint32_t count = blows_list_names(character->model, rules, names);
    for (uint32_t i = 0; i < count; i++) {
        printf("%s %s%s", i ? "," : title, names[i], i + 1 == count ? "\n" : "");
    }
}

static void print_actions(const CharacterFile *character, ActionKind kind) {
    static const char *const titles[KIND_COUNT] = {"Actions\n", "Reactions\n", "Idle states\n", "Locomotion states\n"};
    const Rig *rig = &character->rig;
    uint32_t count = 0;
    for (const RigAction *action = rig->actions; action < rig->actions + rig->action_count; action++) {
        if (action->kind == kind) {
            fputs(count++ ? "" : titles[kind], stdout);
            print_clip(character, action->name, &action->clip, false);
            print_strikers(character, &action->rules, "                strikes with");
        }
    }
}

void describe_character(const CharacterFile *character) {
    const Rig *rig = &character->rig;
    printf("Height: %g m, from %.4g units; up is %s, and it faces %s\n", character->controller.height, rig->height,
           rig_axis_name(rig, 1), rig_axis_name(rig, 2));
    print_humanoid(character->model, &rig->human);
    print_skeleton(character->model, rig);
    describe_springs(character->model);
    puts("States");
    for (RigRole role = 0; role < ROLE_COUNT; role++) {
        if (role < FIRST_OPTIONAL_ROLE || rig->roles[role].clip >= 0) {
            print_clip(character, rig_role_name(role), &rig->roles[role], rig->origins[role] == ORIGIN_FALLBACK);
        }
    }
    print_strikers(character, &rig->rules[PUNCH_ACTION], "The punch strikes with");
    for (ActionKind kind = 0; kind < KIND_COUNT; kind++) {
        print_actions(character, kind);
    }
    fputs(rig->blend_count ? "Blends\n" : "", stdout);
    for (const RigBlend *blend = rig->blends; blend < rig->blends + rig->blend_count; blend++) {
        printf("  %s to %s: %g s\n", blend->from[0] ? blend->from : "any", blend->to[0] ? blend->to : "any",
               blend->seconds);
    }
}
