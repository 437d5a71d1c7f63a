// Labelled frames side by side in one picture, drawn with no window.
#pragma once

#include "cli/view/preview.h"

// One row for what is playing; or, for a whole sheet, a smaller row for each state and action.
bool strip_write(Preview *preview, Selection selection, bool is_sheet, const char *path);
