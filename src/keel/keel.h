// The whole of Keel's API.
#ifndef KEEL_H
#define KEEL_H

#include "keel/action.h"
#include "keel/attachment.h"
#include "keel/base.h"
#include "keel/body.h"
#include "keel/camera.h"
#include "keel/character.h"
#include "keel/controller.h"
#include "keel/debug.h"
#include "keel/defaults.h"
#include "keel/event.h"
#include "keel/figure.h"
#include "keel/joint.h"
#include "keel/light.h"
#include "keel/mover.h"
#include "keel/npc.h"
#include "keel/particle.h"
#include "keel/prop.h"
#include "keel/query.h"
#include "keel/save.h"
#include "keel/session.h"
#include "keel/shape.h"
#include "keel/sprite.h"
#include "keel/window.h"
#include "keel/world.h"

#endif
