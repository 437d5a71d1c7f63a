#include "compute/spare_context.h"

#include <stdatomic.h>

typedef struct SpareContext {
    cl_device_id id;
    cl_context context;
    BuiltPrograms built;
} SpareContext;

// Enough for a game that loads the next level before it ends the last.
static _Atomic(SpareContext *) spares[2];

static void release(SpareContext *spare) {
    for (uint32_t i = 0; i < spare->built.count; i++) {
        clReleaseProgram(spare->built.items[i].handle);
    }
    free(spare->built.items);
    clReleaseContext(spare->context);
}

bool spare_context_take(cl_device_id id, cl_context *context, BuiltPrograms *built) {
    bool is_taken = false;
    for (size_t i = 0; !is_taken && i < COUNT_OF(spares); i++) {
        SpareContext *spare = atomic_exchange(&spares[i], NULL);
        is_taken = spare && spare->id == id;
        if (is_taken) {
            *context = spare->context, *built = spare->built;
        } else if (spare) {
            release(spare);
        }
        free(spare);
    }
    return is_taken;
}

void spare_context_leave(cl_device_id id, cl_context context, BuiltPrograms built, bool is_wanted) {
    SpareContext left = {id, context, built}, *spare = is_wanted ? malloc(sizeof left) : NULL;
    if (spare) {
        *spare = left;
    }
    for (size_t i = 0; spare && i < COUNT_OF(spares); i++) {
        SpareContext *none = NULL;
        if (atomic_compare_exchange_strong(&spares[i], &none, spare)) {
            return;
        }
    }
    release(&left);
    free(spare);
}
