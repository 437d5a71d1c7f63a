// Reactions, and idle and locomotion states of your own. A character file names them: see docs/actions.md.
#ifndef KEEL_ACTION_H
#define KEEL_ACTION_H

#include "keel/character.h"

// Plays one of its file's reactions from the next tick, on top of whatever it is doing; NULL is "hit", which a blow
// also starts. keel_character_state.reaction names the one that is playing.
KEEL_API bool keel_character_react(keel_world *world, keel_character character, const char *reaction);

// Holds KEEL_LAYER_IDLE or KEEL_LAYER_LOCOMOTION in one of its file's own states, until NULL gives the layer back to
// Keel's. "none" leaves the locomotion layer unset. A state in a locomotion function's keel_move takes precedence.
KEEL_API bool keel_character_set_own_state(keel_world *world, keel_character character, keel_layer layer,
                                           const char *state);
// Gives the state that was set, or NULL. The text lasts as long as the world.
KEEL_API bool keel_character_get_own_state(const keel_world *world, keel_character character, keel_layer layer,
                                           const char **state);

#endif
