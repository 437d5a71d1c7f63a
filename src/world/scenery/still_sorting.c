// Decides which group each still thing is in.
#include "base/radix_sort.h"
#include "base/vector.h"
#include "world/scenery/scenery.h"

// So many newcomers at once get groups of their own. Fewer join a group within reach, in m, if one has room.
enum { MANY_NEWCOMERS = STILL_GROUP_SIZE / 2 };
static const float group_reach = 32;

typedef ARRAY(uint32_t) MemberList;

static void note(StillSet *set, uint32_t member) {
    set->has_edits = true;
    if (set->is_tracking && !slot_set_has(&set->is_noted, member)) {
        set->is_tracking = slot_set_put(&set->is_noted, member, true) && ARRAY_PUSH(set->noted, member);
    }
}

void still_set_note_body(StillSet *set, uint32_t body) {
    set->has_body_edits = true;
    note(set, 2 * body);
}

void still_set_note_prop(StillSet *set, uint32_t slot) {
    note(set, 2 * slot + 1);
}

bool still_set_has_prop(const StillSet *set, uint32_t slot) {
    return (2 * slot + 1 < set->group_of.capacity && set->group_of.items[2 * slot + 1]) ||
           slot_set_has(&set->moving_props, slot);
}

void still_set_free(StillSet *set) {
    for (uint32_t i = 0; i < set->groups.count; i++) {
        still_group_release((const StillGroup *)set->groups.items[i]);
    }
    void *arrays[] = {set->groups.items,   set->lists.items,        set->group_of.items,  set->noted.items,
                      set->is_noted.items, set->moving_props.items, set->lit_props.items, set->waters.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    *set = (StillSet){0};
}

static bool is_static(const Physics *physics, uint32_t body) {
    return physics_body_id(physics, body).id && physics_body_type(physics, body) == KEEL_STATIC;
}

// Only nearness matters, so a prop on a body counts as being at the body.
static vec3s position_of(const keel_world *world, uint32_t member) {
    const WorldProp *prop = member % 2 ? slots_at(&world->scenery->props, member / 2) : NULL;
    uint32_t body = prop ? (uint32_t)prop->link.parent.body.id : member / 2;
    return prop && !body ? vec3_from_keel(prop->settings.position)
                         : vec3_load(physics_static_pose(world->physics, body).position);
}

// Notes its props too, since they move with it.
static bool classify_body(const keel_world *world, uint32_t body, bool *is_still) {
    Scenery *scenery = world->scenery;
    *is_still = is_static(world->physics, body);
    for (const WorldProp *prop = first_prop_on(scenery, body); prop; prop = prop_linked(scenery, prop->next)) {
        still_set_note_prop(&scenery->still, (uint32_t)prop->slot.id - 1);
    }
    return slot_set_put(&scenery->still.waters, body,
                        *is_still && physics_body_def(world->physics, body)->water_density > 0);
}

static const WorldProp *prop_of(const keel_world *world, uint32_t member) {
    const Slots *props = &world->scenery->props;
    return member % 2 && member / 2 < props->count ? slots_at(props, member / 2) : NULL;
}

static bool is_restless(const keel_world *world, uint32_t member) {
    const WorldProp *prop = prop_of(world, member);
    return prop && prop->rests_at > world->tick_count;
}

static bool classify_prop(const keel_world *world, uint32_t member, bool *is_still) {
    StillSet *set = &world->scenery->still;
    const WorldProp *prop = prop_of(world, member);
    *is_still = prop && !is_restless(world, member) && !prop_has_moving_parent(world, prop);
    return slot_set_put(&set->moving_props, member / 2, prop && !*is_still) &&
           slot_set_put(&set->lit_props, member / 2,
                        prop && prop->settings.lights && prop->variant->shown.model->light_count);
}

static void leave(StillSet *set, uint32_t member) {
    GroupMembers *list = &set->lists.items[set->group_of.items[member] - 1];
    uint32_t place = 0;
    while (list->members[place] != member) {
        place++;
    }
    list->members[place] = list->members[--list->count];
    list->is_stale = true;
    set->group_of.items[member] = 0;
}

static void join(const keel_world *world, uint32_t group, uint32_t member) {
    StillSet *set = &world->scenery->still;
    GroupMembers *list = &set->lists.items[group];
    vec3s position = position_of(world, member);
    vec3_store(list->low, list->count ? glms_vec3_minv(vec3_load(list->low), position) : position);
    vec3_store(list->high, list->count ? glms_vec3_maxv(vec3_load(list->high), position) : position);
    list->members[list->count++] = member;
    list->is_stale = true;
    set->group_of.items[member] = group + 1;
}

static float distance_to(const GroupMembers *list, vec3s point) {
    return glms_vec3_distance(point,
                              glms_vec3_minv(glms_vec3_maxv(point, vec3_load(list->low)), vec3_load(list->high)));
}

// A member that is still, but has gone far from its group, is a newcomer again.
static bool review(const keel_world *world, uint32_t member, MemberList *newcomers) {
    StillSet *set = &world->scenery->still;
    bool is_still;
    // After a rewind, a member may lie beyond the world's last body or prop.
    if (!ARRAY_RESERVE(set->group_of, (size_t)member + 1) ||
        !(member % 2 ? classify_prop(world, member, &is_still) : classify_body(world, member / 2, &is_still))) {
        return false;
    }
    uint32_t group = set->group_of.items[member];
    if (group && is_still && distance_to(&set->lists.items[group - 1], position_of(world, member)) <= group_reach) {
        set->lists.items[group - 1].is_stale = true;
        return true;
    }
    if (group) {
        leave(set, member);
    }
    return !is_still || ARRAY_PUSH(*newcomers, member);
}

// Moves `group` up to the next empty one, which may be new.
static bool find_empty_group(StillSet *set, uint32_t *group) {
    while (*group < set->lists.count && set->lists.items[*group].count) {
        ++*group;
    }
    if (!ARRAY_RESERVE(set->lists, *group + 1) || !ARRAY_RESERVE(set->groups, *group + 1)) {
        return false;
    }
    set->lists.count = set->groups.count = MAX(set->lists.count, *group + 1);
    return true;
}

static bool join_nearest(const keel_world *world, uint32_t member) {
    StillSet *set = &world->scenery->still;
    vec3s position = position_of(world, member);
    uint32_t best = 0;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < set->lists.count; i++) {
        const GroupMembers *list = &set->lists.items[i];
        float distance = list->count && list->count < STILL_GROUP_SIZE ? distance_to(list, position) : INFINITY;
        best = distance < nearest ? i : best;
        nearest = MIN(nearest, distance);
    }
    best = nearest <= group_reach ? best : 0;
    if (nearest > group_reach && !find_empty_group(set, &best)) {
        return false;
    }
    join(world, best, member);
    return true;
}

