// The files that this process has read, by identity, so that no output replaces one under any name.
#pragma once

#include <stdbool.h>

// file_read calls this. A path with no plain file passes.
bool inputs_add(const char *path);
// False once the file has been changed by someone else.
bool inputs_have(const char *path);
void inputs_forget(void);
