// The migration from save format 1, which Keel 0.1.0 writes.
#pragma once

#include "base/bytes.h"

// Rewrites what lies between a format-1 save's header and checksum as chunks.
bool format1_migrate(ByteReader save, ByteWriter *chunks);
