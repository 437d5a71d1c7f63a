// The public calls on characters. They check arguments and keep names; src/character does the work.
#include "base/vector.h"
#include "def/controller.h"
#include "def/definitions.h"
#include "world/world_internal.h"

static bool read_def(keel_character_def *def, keel_controller *controller, const keel_character_def *given) {
    if (!definition_read(def, given, "keel_character_def") ||
        (def->controller && !definition_read(controller, def->controller, "keel_controller"))) {
        return false;
    }
    def->controller = def->controller ? controller : NULL;
    return character_def_check(def) || FAIL_IN("character %s", def->name ? def->name : "definition");
}

static bool remove_character(keel_world *world, Character *character) {
    return (!character->asset->model || world_strip_figure(world, character_figure(character->id))) &&
           characters_remove(world->characters, character);
}

keel_character keel_character_add(keel_world *world, const keel_character_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_character){0});
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    char *name = NULL;
    if (!read_def(&def, &controller, given) || !names_prepare(&world->character_names, def.name, &name)) {
        return (keel_character){0};
    }
    keel_character character = characters_add(world->characters, &def);
    if (character.id && def.model && !world_equip_figure(world, character_figure(character))) {
        remove_character(world, characters_find(world->characters, character));
        character.id = 0;
    }
    names_add(&world->character_names, name, character.id);
    if (def.player && !world->player.id) {
        world->player = character;
    }
    return EXPORTED(world, character);
}

bool keel_character_remove(keel_world *world, keel_character character) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    if (!found || !remove_character(world, found)) {
        return false;
    }
    names_remove(&world->character_names, character.id);
    world->player.id = world->player.id == character.id ? 0 : world->player.id;
    return true;
}

keel_character keel_character_find(const keel_world *world, const char *name) {
    REFUSE_NULL(world, (keel_character){0});
    if (!name) {
        if (!world->player.id) {
            error_set("no character is the player");
        }
        return EXPORTED(world, world->player);
    }
    return (keel_character){id_export(&world->ids, names_find(&world->character_names, name, "character"))};
}

bool keel_character_exists(const keel_world *world, keel_character character) {
    REFUSE_NULL(world, false);
    character = IMPORTED(world, character);
    return characters_find(world->characters, character) != NULL;
}

const char *keel_character_name(const keel_world *world, keel_character character) {
    REFUSE_NULL(world, NULL);
    character = IMPORTED(world, character);
    const char *name = names_of(&world->character_names, character.id);
    return name || !characters_find(world->characters, character) ? name : "";
}

uint32_t keel_character_list(const keel_world *world, keel_character *ids, uint32_t capacity) {
    REFUSE_NULL(world, 0);
    uint32_t count = 0;
    for (uint32_t index = 0; index < world_character_end(world); index++) {
        keel_character character = world_character_at(world, index);
        if (character.id && count++ < capacity && ids) {
            ids[count - 1] = character;
        }
    }
    return count;
}

uint64_t keel_character_user_data(const keel_world *world, keel_character character) {
    REFUSE_NULL(world, 0);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    return found ? found->user_data : 0;
}

bool keel_character_set_user_data(keel_world *world, keel_character character, uint64_t user_data) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    if (found) {
        found->user_data = user_data;
    }
    return found != NULL;
}

bool keel_character_get_input(const keel_world *world, keel_character character, keel_input *input) {
    REFUSE_NULL(world, false);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    if (!found) {
        return false;
    }
    keel_input result = character_input(found);
    return definition_write(input, &result, "keel_input");
}

bool keel_character_set_input(keel_world *world, keel_character character, const keel_input *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    keel_input input = KEEL_INPUT_DEFAULTS;
    Character *found = characters_find(world->characters, character);
    return found && definition_read(&input, given, "keel_input") && character_set_input(found, &input);
}

bool keel_character_get(const keel_world *world, keel_character character, keel_character_state *state) {
    REFUSE_NULL(world, false);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    if (!found) {
        return false;
    }
    keel_character_state result = character_state(found);
    result.ground = EXPORTED(world, result.ground);
    return definition_write(state, &result, "keel_character_state");
}

bool keel_character_get_controller(const keel_world *world, keel_character character, keel_controller *controller) {
    REFUSE_NULL(world, false);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    return found && definition_write(controller, &found->controller, "keel_controller");
}

bool keel_character_set_controller(keel_world *world, keel_character character, const keel_controller *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    if (!found) {
        return false;
    }
    keel_controller controller = found->controller;
    if (!definition_read(&controller, given, "keel_controller") || !controller_check(&controller)) {
        return false;
    }
    found->controller = controller;
    return characters_apply_settings(world->characters, found);
}

bool keel_character_set_scale(keel_world *world, keel_character character, float scale, keel_vec3 stretch) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    keel_vec3 product = {scale * stretch.x, scale * stretch.y, scale * stretch.z};
    if (!found || !character_scale_check(product)) {
        return false;
    }
    found->scale = product;
    return characters_apply_settings(world->characters, found);
}

bool keel_character_get_scale(const keel_world *world, keel_character character, keel_vec3 *scale) {
    REFUSE_NULL(world, false);
    REFUSE_NULL(scale, false);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    if (found) {
        *scale = found->scale;
    }
    return found != NULL;
}

bool keel_character_teleport(keel_world *world, keel_character character, keel_vec3 position, float heading) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    return found && character_def_check(&(keel_character_def){.position = position, .heading = heading}) &&
           characters_teleport(world->characters, found, position, heading);
}

bool keel_character_set_parent(keel_world *world, keel_character character, keel_body parent) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    parent = IMPORTED(world, parent);
    Character *found = characters_find(world->characters, character);
    return found && (!parent.id || physics_body_index(world->physics, parent)) &&
           characters_set_parent(world->characters, found, parent);
}

bool keel_character_get_parent(const keel_world *world, keel_character character, keel_body *parent) {
    REFUSE_NULL(world, false);
    REFUSE_NULL(parent, false);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    if (found) {
        *parent = physics_has_body(world->physics, found->parent) ? EXPORTED(world, found->parent) : (keel_body){0};
    }
    return found != NULL;
}

bool keel_character_apply_impulse(keel_world *world, keel_character character, keel_vec3 impulse) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    if (!found || !strength_check("impulse", impulse)) {
        return false;
    }
    vec3s kick =
        glms_vec3_add(vec3_load(found->controls.kick), glms_vec3_divs(vec3_from_keel(impulse), found->controller.mass));
    if (!range_check("impulse: the speed that it gives", glms_vec3_norm(kick), 0, 1e4F)) {
        return false;
    }
    vec3_store(found->controls.kick, kick);
    return true;
}
