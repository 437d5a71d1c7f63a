// Makes every public call from every callback. Those that the manual forbids are refused by name, and the rest work.
#include "base/memory.h"
#include "io/file.h"
#include "platform/folder.h"
#include "tests/support/testing.h"
#include "tests/world/public_calls.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef enum Place { ON_START, RULES, DEBUG_LINE, ON_TICK, TASK_WANTS, TASK_STEP, LOCOMOTION, LOG, NOWHERE } Place;

// The table in docs/api.md.
static const struct {
    const char *name;
    Effect last_allowed;
} places[] = {[ON_START] = {"the rules", DRAWS},
              [RULES] = {"the rules", DRAWS},
              [DEBUG_LINE] = {"a debug line function", ADDS_OR_REMOVES},
              [ON_TICK] = {"on_tick", ADDS_OR_REMOVES},
              [TASK_WANTS] = {"an NPC's task", CHANGES},
              [TASK_STEP] = {"an NPC's task", CHANGES},
              [LOCOMOTION] = {"a locomotion function", READS},
              [LOG] = {"the log function", GETS}};

static Subject subject;
static Place awaited = ON_START;
static uint32_t refusals, faults;

static bool always(const PublicCall *call, void *user) {
    (void)call, (void)user;
    return true;
}

static void check(const PublicCall *call, bool result, void *user) {
    Place place = *(const Place *)user;
    char refusal[128];
    snprintf(refusal, sizeof refusal, "%s was called from %s", call->name, places[place].name);
    bool is_allowed = call->effect <= places[place].last_allowed;
    bool is_right = is_allowed ? result && !strstr(keel_last_error(), "was called from")
                               : strstr(keel_last_error(), refusal) != NULL;
    refusals += !is_allowed;
    faults += !is_right;
    if (!is_right) {
        print_error("%s, and should be %s: %s\n", refusal, is_allowed ? "done" : "refused", keel_last_error());
    }
}

static void visit(Place place) {
    if (place == awaited) {
        awaited = NOWHERE;
        public_calls_run(&subject, always, check, &place);
    }
}

static void on_tick(keel_world *world, void *user) {
    (void)world, (void)user;
    visit(ON_TICK);
}

static bool wants(const keel_npc_senses *senses, void *user) {
    (void)senses, (void)user;
    visit(TASK_WANTS);
    return true;
}

static void step(const keel_npc_senses *senses, keel_npc_plan *plan, void *user) {
    (void)senses, (void)plan, (void)user;
    visit(TASK_STEP);
}

static void locomotion(const keel_stride *stride, keel_move *move, void *user) {
    (void)stride, (void)move, (void)user;
    visit(LOCOMOTION);
}

static void draw(const keel_vec3 *from, const keel_vec3 *to, keel_debug_kind kind, uint32_t color, void *user) {
    (void)from, (void)to, (void)kind, (void)color, (void)user;
    visit(DEBUG_LINE);
}

static void on_log(keel_log_level level, const char *message, void *user) {
    (void)level, (void)message, (void)user;
    visit(LOG);
}

static bool rules(keel_session *session, void *user) {
    (void)session, (void)user;
    visit(RULES);
    return true;
}

static bool on_start(keel_session *session, void *user) {
    (void)user;
    subject = (Subject){.session = session, .world = keel_session_world(session)};
    subject_populate(&subject);
    visit(ON_START);
    keel_task_def task = {sizeof task, 100, "visit", .wants = wants, .step = step};
    return keel_npc_task_add(subject.world, "fox", &task);
}

static void start(void) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = 2;
    def.on_tick = on_tick;
    keel_level level = {sizeof level, .world = &def, .on_start = on_start, .on_tick = rules, .rewind = 1};
    assert_ok(keel_session_start(&level));
}

static void each_call_from_each_callback(void **state) {
    (void)state;
    keel_set_log(on_log, NULL);
    start();
    assert_int_equal(awaited, NOWHERE);
    assert_ok(keel_session_step(subject.session) && keel_session_end(subject.session));
    start();
    for (Place place = RULES; place < NOWHERE; place++) {
        assert_ok(keel_session_restart(subject.session) &&
                  keel_character_set_locomotion(subject.world, subject.ids.hero, locomotion, NULL));
        awaited = place;
        // A repeated point is dropped with a warning.
        const keel_vec3 points[] = {{0, 0, 0}, {0, 0, 0}, {1, 0, 0}};
        assert_ok(keel_chain(subject.world, points, 3, false).kind && keel_session_step(subject.session) &&
                  keel_debug_lines(subject.world, KEEL_DEBUG_ALL, draw, NULL) && keel_session_step(subject.session));
        assert_int_equal(awaited, NOWHERE);
    }
    assert_ok(keel_session_end(subject.session));
    print_message("%u refusals\n", refusals);
    assert_int_equal(faults, 0);
}

static void step_another_world(keel_world *world, void *other) {
    (void)world;
    assert_ok(keel_world_step(other));
}

static void step_the_outer_world(keel_world *world, void *outer) {
    (void)world;
    assert_false(keel_world_step(*(keel_world **)outer));
    assert_contains(keel_last_error(), "keel_world_step was called from on_tick");
}

static void a_callback_binds_only_its_own_world(void **state) {
    (void)state;
    keel_world *outer = NULL;
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = 2;
    def.on_tick = step_the_outer_world, def.user = &outer;
    keel_world *inner = keel_world_create(&def);
    def.on_tick = step_another_world, def.user = inner;
    outer = keel_world_create(&def);
    assert_ok(keel_world_step(outer) && keel_world_time(inner) > 0);
    keel_world_destroy(outer);
    keel_world_destroy(inner);
}

static bool list_name(const PublicCall *call, void *names) {
    assert_ok(text_list_add(names, call->name));
    return false;
}

// Returns how many calls the header declares.
static uint32_t check_header(const char *name, const TextList *tested) {
    char *path = text_format("%s/src/keel/%s", KEEL_SOURCE_DIR, name), *text = file_read(path, NULL);
    assert_ok(text);
    uint32_t count = 0;
    for (char *end = text; (end = strstr(end, "\nKEEL_API ")); end++, count++) {
        char *start = end = strchr(end, '(');
        while (isalnum((unsigned char)start[-1]) || start[-1] == '_') {
            start--;
        }
        *end = 0;
        if (strcmp(name, "defaults.h") != 0 && !text_list_has(tested, start)) {
            fail_msg("%s is missing from tests/world/public_calls.c", start);
        }
    }
    free(text);
    free(path);
    return count;
}

static void the_table_has_every_public_call(void **state) {
    (void)state;
    TextList tested = {0}, headers = {0};
    public_calls_run(&(Subject){0}, list_name, NULL, &tested);
    assert_ok(folder_list(KEEL_SOURCE_DIR "/src/keel", &headers));
    uint32_t declared = 0;
    for (uint32_t i = 0; i < headers.count; i++) {
        declared += check_header(headers.items[i], &tested);
    }
    assert_true(declared >= tested.count);
    text_list_free(&tested);
    text_list_free(&headers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_has_every_public_call),
        cmocka_unit_test(each_call_from_each_callback),
        cmocka_unit_test(a_callback_binds_only_its_own_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
