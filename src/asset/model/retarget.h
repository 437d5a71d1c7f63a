// Retargets the clips of another file to a model that has the same skeleton.
#pragma once

#include "asset/model/model.h"

// Bones are matched by name, whatever their prefixes, units and up axes. A file's only clip is named `only_name`.
// A clip replaces an existing one of the same name. Channels that match no bone get a warning.
bool model_retarget_clips(Model *model, const Model *source, const char *only_name);
