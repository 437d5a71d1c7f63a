// What `keel inspect` and `keel view` share.
#pragma once

#include "asset/import/file_kind.h"
#include "cli/arguments.h"

bool operand_kind(const Arguments *arguments, FileKind *kind);
