// Looking into folders. Errors name the path.
#pragma once

#include "base/text_list.h"

bool folder_exists(const char *path);
// Whether both paths exist and lead to the same file or folder.
bool path_is_same(const char *a, const char *b);
bool path_is_link(const char *path);
// The name that a folder such as "." or "walk/" goes by, for the caller to free.
char *folder_real_name(const char *path);

// Appends the names in a folder, in no order, but for those that start with a dot.
bool folder_list(const char *path, TextList *names);
// Makes the folders that a file's path goes through.
bool folder_make_for(const char *file);
