// The grammar of Keel's JSON: the standard's, plus comments and trailing commas.
#pragma once

#include <stdbool.h>

// Errors read "PATH:LINE:COLUMN: cause".
bool json_syntax_check(const char *path, const char *text);

// Skips white space and comments.
const char *json_skip_space(const char *at);
// Skips one value, in text that has passed the check.
const char *json_skip_value(const char *at);
