// Assigns clips to roles by their names, and fills the remaining roles with fallbacks.
#include "asset/model/name_tokens.h"
#include "asset/rig/analysis.h"

// A rule matches a name that has one of `tokens`, and one of `with` if that is given. The highest score counts.
typedef struct Rule {
    RigRole role;
    int score;
    const char *tokens, *with;
} Rule;

static const Rule rules[] = {
    {ROLE_IDLE, 100, "idle* idling", NULL},
    {ROLE_IDLE, 70, "breath* survey wait* rest resting", NULL},
    {ROLE_IDLE, 50, "stand standing stance", NULL},
    {ROLE_IDLE, 30, "static", NULL},
    {ROLE_WALK, 100, "walk*", NULL},
    {ROLE_WALK, 60, "march* move moving fly flying", NULL},
    {ROLE_JOG, 100, "jog* trot*", NULL},
    {ROLE_JOG, 80, "run running", "slow"},
    {ROLE_RUN, 100, "run running runcycle gallop*", NULL},
    {ROLE_RUN, 90, "sprint*", NULL},
    {ROLE_JUMP, 120, "jump*", "start begin up takeoff launch"},
    {ROLE_JUMP, 100, "jump*", NULL},
    {ROLE_JUMP, 70, "leap* hop takeoff", NULL},
    {ROLE_FALL, 110, "fall falling", "idle loop"},
    {ROLE_FALL, 100, "fall falling", NULL},
    {ROLE_FALL, 90, "jump*", "idle loop air"},
    {ROLE_FALL, 80, "air airborne midair", NULL},
    {ROLE_LAND, 100, "land landing", NULL},
    {ROLE_LAND, 80, "jump* fall*", "end"},
    {ROLE_PUNCH, 100, "punch*", NULL},
    {ROLE_PUNCH, 90, "jab cross hook uppercut boxing", NULL},
    {ROLE_PUNCH, 85, "attack* melee", "unarmed"},
    {ROLE_PUNCH, 70, "attack* melee", NULL},
    {ROLE_PUNCH, 50, "slash* strike swing stab chop bite headbutt", NULL},
    {ROLE_INTERACT, 100, "interact*", NULL},
    {ROLE_INTERACT, 80, "use press* button activate", NULL},
    {ROLE_INTERACT, 60, "pickup pick picking grab* open opening", NULL},
    {ROLE_FLOAT, 100, "float* tread*", NULL},
    {ROLE_FLOAT, 90, "swim* water", "idle"},
    {ROLE_CROUCH, 110, "crouch*", "idle"},
    {ROLE_CROUCH, 100, "crouch*", NULL},
    {ROLE_CROUCH, 70, "duck ducking", NULL},
    {ROLE_CROUCH_WALK, 100, "crouch*", "walk* fwd forward move moving"},
    {ROLE_CROUCH_WALK, 70, "sneak*", NULL},
    {ROLE_WIND_UP, 100, "wind", "up"},
    {ROLE_WIND_UP, 90, "windup prejump", NULL},
    {ROLE_WIND_UP, 90, "jump*", "prep* anticipat* charge squat"},
    {ROLE_LONG_FALL, 100, "fall falling", "long far high fast"},
    {ROLE_LONG_FALL, 80, "freefall flail* skydiv*", NULL},
    {ROLE_HARD_LAND, 100, "land landing", "hard heavy high"},
    {ROLE_SLIDE, 100, "slide sliding", NULL},
    {ROLE_SLIDE, 70, "skid* surf surfing", NULL},
    {ROLE_SWIM, 100, "swim*", NULL},
    {ROLE_SWIM, 80, "breaststroke freestyle paddl*", NULL},
    {ROLE_SWIM_UP, 100, "swim*", "up ascend* rise"},
    {ROLE_SWIM_DOWN, 100, "swim*", "down descend* dive"},
    {ROLE_GET_UP_FRONT, 100, "up getup standup", "front prone stomach belly face"},
    {ROLE_GET_UP_BACK, 100, "get getting stand standing", "up"},
    {ROLE_GET_UP_BACK, 100, "getup standup", NULL},
    {ROLE_AIM, 100, "aim aiming", NULL},
    {ROLE_AIM, 70, "pistol rifle gun", "idle hold*"},
};

// Tokens that exclude a clip from every role.
static const char EXCLUDED[] =
    "death die dying dead sit* lie lying sleep* swim* crouch* crawl* climb* prone kneel* hit "
    "hurt react* dodge roll* turn* strafe* back backward* bwd danc* wave ladder driv* additive";

