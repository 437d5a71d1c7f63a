// Computes skinning matrices from two snapshots' bones. The host checks a new buffer against its own result.
#include "kernels/animation/matrix.cl"
#include "kernels/render/skinning.h"

INLINE float4 column_lengths(Matrix m) {
    return sqrt(m.x * m.x + m.y * m.y + m.z * m.z);
}

// Linear interpolation shortens a rotating axis, so each axis is rescaled to its interpolated length.
INLINE Matrix blend_bones(Matrix from, Matrix to, float blend) {
    Matrix mixed = {mix(from.x, to.x, blend), mix(from.y, to.y, blend), mix(from.z, to.z, blend)};
    float4 lengths = column_lengths(mixed), wanted = mix(column_lengths(from), column_lengths(to), blend);
    float4 stretch = select((float4)1, wanted / lengths, lengths > 0);
    stretch.w = 1;
    Matrix bone = {mixed.x * stretch, mixed.y * stretch, mixed.z * stretch};
    return bone;
}

// `max_count` is the largest count of any job.
kernel void compute_skinning_matrices(global float *matrices, const global SkinJob *jobs, uint job_count,
                                      uint max_count, const global SkinSource *sources, const global float *bones,
                                      const global float *previous_bones, float blend) {
    FOR_EACH (item, job_count * max_count) {
        SkinJob job = jobs[item / max_count];
        uint index = item % max_count;
        if (index >= job.count) {
            continue;
        }
        const global SkinSource *source = &sources[job.first_source + index];
        Matrix bone = load_matrix(bones + 12 * (job.first_bone + source->node));
        if (job.previous_first_bone != NO_INDEX) {
            bone =
                blend_bones(load_matrix(previous_bones + 12 * (job.previous_first_bone + source->node)), bone, blend);
        }
        store_matrix(matrix_multiply(bone, load_matrix(source->offset)), matrices + 12 * (job.first_binding + index));
    }
}
