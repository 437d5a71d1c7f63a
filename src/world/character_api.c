// The public calls on characters: checks and names here, the work in the crowd. An id is its index plus 1.
#include "asset/definitions.h"
#include "world/state.h"

#include <inttypes.h>

keel_character keel_character_add(keel_world *world, const keel_character_def *given) {
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    if (!definition_read(&def, given, "keel_character_def") ||
        !ARRAY_RESERVE(world->characters, world->characters.count + 1)) {
        return (keel_character){0};
    }
    if (!character_def_check(&def)) {
        error_prefix("character %s", def.name ? def.name : "definition");
        return (keel_character){0};
    }
    char *name = def.name ? text_copy(def.name) : NULL;
    if ((def.name && !name) || !crowd_add(world->crowd, &def)) {
        free(name);
        return (keel_character){0};
    }
    keel_character character = {crowd_count(world->crowd)};
    world->characters.items[world->characters.count++] = (Named){name, character.id};
    if (def.player && !world->player.id) {
        world->player = character;
    }
    return character;
}

keel_character keel_character_find(const keel_world *world, const char *name) {
    if (!name) {
        if (!world->player.id) {
            error_set("no character is the player");
        }
        return world->player;
    }
    return (keel_character){names_find(&world->characters, name, "character")};
}

static bool is_here(const keel_world *world, keel_character character) {
    return (character.id > 0 && character.id <= crowd_count(world->crowd)) ||
           FAIL("character %" PRIu64 " is not in this world", character.id);
}

bool keel_character_set_input(keel_world *world, keel_character character, const keel_input *given) {
    keel_input input = KEEL_INPUT_DEFAULTS;
    return is_here(world, character) && definition_read(&input, given, "keel_input") &&
           crowd_set_input(world->crowd, (uint32_t)character.id - 1, &input);
}

bool keel_character_get(const keel_world *world, keel_character character, keel_character_state *state) {
    if (!is_here(world, character)) {
        return false;
    }
    keel_character_state result = crowd_state(world->crowd, (uint32_t)character.id - 1);
    return definition_write(state, &result, "keel_character_state");
}