// The excluded tokens that each role does allow.
static const char *const allowed[ROLE_COUNT] = {[ROLE_FLOAT] = "swim*",
                                                [ROLE_CROUCH] = "crouch*",
                                                [ROLE_CROUCH_WALK] = "crouch*",
                                                [ROLE_SWIM] = "swim*",
                                                [ROLE_SWIM_UP] = "swim*",
                                                [ROLE_SWIM_DOWN] = "swim*",
                                                [ROLE_GET_UP_FRONT] = "lie lying prone",
                                                [ROLE_GET_UP_BACK] = "lie lying back"};

#define NOT_A_GAIT "jump* fall* land* attack* punch* left right l r start stop end to"

static const char *const unsuitable[ROLE_COUNT] = {
    [ROLE_IDLE] = "jump* fall* land* air walk* run running jog* attack* punch* to up slid* float* tread* water",
    [ROLE_WALK] = NOT_A_GAIT " slid*",
    [ROLE_JOG] = NOT_A_GAIT " slid*",
    [ROLE_RUN] = NOT_A_GAIT " slid*",
    [ROLE_JUMP] = "land* fall* idle loop air end down attack* punch* wind windup prep* anticipat* charge squat",
    [ROLE_FALL] = "land* end flat impact attack* punch*",
    [ROLE_LAND] = "attack* punch*",
    [ROLE_PUNCH] = "kick* idle ranged shoot* bow block* spin* enter exit recover* receive*",
    [ROLE_INTERACT] = "idle attack* punch* enter exit",
    [ROLE_FLOAT] = "to enter exit",
    [ROLE_CROUCH] = NOT_A_GAIT " walk* run running fwd forward move moving enter exit stand* up",
    [ROLE_CROUCH_WALK] = NOT_A_GAIT " idle",
    [ROLE_WIND_UP] = "attack* punch* throw*",
    [ROLE_LONG_FALL] = "land* end flat impact attack* punch*",
    [ROLE_HARD_LAND] = "attack* punch*",
    [ROLE_SLIDE] = NOT_A_GAIT " enter exit wall",
    [ROLE_SWIM] = NOT_A_GAIT " idle float* tread* up down ascend* descend* rise dive",
    [ROLE_SWIM_UP] = NOT_A_GAIT,
    [ROLE_SWIM_DOWN] = NOT_A_GAIT,
    [ROLE_GET_UP_FRONT] = "jump* push* pick* kick* attack* punch*",
    [ROLE_GET_UP_BACK] = "jump* front prone stomach belly face left right look* attack* punch*",
    [ROLE_AIM] = NOT_A_GAIT " walk* run running jog* up down offset shoot* fire firing reload*",
};

// Each token costs score, because it marks a variant of the role, so the plainest name wins. Neutral ones cost least.
static const char NEUTRAL[] = "loop cycle neutral fwd forward unarmed standard normal default a 1 01 in place";
static const char PENALISED[] = "left l slow hard long injured drunk sneak*";

enum { NEUTRAL_COST = 1, TOKEN_COST = 3, PENALTY = 4 };

// An excluded token that every clip has is the character's name, as in "Crawler_Walk", and is ignored.
static bool is_excluded(const Model *model, const char *name, RigRole role) {
    uint32_t count = name_count_tokens(name, EXCLUDED) - (allowed[role] ? name_count_tokens(name, allowed[role]) : 0);
    for (uint32_t i = 0; count > 0 && i < model->clip_count; i++) {
        if (name_count_tokens(model->clips[i].name, EXCLUDED) < count) {
            return true;
        }
    }
    return false;
}

int rig_score_clip(const Model *model, const ModelClip *clip, RigRole role) {
    bool may_be_static = role == ROLE_IDLE || role == ROLE_JUMP || role == ROLE_FALL || role == ROLE_CROUCH ||
                         role == ROLE_SLIDE || role == ROLE_FLOAT || role == ROLE_AIM;
    if (!unsuitable[role] || name_has_token(clip->name, unsuitable[role]) || (clip->duration == 0 && !may_be_static)) {
        return 0;
    }
    int score = 0;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const Rule *rule = &rules[i];
        if (rule->role == role && name_has_token(clip->name, rule->tokens) &&
            (!rule->with || name_has_token(clip->name, rule->with))) {
            score = MAX(score, rule->score);
        }
    }
    int neutral = (int)name_count_tokens(clip->name, NEUTRAL),
        penalised = (int)name_count_tokens(clip->name, PENALISED);
    int cost =
        neutral * NEUTRAL_COST + ((int)name_count_tokens(clip->name, "*") - neutral) * TOKEN_COST + penalised * PENALTY;
    return score == 0 || is_excluded(model, clip->name, role) ? 0 : MAX(score - cost, 1);
}

