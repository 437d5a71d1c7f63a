// Reads an NPC type's "tasks" and "attacks". libGDX games spell some keys in two ways, and both are accepted.
#include "ai/npc_reader.h"

bool npc_read_non_negative(const JsonValue *value, void *out) {
    return json_float(value, out) && (*(float *)out >= 0 || JSON_FAIL(value, "must be 0 or more"));
}

bool npc_read_positive(const JsonValue *value, void *out) {
    return json_float(value, out) && (*(float *)out > 0 || JSON_FAIL(value, "must be above 0"));
}

#define SETTING(key, member)                                                                                           \
    { key, npc_read_non_negative, .offset = offsetof(NpcTask, settings.member) }
#define PRIORITY JSON_FIELD(NpcTask, priority, json_float)
#define RANGES                                                                                                         \
    SETTING("viewDistance", range), SETTING("activationMaxRange", range), SETTING("activationMinRange", min_range),    \
        SETTING("cooldownTime", cooldown)

// A null task is skipped: Java's serialisers write one for each task that a type lacks.
static bool read_task(const JsonValue *value, NpcType *type, NpcTask task, const JsonField *fields) {
    if (json_kind(value) == JSON_NULL) {
        return true;
    }
    if (!json_fields(value, fields, &task)) {
        return false;
    }
    if (task.settings.min_range > task.settings.range) {
        json_warn(value, "it can never start: its least range, %g, is above its greatest, %g", task.settings.min_range,
                  task.settings.range);
    }
    return npc_type_add_task(type, task);
}

static bool read_wander(const JsonValue *value, void *type) {
    static const JsonField fields[] = {
        PRIORITY, SETTING("wanderRadius", radius), SETTING("waitTime", wait_time), SETTING("wanderSpeed", speed), {0}};
    return read_task(value, type, NPC_WANDER, fields);
}

static bool read_straight_wander(const JsonValue *value, void *type) {
    static const JsonField fields[] = {PRIORITY, SETTING("wanderSpeed", speed), {0}};
    return read_task(value, type, NPC_STRAIGHT_WANDER, fields);
}

static bool read_chase(const JsonValue *value, void *type) {
    static const JsonField fields[] = {PRIORITY,
                                       RANGES,
                                       SETTING("chaseDistance", give_up_range),
                                       SETTING("chaseSpeed", speed),
                                       SETTING("maxTime", max_time),
                                       {0}};
    return read_task(value, type, NPC_CHASE, fields);
}

static bool read_charge(const JsonValue *value, void *type) {
    static const JsonField fields[] = {PRIORITY,
                                       RANGES,
                                       SETTING("chaseDistance", give_up_range),
                                       SETTING("chaseSpeed", speed),
                                       SETTING("chargeSpeed", speed),
                                       SETTING("waitTime", wait_time),
                                       SETTING("distanceMultiplier", overshoot),
                                       {0}};
    return read_task(value, type, NPC_CHARGE, fields);
}

static bool read_run_away(const JsonValue *value, void *type) {
    static const JsonField fields[] = {PRIORITY,
                                       RANGES,
                                       SETTING("stopDistance", give_up_range),
                                       SETTING("maxRunDistance", give_up_range),
                                       SETTING("runSpeed", speed),
                                       SETTING("maxRunTime", max_time),
                                       SETTING("activationHealth", health),
                                       {0}};
    return read_task(value, type, NPC_RUN_AWAY, fields);
}

bool npc_read_tasks(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"wander", .read = read_wander},    {"straightWander", .read = read_straight_wander},
        {"chase", .read = read_chase},      {"charge", .read = read_charge},
        {"runAway", .read = read_run_away}, {0}};
    return json_kind(value) == JSON_NULL || json_fields(value, fields, out);
}

static bool read_melee(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(NpcMelee, range, npc_read_non_negative),
                                       JSON_FIELD(NpcMelee, rate, npc_read_non_negative),
                                       {"windUp", npc_read_non_negative, .offset = offsetof(NpcMelee, wind_up)},
                                       {"knockBack", npc_read_non_negative, .offset = offsetof(NpcMelee, knock_back)},
                                       {0}};
    if (json_kind(value) == JSON_NULL) {
        return true;
    }
    *(NpcMelee *)out = (NpcMelee){.range = 1, .rate = 1, .wind_up = 0.25f};
    return json_fields(value, fields, out);
}

bool npc_read_attacks(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(NpcType, melee, read_melee), {0}};
    return json_kind(value) == JSON_NULL || json_fields(value, fields, out);
}
