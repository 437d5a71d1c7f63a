#pragma once

#include "session/level.h"
