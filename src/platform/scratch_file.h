// A file with no name, which vanishes when it is closed or the process ends.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ScratchFile ScratchFile;

// It starts as `size` zeros, which take no room until they are written. NULL on failure.
ScratchFile *scratch_file_open(uint64_t size);
void scratch_file_close(ScratchFile *file);
bool scratch_file_read(const ScratchFile *file, uint64_t offset, void *data, size_t size);
bool scratch_file_write(const ScratchFile *file, uint64_t offset, const void *data, size_t size);
