#include "demo/lighthouse.h"

#include "demo/effects.h"

#include <stdio.h>

static const float crate_side = 0.7f;
static const keel_vec3 beach = {0, 1.2f, 124.5f};

static Prop find_prop(keel_world *world, const char *name) {
    keel_body_state state = KEEL_BODY_STATE;
    keel_body body = keel_body_find(world, name);
    return keel_body_get(world, body, &state) ? (Prop){body, state.position} : (Prop){0};
}

static const char *numbered(char name[32], const char *kind, uint32_t number) {
    snprintf(name, 32, "%s%u", kind, number);
    return name;
}

static uint32_t find_props(keel_world *world, const char *kind, Prop *props, uint32_t most) {
    char name[32];
    uint32_t count = 0;
    while (count < most && (props[count] = find_prop(world, numbered(name, kind, count))).body.id) {
        count++;
    }
    return count;
}

static bool start(keel_session *session, void *user) {
    keel_world *world = keel_session_world(session);
    Lighthouse *game = keel_session_state(session);
    game->crate_count = find_props(world, "crate", game->crates, MAX_CRATES);
    game->gem_count = find_props(world, "gem", game->gems, MAX_GEMS);
    game->target = find_prop(world, "target0");
    game->brazier = find_prop(world, "brazier");
    game->lamp = find_prop(world, "lamp");
    char name[32];
    keel_npc_state state = KEEL_NPC_STATE;
    for (; game->guard_count < MAX_GUARDS; game->guard_count++) {
        keel_npc npc = keel_npc_find(world, numbered(name, "guard", game->guard_count));
        if (!keel_npc_get(world, npc, &state)) {
            break;
        }
        game->guards[game->guard_count] = (Guard){npc, state.position, state.health, state.health};
    }
    return play_start(session, user);
}

// The blast throws the crates round it too. All are read before any is pushed, since a change costs another read.
static bool blast_crates(keel_world *world, Lighthouse *game, keel_vec3 point, keel_vec3 blow) {
    static const float reach = 1.5f, impulse = 30; // m, and N s
    keel_body_state state = KEEL_BODY_STATE;
    for (Prop *crate = game->crates; crate < game->crates + game->crate_count; crate++) {
        crate->position = keel_body_get(world, crate->body, &state) ? state.position : crate->position;
    }
    bool ok = true;
    for (const Prop *crate = game->crates; ok && crate < game->crates + game->crate_count; crate++) {
        float distance = distance_between(point, crate->position);
        keel_vec3 away = along(along(crate->position, point, -1), blow, 0.1f);
        ok = !crate->body.id || distance > reach ||
             keel_body_apply_impulse(world, crate->body, along((keel_vec3){0}, away, impulse), &point, (keel_vec3){0});
    }
    return ok;
}

static bool break_crate(keel_session *session, Lighthouse *game, Prop *crate, const keel_event *strike) {
    keel_world *world = keel_session_world(session);
    keel_character_state striker = KEEL_CHARACTER_STATE;
    keel_body body = crate->body;
    keel_body_state state = KEEL_BODY_STATE;
    if (!keel_character_get(world, strike->character, &striker) || !keel_body_get(world, body, &state)) {
        return false;
    }
    crate->body = (keel_body){0};
    game->crates_broken++;
    keel_session_sound(session, "splinter", &strike->point, 1, random_range(&game->play, 0.85f, 1.15f));
    keel_vec3 blow =
        along((keel_vec3){3.5f * sinf(striker.heading), 2.5f, 3.5f * cosf(striker.heading)}, striker.velocity, 0.7f);
    return keel_body_remove(world, body) && effect_broken_crate(world, state.position, crate_side, blow) &&
           blast_crates(world, game, strike->point, blow);
}

// The target is removed, since it would hide the wall's fall.
static bool shatter_target(keel_world *world, Lighthouse *game) {
    char name[32];
    keel_body part;
    bool ok = true;
    for (uint32_t i = 0; ok && (part = keel_body_find(world, numbered(name, "target", i))).id; i++) {
        ok = keel_body_remove(world, part) && effect_shards(world, game->target.position, i % 2 ? WHITE : RED);
    }
    return ok;
}

static bool release_balls(keel_session *session, Lighthouse *game) {
    keel_world *world = keel_session_world(session);
    keel_session_sound(session, "gong", &game->target.position, 1, 1);
    game->has_released_balls = true;
    char name[32];
    keel_joint latch;
    bool ok = true;
    for (uint32_t i = 0; ok && (latch = keel_joint_find(world, numbered(name, "latch", i))).id; i++) {
        ok = keel_joint_remove(world, latch);
    }
    return ok && shatter_target(world, game);
}

static bool take_strikes(keel_session *session, Lighthouse *game) {
    keel_world *world = keel_session_world(session);
    keel_event event = KEEL_EVENT;
    bool ok = true;
    for (uint32_t i = 0; ok && i < keel_event_count(world) && keel_event_get(world, i, &event); i++) {
        if (event.type != KEEL_EVENT_STRIKE) {
            continue;
        }
        if (event.victim.id) {
            ok = effect_blow(world, event.point);
        } else if (event.body_a.id && event.body_a.id == game->target.body.id) {
            ok = release_balls(session, game);
        }
        for (Prop *crate = game->crates; ok && crate < game->crates + game->crate_count; crate++) {
            ok = !crate->body.id || crate->body.id != event.body_a.id || break_crate(session, game, crate, &event);
        }
    }
    return ok;
}

