// Two worlds that are built alike refuse each other's ids, in every call that takes one, and otherwise behave alike.
#include "base/memory.h"
#include "tests/support/testing.h"
#include "tests/world/public_calls.h"

#include <ctype.h>
#include <string.h>

#define FIELD(name)                                                                                                    \
    { "ids->" #name, offsetof(Ids, name) }

static const struct {
    const char *source;
    size_t offset;
} fields[] = {FIELD(crate),  FIELD(wheel_body),    FIELD(lift),          FIELD(doomed_body), FIELD(hinge),
              FIELD(axle),   FIELD(socket),        FIELD(doomed_joint),  FIELD(hero),        FIELD(doomed_character),
              FIELD(statue), FIELD(doomed_figure), FIELD(fox),           FIELD(doomed_npc),  FIELD(atlas),
              FIELD(sprite), FIELD(doomed_sprite), FIELD(doomed_map),    FIELD(banner),      FIELD(doomed_prop),
              FIELD(lamp),   FIELD(doomed_light),  FIELD(hat),           FIELD(load),        FIELD(doomed_attachment),
              FIELD(face),   FIELD(torch),         FIELD(doomed_emitter)};

_Static_assert(COUNT_OF(fields) == sizeof(Ids) / sizeof(uint64_t), "every id is tried");

static Subject open_subject(void) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = 2;
    Subject subject = {.world = keel_world_create(&def)};
    subject_populate(&subject);
    return subject;
}

static uint64_t hash_of(keel_world *world) {
    uint64_t hash;
    assert_ok(keel_world_hash(world, &hash));
    return hash;
}

static bool takes_id(const PublicCall *call, void *source) {
    const char *found = strstr(call->source, source);
    return found && !isalnum((unsigned char)found[strlen(source)]);
}

static uint32_t refusals;

// These two answer a question, and so set no error.
static void check_refused(const PublicCall *call, bool result, void *source) {
    bool is_silent = strcmp(call->name, "keel_body_exists") == 0 || strcmp(call->name, "keel_joint_user_data") == 0;
    if (is_silent ? result && strstr(call->name, "exists") : !strstr(keel_last_error(), "is not in this world")) {
        fail_msg("%s took another world's %s: %s", call->name, (const char *)source, keel_last_error());
    }
    refusals++;
}

static bool takes_any_id(const PublicCall *call, void *user) {
    (void)user;
    return strstr(call->source, "ids->");
}

static void check_done(const PublicCall *call, bool result, void *user) {
    (void)user;
    if (!result || strstr(keel_last_error(), "is not in this world")) {
        fail_msg("%s refused a valid id: %s", call->name, keel_last_error());
    }
}

static void every_call_refuses_the_ids_of_a_twin(void **state) {
    (void)state;
    Subject twins[] = {open_subject(), open_subject()};
    uint64_t before = hash_of(twins[0].world);
    for (int own = 0; own < 2; own++) {
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            Subject mixed = twins[own];
            memcpy((char *)&mixed.ids + fields[i].offset, (char *)&twins[!own].ids + fields[i].offset,
                   sizeof(uint64_t));
            public_calls_run(&mixed, takes_id, check_refused, (void *)fields[i].source);
        }
        assert_int_equal(hash_of(twins[own].world), before);
        public_calls_run(&twins[own], takes_any_id, check_done, NULL);
        for (int tick = 0; tick < 20; tick++) {
            assert_ok(keel_world_step(twins[own].world));
        }
    }
    print_message("%u refusals\n", refusals);
    assert_int_equal(hash_of(twins[0].world), hash_of(twins[1].world));
    keel_world_destroy(twins[0].world);
    keel_world_destroy(twins[1].world);
}

static void ids_stay_valid_through_a_restore(void **state) {
    (void)state;
    Subject bystander = open_subject(), saved = open_subject(), restored = open_subject();
    size_t size;
    void *save = keel_world_save(saved.world, &size);
    keel_world_destroy(saved.world);
    assert_false(keel_world_restore(restored.world, save, size - 1));
    assert_false(keel_body_exists(restored.world, saved.ids.crate));
    saved.world = restored.world;
    const Subject *holders[] = {&saved, &restored};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        assert_ok(keel_world_restore(restored.world, save, size));
        assert_int_equal(keel_body_find(restored.world, "crate").id, saved.ids.crate.id);
        assert_false(keel_body_exists(restored.world, bystander.ids.crate));
        public_calls_run(holders[i], takes_any_id, check_done, NULL);
    }
    Subject later = open_subject();
    assert_false(keel_body_exists(later.world, saved.ids.crate) || keel_body_exists(restored.world, later.ids.crate));
    free(save);
    keel_world_destroy(later.world);
    keel_world_destroy(restored.world);
    keel_world_destroy(bystander.world);
}

typedef struct Seen {
    keel_character walker;
    keel_body ground;
    keel_npc npc;
    keel_character actor;
} Seen;

