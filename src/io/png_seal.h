// Tells the PNG files that Keel wrote from those that someone has edited since. A seal is a text chunk with a checksum
// of the rest of the file, so it fails even if an editor keeps the chunk.
#pragma once

#include "base/bytes.h"

enum { PNG_HEADER_SIZE = 33 }; // the signature and the IHDR chunk
enum { SCREENSHOT_NOTE = 0 };

// Adds a seal before the file's last chunk. It carries `note`, a number of the caller's.
bool png_seal(ByteWriter *png, uint64_t note);
// Whether the file has a seal that still holds, and if so its note.
bool png_is_sealed(const char *png, size_t size, uint64_t *note);
bool png_file_is_sealed(const char *path, uint64_t note);
