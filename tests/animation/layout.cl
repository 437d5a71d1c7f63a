// Reports the device's layout of the structs that it shares with the host.
#include "kernels/animation/fade.cl"
#include "kernels/animation/matrix.cl"
#include "tests/animation/layout.h"

#define REPORT_SIZE(Type) *report++ = sizeof(Type);
#define REPORT_FIELD(Type, field) *report++ = __builtin_offsetof(Type, field);

KERNEL report_layout(global uint *report) {
    if (IS_FIRST_ITEM) {
        LAYOUT(REPORT_SIZE, REPORT_FIELD)
        *report++ = sizeof(Matrix);
        *report++ = sizeof(Fade) / sizeof(Real);
    }
}
