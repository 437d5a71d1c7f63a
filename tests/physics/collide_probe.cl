// Runs `collide` and `cast` on a list of pairs.
#include "kernels/physics/collision/collide.cl"
#include "tests/physics/collide_probe.h"

KERNEL run_probes(uint count, global Probe *probes, const global float4 *geometry) {
    FOR_EACH (index, count) {
        global Probe *probe = probes + index;
        Convex a = convex_of(&probe->a, geometry, 0), b = convex_of(&probe->b, geometry, 0);
        Contact contact;
        Frame at = FRAME_OF(probe->b);
        float3 away = LOAD3(probe->earlier), turn = LOAD3(probe->earlier_turn);
        contact.axis = 0;
        if (dot(away, away) + dot(turn, turn) > 0) {
            float4 rotation = renormalized(rotation_mul((float4)(turn / 2, 1), at.rotation));
            collide(&a, &b, frame(at.position + away, rotation), (Range){0, PROBE_MARGIN}, &contact);
        }
        collide_again(&a, &b, at, (Range){0, PROBE_MARGIN}, contact.axis, &contact);
        vstore3(contact.normal, 0, probe->normal);
        probe->gap = contact.gap, probe->count = contact.count;
        for (uint i = 0; i < contact.count; i++) {
            vstore4(contact.points[i], 0, probe->points[i]);
        }
        probe->time = shape_cast(&a, &b, FRAME_OF(probe->b), LOAD3(probe->motion), 0, PROBE_TOLERANCE, &contact);
        vstore3(contact.normal, 0, probe->cast_normal);
    }
}
