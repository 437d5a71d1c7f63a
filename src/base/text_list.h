// A list of strings that it owns.
#pragma once

#include "base/memory.h"

// Starts zeroed.
typedef ARRAY(char *) TextList;

// Appends the text, or frees it on failure. NULL, from a failed allocation, fails too.
bool text_list_take(TextList *list, char *text);
bool text_list_has(const TextList *list, const char *text);
// Appends a copy, unless the list has the text.
bool text_list_add(TextList *list, const char *text);
void text_list_free(TextList *list);