static bool take_gems(keel_session *session, Lighthouse *game) {
    keel_world *world = keel_session_world(session);
    keel_vec3 middle = along(game->play.position, (keel_vec3){0, 1, 0}, 0.9f);
    bool ok = true;
    for (Prop *gem = game->gems; ok && gem < game->gems + game->gem_count; gem++) {
        if (gem->body.id && distance_between(middle, gem->position) < 1.15f) {
            ok = keel_body_remove(world, gem->body) && effect_glitter(world, gem->position);
            gem->body = (keel_body){0};
            keel_session_sound(session, "gem", NULL, 0.7f, 1 + 0.03f * (float)game->gems_found++);
        }
    }
    return ok;
}

static void watch_guards(const keel_world *world, Lighthouse *game) {
    game->guards_left = 0;
    for (Guard *guard = game->guards; guard < game->guards + game->guard_count; guard++) {
        keel_npc_state state = KEEL_NPC_STATE;
        guard->health = keel_npc_get(world, guard->npc, &state) ? state.health : 0;
        guard->position = state.position;
        game->guards_left += guard->health > 0;
    }
}

// A player who finds another way is not held to the earlier stages.
static bool has_passed(const Lighthouse *game) {
    keel_vec3 at = game->play.position;
    switch (game->stage) {
    case STAGE_CRATES:
        return game->has_released_balls || at.z > 14.5f;
    case STAGE_TARGET:
        return game->has_released_balls || at.z > 34;
    case STAGE_BREACH:
        return at.z > 37;
    case STAGE_PLATFORMS:
        return at.z > 69 && (at.y > 6 || at.z > 79);
    case STAGE_BRIDGE:
        return at.z > 94 || at.y < 1;
    case STAGE_SWIM:
        return at.z > 122 && at.y > 0.5f;
    case STAGE_GUARDS:
        return game->guards_left == 0;
    default:
        return game->stage == STAGE_BRAZIER && distance_between(at, game->brazier.position) < 1.9f;
    }
}

static bool light_lamp(keel_world *world, const Lighthouse *game) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = KEEL_KINEMATIC;
    def.position = along(game->lamp.position, (keel_vec3){0, 1, 0}, 1.3f);
    def.angular_velocity.y = 0.9f;
    def.color = 0xfff6c8ff;
    def.look = KEEL_LOOK_GLOW;
    def.layers = def.collides_with = 0;
    def.shape = keel_sphere(1.62f);
    bool ok = keel_body_add(world, &def).id;
    for (int side = -1; ok && side <= 1; side += 2) {
        float tip = 17 * (float)side;
        const keel_vec3 ray[] = {{0, -0.7f, -0.7f}, {0, -0.7f, 0.7f}, {0, 0.7f, -0.7f}, {0, 0.7f, 0.7f}, {tip, 0, 0}};
        def.shape = keel_hull(world, ray, LENGTH_OF(ray));
        ok = keel_body_add(world, &def).id;
    }
    return ok;
}

static keel_vec3 brazier_bowl(const Lighthouse *game) {
    return along(game->brazier.position, (keel_vec3){0, 1, 0}, 1.4f);
}

static bool celebrate(keel_session *session, Lighthouse *game) {
    static const uint32_t colors[] = {0xff6b5eff, 0xffd47eff, 0x5ee0d0ff, 0xffffffff};
    keel_world *world = keel_session_world(session);
    Play *play = &game->play;
    keel_vec3 bowl = brazier_bowl(game);
    if (keel_world_time(world) < play->won_at + 12 && random_range(play, 0, 1) < 0.03f) {
        keel_vec3 high = {random_range(play, -14, 14), bowl.y + random_range(play, 9, 20),
                          bowl.z + random_range(play, 0, 10)};
        keel_session_sound(session, "crash", &high, 1, 1.8f);
        return effect_firework(world, high, colors[(int)random_range(play, 0, 4)]);
    }
    return true;
}

static bool advance(keel_session *session, Lighthouse *game) {
    if (game->stage == STAGE_WON) {
        return celebrate(session, game);
    }
    if (!has_passed(game) || ++game->stage != STAGE_WON) {
        return true;
    }
    play_win(session);
    keel_world *world = keel_session_world(session);
    return light_lamp(world, game) && effect_brazier(world, brazier_bowl(game));
}

static bool tick(keel_session *session, void *user) {
    keel_world *world = keel_session_world(session);
    Lighthouse *game = keel_session_state(session);
    Play *play = &game->play;
    watch_guards(world, game);
    if (!play_tick(session, user) || !take_strikes(session, game) || !take_gems(session, game)) {
        return false;
    }
    return (!play->has_splashed || effect_splash(world, (keel_vec3){play->position.x, 0.1f, play->position.z})) &&
           play_take_hits(session, beach, 0) && advance(session, game);
}

const Level LIGHTHOUSE = {"demo",
                          "The lighthouse",
                          "Cross the islands, beat the\nguards and light the lamp",
                          sizeof(Lighthouse),
                          .rewind = 15,
                          .pitch = 0.16f,
                          .on_start = start,
                          .on_tick = tick,
                          .show = lighthouse_show};
