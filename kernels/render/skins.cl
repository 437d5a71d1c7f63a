// Makes a frame's skinning matrices from two snapshots' joints. The first frame is checked against interpolated_joint.
#include "kernels/animation/matrix.cl"
#include "kernels/render/skins.h"

INLINE float4 column_lengths(Matrix m) {
    return sqrt(m.x * m.x + m.y * m.y + m.z * m.z);
}

// A straight blend of two axes is shorter than either, so each is stretched back.
INLINE Matrix blend_joints(Matrix from, Matrix to, float blend) {
    Matrix mixed = {mix(from.x, to.x, blend), mix(from.y, to.y, blend), mix(from.z, to.z, blend)};
    float4 lengths = column_lengths(mixed), wanted = mix(column_lengths(from), column_lengths(to), blend);
    float4 stretch = select((float4)1, wanted / lengths, lengths > 0);
    stretch.w = 1;
    Matrix joint = {mixed.x * stretch, mixed.y * stretch, mixed.z * stretch};
    return joint;
}

// `most` is the largest count of any job.
kernel void pose_skins(global float *bindings, const global SkinJob *jobs, uint job_count, uint most,
                       const global SkinSource *sources, const global float *joints, const global float *earlier_joints,
                       float blend) {
    FOR_EACH (item, job_count * most) {
        SkinJob job = jobs[item / most];
        uint index = item % most;
        if (index >= job.count) {
            continue;
        }
        const global SkinSource *source = &sources[job.first_source + index];
        Matrix joint = load_matrix(joints + 12 * (job.first_joint + source->node));
        if (job.earlier_first_joint != NO_INDEX) {
            joint =
                blend_joints(load_matrix(earlier_joints + 12 * (job.earlier_first_joint + source->node)), joint, blend);
        }
        store_matrix(matrix_multiply(joint, load_matrix(source->offset)), bindings + 12 * (job.first_binding + index));
    }
}
