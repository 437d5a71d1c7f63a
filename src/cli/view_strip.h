// Labelled frames side by side in one picture, drawn with no window.
#pragma once

#include "cli/exhibit.h"

// One row for what is playing; or, for a whole sheet, a smaller row for each state and action.
bool strip_write(Exhibit *exhibit, Playing playing, bool is_sheet, const char *path);
