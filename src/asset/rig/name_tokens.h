#pragma once

#include "asset/model/name_tokens.h"