static void walk(const keel_stride *stride, keel_move *move, void *user) {
    Seen *seen = user;
    seen->walker = stride->character, seen->ground = stride->state->ground;
    move->velocity = (keel_vec3){1, -1, 0};
}

static bool wants(const keel_npc_senses *senses, void *user) {
    Seen *seen = user;
    seen->npc = senses->npc, seen->actor = senses->state->character;
    return false;
}

static void stand(const keel_npc_senses *senses, keel_npc_plan *plan, void *user) {
    (void)senses, (void)plan, (void)user;
}

#define assert_same(a, b) assert_int_equal((a).id, (b).id)

static void check_listings(keel_world *world, const Ids *ids) {
    keel_body body = {0};
    keel_joint joint = {0};
    keel_character character = {0};
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    assert_ok(keel_body_list(world, &body, 1) && keel_joint_list(world, &joint, 1) &&
              keel_character_list(world, &character, 1) && keel_joint_get_def(world, ids->axle, &def));
    assert_same(body, ids->crate);
    assert_same(joint, ids->hinge);
    assert_same(character, ids->hero);
    assert_same(def.body_a, ids->crate);
    assert_same(def.body_b, ids->wheel_body);
    assert_same(keel_joint_find(world, "hinge"), ids->hinge);
    assert_same(keel_character_find(world, "hero"), ids->hero);
    assert_same(keel_npc_find(world, "fox"), ids->fox);
    assert_ok(keel_figure_joint_count(world, keel_character_figure(world, ids->hero)));
    assert_ok(keel_character_set_parent(world, ids->doomed_character, ids->lift) &&
              keel_character_get_parent(world, ids->doomed_character, &body));
    assert_same(body, ids->lift);
}

static void results_name_the_worlds_own_ids(void **state) {
    (void)state;
    Subject first = open_subject(), second = open_subject();
    keel_world *world = second.world;
    const Ids *ids = &second.ids;
    check_listings(world, ids);
    keel_body floor;
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = KEEL_STATIC;
    def.shape = keel_box(200, 1, 1);
    def.events = 1;
    Seen seen = {0};
    keel_task_def task = {sizeof task, 100, "look", wants, stand, .user = &seen};
    assert_ok(keel_body_add_many(world, &def, 1, &(keel_vec3){0, -0.5F, 0}, NULL, &floor) &&
              keel_character_set_locomotion(world, ids->hero, walk, &seen) && keel_npc_task_add(world, "fox", &task) &&
              keel_npc_remove(world, ids->doomed_npc) && keel_npc_raise(world, ids->fox, "gesture") &&
              keel_world_step(world));
    keel_event event = KEEL_EVENT;
    keel_npc_event raised = KEEL_NPC_EVENT;
    assert_ok(keel_event_get(world, 0, &event) && keel_npc_event_get(world, 0, &raised));
    assert_true(keel_body_exists(world, event.body_a) && keel_body_exists(world, event.body_b));
    assert_same(raised.npc, ids->fox);
    for (int tick = 0; tick < 5; tick++) {
        assert_ok(keel_world_step(world));
    }
    keel_character_state hero = KEEL_CHARACTER_STATE;
    keel_npc_state fox = KEEL_NPC_STATE;
    keel_query_def ray = KEEL_QUERY_DEFAULTS;
    ray.origin = (keel_vec3){-50, 1, 0}, ray.translation.y = -2;
    keel_hit hit = KEEL_HIT, blocked = KEEL_HIT;
    assert_ok(keel_character_get(world, ids->hero, &hero) && keel_npc_get(world, ids->fox, &fox) &&
              keel_query_now(world, &ray, &hit, 1, NULL) &&
              keel_character_try_move(world, ids->hero, (keel_vec3){0, -1, 0}, &blocked));
    assert_same(hero.ground, floor);
    assert_same(hit.body, floor);
    assert_same(blocked.body, floor);
    assert_same(seen.ground, floor);
    assert_same(seen.walker, ids->hero);
    assert_same(seen.npc, ids->fox);
    assert_same(seen.actor, fox.character);
    assert_true(keel_character_exists(world, fox.character));
    keel_world_destroy(first.world);
    keel_world_destroy(world);
}

// Its script and its NPCs make public calls of their own.
static void a_scene_plays_alike_beside_its_twin(void **state) {
    (void)state;
    const char *scenes[] = {KEEL_SOURCE_DIR "/assets/scenes/meadow.json",
                            KEEL_SOURCE_DIR "/assets/scenes/workshop2d.json"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        keel_world *first = keel_world_load(scenes[i], NULL), *second = keel_world_load(scenes[i], NULL);
        for (int tick = 0; tick < 30; tick++) {
            assert_ok(keel_world_step(first) && keel_world_step(second));
        }
        assert_int_equal(hash_of(first), hash_of(second));
        keel_world_destroy(first);
        keel_world_destroy(second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_refuses_the_ids_of_a_twin),
        cmocka_unit_test(ids_stay_valid_through_a_restore),
        cmocka_unit_test(results_name_the_worlds_own_ids),
        cmocka_unit_test(a_scene_plays_alike_beside_its_twin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
