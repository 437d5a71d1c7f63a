#pragma once

#include "physics/physics.h"
