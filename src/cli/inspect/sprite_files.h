// What `keel inspect` and `keel view` do with atlases and NPC files.
#pragma once

#include "cli/arguments.h"

CommandFunction inspect_atlas, inspect_npcs, view_atlas;
