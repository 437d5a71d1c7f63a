// Bounds a folder of cache entries, by deleting the least recently used. Failures are ignored: they only cost room.
#pragma once

#include <stdint.h>

void cache_folder_note_use(const char *entry);
// Deletes the files beside the entry that have its extension, until they and it take at most `limit` bytes, or it is
// the last. Another process may be doing the same, or reading one.
void cache_folder_trim(const char *entry, uint64_t limit);
