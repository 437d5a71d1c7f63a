// Gives a model the clips of another file that has the same skeleton.
#pragma once

#include "asset/model/model.h"

// Bones are matched by name, whatever their prefixes, units and up axes. A lone clip takes `lone_name`, and any clip
// replaces one of its name. Channels that bind to nothing get a warning.
bool model_borrow_clips(Model *model, const Model *source, const char *lone_name);
