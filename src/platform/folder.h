// Looking into folders. Errors name the path.
#pragma once

#include "base/text_list.h"

bool folder_exists(const char *path);
// Whether both paths exist and lead to the same file or folder.
bool path_is_same(const char *a, const char *b);
bool path_is_link(const char *path);
// The way to `path` from the folder that holds `file`, or the absolute path if `file` is NULL, for the caller to free.
// Both folders must exist.
char *path_relative(const char *file, const char *path);
// The name that a folder such as "." or "walk/" goes by, for the caller to free.
char *folder_real_name(const char *path);

// Appends the names in a folder, in no order, but for those that start with a dot.
bool folder_list(const char *path, TextList *names);
// Puts a new folder's own name on the disk, if its file system can.
void folder_sync_parent(const char *path);
