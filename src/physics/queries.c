#include "physics/queries.h"

struct Queries {
    Device *device;
    Physics *physics;
};

Queries *queries_create(Device *device, Physics *physics) {
    Queries *queries = NEW(Queries, 1);
    if (queries) {
        *queries = (Queries){device, physics};
    }
    return queries;
}

void queries_destroy(Queries *queries) {
    free(queries);
}

bool queries_enqueue(Queries *queries, Report *report, const StageTimer *timer) {
    (void)queries, (void)report, (void)timer;
    return true;
}

bool queries_conclude(Queries *queries, Report *report) {
    (void)queries, (void)report;
    return true;
}
