// Guesses the reaction "hit", which plays when a character is struck, from the names of the model's clips.
#include "asset/character/character_file_internal.h"
#include "asset/model/name_tokens.h"
#include "asset/model/names.h"
#include "asset/rig/hero_clips.h"

static const char FLINCHES[] = "hit hits hurt flinch* damage* gethit hitreact* hitrec*";
static const char OTHERS[] = "block* death die dying dead attack* punch* kick* knock* fall* down ground idle walk* "
                             "run running jump* crouch* swim* air loop";
static const float LONGEST_FLINCH = 1.5F; // seconds

// In some files "hit" is a blow.
static bool is_in_use(const Rig *rig, int32_t clip) {
    bool is_used = false;
    for (RigRole role = 0; role < ROLE_COUNT; role++) {
        is_used |= rig->roles[role].clip == clip;
    }
    for (const RigAction *action = rig->actions; action < rig->actions + rig->action_count; action++) {
        is_used |= action->clip.clip == clip && blows_are_timed(&action->clip);
    }
    return is_used;
}

bool character_guess_flinch(CharacterReader *reader) {
    Model *model = reader->character->model;
    Rig *rig = &reader->character->rig;
    int32_t best = -1;
    uint32_t fewest = UINT32_MAX;
    for (int32_t i = 0; !reader->knows_flinch && i < (int32_t)reader->character->file_clip_count; i++) {
        const char *name = name_without_prefix(model->clips[i].name);
        float duration = model->clips[i].duration;
        if (name_has_token(name, FLINCHES) && !name_has_token(name, OTHERS) && duration > 0 &&
            duration <= LONGEST_FLINCH && !is_in_use(rig, i) && name_count_tokens(name, "*") < fewest) {
            best = i;
            fewest = name_count_tokens(name, "*");
        }
    }
    // A humanoid that borrows the hero's punch borrows its flinch too.
    if (best < 0 && !reader->knows_flinch && rig->origins[ROLE_PUNCH] == ORIGIN_HERO &&
        !character_find_clip(reader, HERO_PREFIX DEFAULT_REACTION, &best)) {
        return false;
    }
    reader->knows_flinch = true;
    return best < 0 || rig_add_action(rig, KIND_REACTION, DEFAULT_REACTION, rig_whole_clip(model, best));
}
