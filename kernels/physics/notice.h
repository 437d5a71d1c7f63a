// What kernels tell the host has happened. The host sorts these and merges them into events.
#pragma once

#include "kernels/compute/outbox.h"

enum { NOTICE_BEGIN, NOTICE_HIT, NOTICE_END, NOTICE_BREAK, NOTICE_LOST };

typedef struct Notice {
    uint32_t kind;
    uint32_t body_a, body_b;
    uint32_t proxy_a, proxy_b; // for a break, the first is the joint
    float point[3], normal[3];
    float speed, impulse;
} Notice;

// What the solver did at one pair in this tick.
typedef struct Impact {
    float speed, impulse;
} Impact;
