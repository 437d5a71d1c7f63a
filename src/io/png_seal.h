// Tells the PNG files that Keel wrote from those that someone has edited since. A seal is a text chunk with a checksum
// of the rest of the file, so it fails even if an editor keeps the chunk.
#pragma once

#include "base/bytes.h"

enum { PNG_HEADER_SIZE = 33 }; // the signature and the IHDR chunk

// Adds a seal before the file's last chunk. It carries `note`, a number of the caller's.
bool png_seal(ByteWriter *png, uint64_t note);
// Whether the file has a seal that still holds, and if so its note.
bool png_is_sealed(const char *png, size_t size, uint64_t *note);
// Whether, after `skip` bytes of other chunks, the file is laid out exactly as stb_image_write does it.
bool png_has_stb_layout(const char *png, size_t size, size_t skip);
// Screenshots have no seal, and are known by that layout and by having no alpha.
bool png_is_screenshot(const char *path);