// If `tokens` is given, only names with one of them count.
static int32_t best_clip(const Model *model, RigRole role, const char *tokens) {
    int32_t best = -1;
    int best_score = 0;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        int score =
            !tokens || name_has_token(model->clips[i].name, tokens) ? rig_score_clip(model, &model->clips[i], role) : 0;
        if (score > best_score) {
            best = (int32_t)i;
            best_score = score;
        }
    }
    return best;
}

static bool is_only_clip_a_walk(const Model *model, const int32_t clips[ROLE_COUNT]) {
    if (model->clip_count != 1 || model->clips[0].duration == 0) {
        return false;
    }
    bool has_a_role = name_has_token(model->clips[0].name, EXCLUDED);
    for (int role = 0; role < ROLE_COUNT; role++) {
        has_a_role = has_a_role || clips[role] >= 0;
    }
    return !has_a_role;
}

// Each pair is a role, and another whose clip it takes if it has none.
static void apply_fallbacks(Rig *rig, const RigRole pairs[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        RigRole role = pairs[i][0], fallback = pairs[i][1];
        if (rig->roles[role].clip < 0 && rig->roles[fallback].clip >= 0) {
            rig->roles[role] = rig->roles[fallback];
            rig->origins[role] = ORIGIN_FALLBACK;
        }
    }
}

void rig_choose_clips(RigAnalysis *analysis) {
    const Model *model = analysis->model;
    int32_t clips[ROLE_COUNT];
    for (int role = 0; role < ROLE_COUNT; role++) {
        clips[role] = best_clip(model, (RigRole)role, NULL);
    }
    int32_t sprint = best_clip(model, ROLE_RUN, "sprint* fast");
    if (sprint >= 0 && (clips[ROLE_JOG] < 0 || clips[ROLE_JOG] == clips[ROLE_RUN])) { // "run" is the middle gait
        clips[ROLE_JOG] = clips[ROLE_RUN];
        clips[ROLE_RUN] = sprint;
    }
    clips[ROLE_WALK] = is_only_clip_a_walk(model, clips) ? 0 : clips[ROLE_WALK];
    for (int role = 0; role < ROLE_COUNT; role++) {
        int32_t given = analysis->hints->roles[role].clip;
        if (analysis->rig->human.is_humanoid && role <= ROLE_RUN && clips[role] >= 0 &&
            rig_clip_is_still(&model->clips[clips[role]])) {
            clips[role] = -1; // the hero's is better than one frozen pose
        }
        analysis->rig->roles[role] = rig_whole_clip(model, given == RIG_DETECTED ? clips[role] : given);
    }
    static const RigRole fallbacks[][2] = {
        {ROLE_JOG, ROLE_RUN}, {ROLE_JOG, ROLE_WALK}, {ROLE_RUN, ROLE_JOG}, {ROLE_WALK, ROLE_JOG}};
    apply_fallbacks(analysis->rig, fallbacks, COUNT_OF(fallbacks));
}

void rig_fill_fallbacks(Rig *rig) {
    static const RigRole pairs[][2] = {{ROLE_JUMP, ROLE_FALL},
                                       {ROLE_WIND_UP, ROLE_JUMP},
                                       {ROLE_LONG_FALL, ROLE_FALL},
                                       {ROLE_LAND, ROLE_HARD_LAND},
                                       {ROLE_HARD_LAND, ROLE_LAND},
                                       {ROLE_SLIDE, ROLE_CROUCH},
                                       {ROLE_SLIDE, ROLE_FALL},
                                       {ROLE_INTERACT, ROLE_PUNCH},
                                       {ROLE_CROUCH, ROLE_IDLE},
                                       {ROLE_CROUCH_WALK, ROLE_WALK},
                                       {ROLE_FLOAT, ROLE_SWIM},
                                       {ROLE_SWIM, ROLE_FLOAT},
                                       {ROLE_FLOAT, ROLE_IDLE},
                                       {ROLE_SWIM, ROLE_WALK},
                                       {ROLE_SWIM_UP, ROLE_SWIM},
                                       {ROLE_SWIM_DOWN, ROLE_SWIM},
                                       {ROLE_GET_UP_FRONT, ROLE_GET_UP_BACK},
                                       {ROLE_GET_UP_BACK, ROLE_GET_UP_FRONT}};
    apply_fallbacks(rig, pairs, COUNT_OF(pairs));
}
