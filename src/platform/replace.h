// Replaces one file or several, whole or not at all. Commands and library calls reach it through io/output.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// A file's next contents, under a hidden name beside it. Errors name `path`.
typedef struct Draft {
    char *path;   // as it was given
    char *target; // absolute, with links followed; NULL for a device or a pipe, which is written directly
    char *hidden; // NULL once it has taken the target's place
    FILE *file;   // NULL once it is closed
} Draft;

// Finds the file that writing to a path would replace or make, for the caller to free. NULL for a device or a pipe.
bool draft_find_target(const char *path, char **target);
// Whether a draft could be opened. It changes nothing.
bool draft_check(const char *path);

// Free the draft even if this fails.
bool draft_open(Draft *draft, const char *path);
// Fails if any write to the file has. With `syncs`, the contents are on the disk when it returns.
bool draft_close(Draft *draft, bool syncs);
// Puts many closed drafts on the disk at once, with whatever else their file systems have yet to write.
bool drafts_sync(const Draft *drafts, size_t count);
// Puts closed drafts in their targets' places. If the process is killed meanwhile, every path gives its old contents or
// every path gives its new ones, on any file system that has links.
bool drafts_commit(Draft *drafts, size_t count, bool syncs);
// Removes a draft that was not committed.
void draft_free(Draft *draft);
