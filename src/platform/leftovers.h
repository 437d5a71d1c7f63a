// The hidden files that replacing makes, and clearing up those of a process that was killed. See replace.c.
#pragma once

#include <stdbool.h>

// A path in the same folder that nobody else is using, and that names this process as its owner. The caller frees it.
char *hidden_name(const char *beside, const char *extension);
// What a symbolic link holds, for the caller to free. NULL if it is no link.
char *link_text(const char *path);
// The name of the switch that a link's text goes through, or NULL.
const char *switch_in(const char *text);
// Removes a link or a file, or a folder with all that it holds.
void remove_tree(const char *path);

// If a killed process left a link at the path, puts the file that it leads to there. False only if that fails.
bool leftover_recover(const char *path);
// Does so for a whole folder, and then removes the hidden files whose owners are gone.
void leftovers_sweep(const char *folder);
