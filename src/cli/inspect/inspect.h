// What `keel inspect` and `keel view` share, and their parts for atlases and NPC files.
#pragma once

#include "asset/import/file_kind.h"
#include "cli/arguments.h"

bool operand_kind(const Arguments *arguments, FileKind *kind);
CommandFunction inspect_atlas, inspect_npcs, view_atlas;