static uint32_t morton_code(vec3s unit) {
    enum { BITS = 10 };
    uint32_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t cell = (uint32_t)(glm_clamp_zo(unit.raw[axis]) * ((1 << BITS) - 1));
        for (int bit = 0; bit < BITS; bit++) {
            code |= (cell >> bit & 1) << (3 * bit + axis);
        }
    }
    return code;
}

// Cuts a Morton order into runs.
static bool form_groups(const keel_world *world, const MemberList *newcomers) {
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    for (uint32_t i = 0; i < newcomers->count; i++) {
        low = glms_vec3_minv(low, position_of(world, newcomers->items[i]));
        high = glms_vec3_maxv(high, position_of(world, newcomers->items[i]));
    }
    float size = MAX(glms_vec3_max(glms_vec3_sub(high, low)), 1);
    uint64_t *keys = NEW(uint64_t, 2 * (size_t)newcomers->count);
    bool ok = keys != NULL;
    for (uint32_t i = 0; ok && i < newcomers->count; i++) {
        vec3s unit = glms_vec3_divs(glms_vec3_sub(position_of(world, newcomers->items[i]), low), size);
        keys[i] = (uint64_t)morton_code(unit) << 32 | newcomers->items[i];
    }
    if (ok) {
        radix_sort(keys, keys + newcomers->count, newcomers->count);
    }
    for (uint32_t i = 0, group = 0; ok && i < newcomers->count; i++) {
        ok = i % STILL_GROUP_SIZE || find_empty_group(&world->scenery->still, &group);
        if (ok) {
            join(world, group, (uint32_t)keys[i]);
        }
    }
    free(keys);
    return ok;
}

static bool renew_stale_groups(keel_world *world) {
    StillSet *set = &world->scenery->still;
    for (uint32_t i = 0; i < set->lists.count; i++) {
        if (set->lists.items[i].is_stale) {
            set->lists.items[i].is_stale = false;
            still_group_release((const StillGroup *)set->groups.items[i]);
            set->groups.items[i] = still_group_create(world, &set->lists.items[i]);
            set->revision = serial_next();
            if (!set->groups.items[i]) {
                return false;
            }
        }
    }
    return true;
}

// A restless prop stays noted, so that it is seen to come to rest.
static bool take_in_notes(keel_world *world) {
    StillSet *set = &world->scenery->still;
    MemberList newcomers = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < set->noted.count; i++) {
        ok = review(world, set->noted.items[i], &newcomers);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->noted.count; i++) {
        uint32_t member = set->noted.items[i];
        set->noted.items[kept] = member;
        kept += is_restless(world, member);
        slot_set_put(&set->is_noted, member, is_restless(world, member));
    }
    set->noted.count = kept;
    for (uint32_t i = 0; ok && newcomers.count < MANY_NEWCOMERS && i < newcomers.count; i++) {
        ok = join_nearest(world, newcomers.items[i]);
    }
    ok = ok && (newcomers.count < MANY_NEWCOMERS || form_groups(world, &newcomers)) && renew_stale_groups(world);
    free(newcomers.items);
    return ok;
}

bool still_set_update(keel_world *world) {
    StillSet *set = &world->scenery->still;
    if (!set->is_tracking) {
        still_set_free(set);
        *set = (StillSet){.is_tracking = true, .revision = serial_next(), .has_edits = true, .has_body_edits = true};
        for (uint32_t body = 1; body < physics_body_end(world->physics); body++) {
            still_set_note_body(set, body);
        }
        for (uint32_t slot = 0; slot < world->scenery->props.count; slot++) {
            still_set_note_prop(set, slot);
        }
    }
    if (set->has_edits || set->noted.count) {
        set->is_tracking = set->is_tracking && take_in_notes(world) && set->is_tracking;
        set->change_serial = serial_next();
        set->body_serial = set->has_body_edits ? set->change_serial : set->body_serial;
        set->has_edits = set->has_body_edits = false;
    }
    return set->is_tracking;
}
