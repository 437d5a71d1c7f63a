// Answers IK probes from analytic ground.
#include "tests/animation/terrain.h"

float terrain_height(const Terrain *terrain, float x, float z) {
    float stairs = terrain->tread > 0 ? terrain->riser * ceilf(z / terrain->tread) : 0;
    return terrain->height + terrain->slope_x * x + terrain->slope_z * z + stairs;
}

void terrain_answer(const Terrain *terrain, LimbProbe *probe) {
    versors rotation = glms_quat_normalize(terrain->rotation), back = glms_quat_conjugate(rotation);
    vec3s origin = glms_quat_rotatev(back, vec3_load(probe->origin));
    vec3s direction = glms_quat_rotatev(back, vec3_load(probe->direction));
    vec3s normal = {{-copysignf(1, terrain->wall_x), 0, 0}};
    float distance = terrain->wall_x != 0 ? (terrain->wall_x - origin.x) / direction.x : -1;
    if (direction.y < -0.999f) {
        normal = glms_vec3_normalize((vec3s){{-terrain->slope_x, 1, -terrain->slope_z}});
        distance = origin.y - terrain_height(terrain, origin.x, origin.z);
    }
    if (probe->reach > 0 && distance >= 0 && distance <= probe->reach) {
        probe->hit = true;
        probe->distance = distance;
        vec3_store(probe->normal, glms_quat_rotatev(rotation, normal));
        vec3_store(probe->velocity, terrain->velocity);
    }
}
