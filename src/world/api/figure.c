// The public calls on figures, which also reach characters' skeletons.
#include "asset/model/names.h"
#include "character/animation.h"
#include "def/definitions.h"
#include "world/state.h"

_Static_assert(sizeof(keel_matrix) == sizeof(Affine), "joints are read straight into the caller's matrices");

// A character's figure has the character's id, with this bit set.
static const uint64_t of_character = UINT64_C(1) << 63;

// What a figure and a character have in common.
typedef struct Performer {
    const CharacterAsset *asset; // NULL, with the last error set, if there is no such thing
    ClipPlayer *clips;
    uint32_t instance;
    bool is_posed;
} Performer;

static Performer find_performer(const keel_world *world, keel_figure id) {
    if (id.id & of_character) {
        Character *found = characters_find(world->characters, (keel_character){id.id & ~of_character});
        return found && (found->asset->model || FAIL("the character has no model, so it has no figure"))
                   ? (Performer){found->asset, &found->clips, found->fit.instance, found->ragdoll.is_posed}
                   : (Performer){0};
    }
    Figure *figure = figures_find(world->characters, id);
    return figure ? (Performer){figure->asset, &figure->clips, figure->stand.instance, figure->is_posed}
                  : (Performer){0};
}

static Figure *find_free_figure(const keel_world *world, keel_figure id) {
    return !(id.id & of_character) || FAIL("this figure is a character's: move, scale or remove the character instead")
               ? figures_find(world->characters, id)
               : NULL;
}

keel_figure keel_figure_add(keel_world *world, const keel_figure_def *given) {
    REFUSE_NULL(world, (keel_figure){0});
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    if (!definition_read(&def, given, "keel_figure_def")) {
        return (keel_figure){0};
    }
    const Stand stand = {
        .scale = def.scale, .position = def.position, .stretch = def.stretch, .rotation = def.rotation};
    return stand_check(&stand) ? figures_add(world->characters, def.model, stand) : (keel_figure){0};
}

bool keel_figure_remove(keel_world *world, keel_figure figure) {
    REFUSE_NULL(world, false);
    Figure *found = find_free_figure(world, figure);
    if (found) {
        figures_remove(world->characters, found);
    }
    return found != NULL;
}

static bool take_stand(Figure *figure, Stand stand) {
    bool ok = stand_check(&stand);
    figure->stand = ok ? stand : figure->stand;
    return ok;
}

bool keel_figure_set_pose(keel_world *world, keel_figure figure, keel_vec3 position, keel_quat rotation) {
    REFUSE_NULL(world, false);
    Figure *found = find_free_figure(world, figure);
    return found && take_stand(found, (Stand){figure, found->stand.instance, found->stand.scale, position,
                                              found->stand.stretch, rotation});
}

bool keel_figure_set_scale(keel_world *world, keel_figure figure, float scale, keel_vec3 stretch) {
    REFUSE_NULL(world, false);
    Figure *found = find_free_figure(world, figure);
    return found && take_stand(found, (Stand){figure, found->stand.instance, scale, found->stand.position, stretch,
                                              found->stand.rotation});
}

keel_figure keel_character_figure(const keel_world *world, keel_character character) {
    REFUSE_NULL(world, (keel_figure){0});
    keel_figure figure = {character.id | of_character};
    return find_performer(world, figure).asset ? figure : (keel_figure){0};
}

bool keel_figure_play(keel_world *world, keel_figure figure, keel_layer layer, const keel_clip *given) {
    REFUSE_NULL(world, false);
    Performer performer = find_performer(world, figure);
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    ClipBakeContext context = acting_bakery(world->characters, performer.asset);
    return performer.asset && definition_read(&clip, given, "keel_clip") &&
           clip_player_play(performer.clips, &context, layer, &clip);
}

bool keel_figure_adjust(keel_world *world, keel_figure figure, keel_layer layer, float speed, float weight) {
    REFUSE_NULL(world, false);
    Performer performer = find_performer(world, figure);
    return performer.asset && clip_player_adjust(performer.clips, layer, speed, weight);
}

bool keel_figure_stop(keel_world *world, keel_figure figure, keel_layer layer, float blend_time) {
    REFUSE_NULL(world, false);
    Performer performer = find_performer(world, figure);
    return performer.asset && clip_player_stop(performer.clips, layer, blend_time);
}

bool keel_figure_playing(const keel_world *world, keel_figure figure, keel_layer layer, keel_clip *clip) {
    REFUSE_NULL(world, false);
    Performer performer = find_performer(world, figure);
    keel_clip result;
    return performer.asset && clip_player_get(performer.clips, layer, &result) &&
           definition_write(clip, &result, "keel_clip");
}

uint32_t keel_figure_joint_count(const keel_world *world, keel_figure figure) {
    REFUSE_NULL(world, 0);
    const CharacterAsset *asset = find_performer(world, figure).asset;
    return asset ? asset->model->node_count : 0;
}

static bool joints_check(const CharacterAsset *asset, uint32_t first, uint32_t count) {
    uint64_t end = (uint64_t)first + count;
    return asset && (end <= asset->model->node_count || FAIL("there is no joint %llu: the model has %u",
                                                             (unsigned long long)end - 1, asset->model->node_count));
}

const char *keel_figure_joint_name(const keel_world *world, keel_figure figure, uint32_t joint) {
    REFUSE_NULL(world, NULL);
    const CharacterAsset *asset = find_performer(world, figure).asset;
    return joints_check(asset, joint, 1) ? asset->model->nodes[joint].name : NULL;
}

bool keel_figure_joint_find(const keel_world *world, keel_figure figure, const char *name, uint32_t *joint) {
    REFUSE_NULL(world, false);
    const CharacterAsset *asset = find_performer(world, figure).asset;
    int32_t node;
    if (!asset || !((name && joint) || FAIL("name and joint: neither may be NULL")) ||
        !model_find_node(asset->model, name, "joint", &node)) {
        return false;
    }
    *joint = (uint32_t)node;
    return true;
}

bool keel_figure_joints(keel_world *world, keel_figure figure, uint32_t first, uint32_t count, keel_matrix *matrices) {
    REFUSE_NULL(world, false);
    Performer performer = find_performer(world, figure);
    const Animator *animator = characters_animator(world->characters);
    return joints_check(performer.asset, first, count) && (matrices || !count || FAIL("matrices: must not be NULL")) &&
           (performer.is_posed || FAIL("the figure has no pose until the next step")) &&
           buffer_read(world->device, animator_joints(animator),
                       ((size_t)animator_first_joint(animator, performer.instance) + first) * sizeof(Affine), matrices,
                       count * sizeof(Affine));
}
