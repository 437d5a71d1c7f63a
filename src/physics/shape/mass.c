// Integrates over signed tetrahedra, combines parts by the parallel axis theorem, and diagonalises the result.
#include "physics/shape/mass.h"

void moments_add_simplex(MassMoments *moments, const float *const corners[3], uint32_t dimensions) {
    static const float out_of_plane[3] = {0, 0, 1};
    const float *a = corners[0], *b = corners[1], *c = dimensions == 3 ? corners[2] : out_of_plane;
    double volume = 0, sum[3] = {0};
    for (int i = 0; i < 3; i++) {
        volume += c[i] * ((double)a[(i + 1) % 3] * b[(i + 2) % 3] - (double)a[(i + 2) % 3] * b[(i + 1) % 3]);
        for (uint32_t k = 0; k < dimensions; k++) {
            sum[i] += corners[k][i];
        }
    }
    volume /= dimensions == 3 ? 6 : 2;
    moments->mass += volume;
    for (int i = 0; i < 3; i++) {
        moments->first[i] += volume * sum[i] / (dimensions + 1);
        for (int j = 0; j < 3; j++) {
            double products = sum[i] * sum[j];
            for (uint32_t k = 0; k < dimensions; k++) {
                products += (double)corners[k][i] * corners[k][j];
            }
            moments->second[i][j] += volume * products / ((dimensions + 1) * (dimensions + 2));
        }
    }
}

void moments_add_part(MassMoments *moments, const MassProperties *body, uint32_t dimensions) {
    const float *at = body->centre.position, *inertia = body->inertia;
    mat3s axes = glms_quat_mat3(quat_load(body->centre.rotation));
    double half_sum = ((double)inertia[0] + inertia[1] + inertia[2]) / 2;
    moments->mass += body->mass;
    for (int i = 0; i < 3; i++) {
        moments->first[i] += (double)body->mass * at[i];
        for (int j = 0; j < 3; j++) {
            moments->second[i][j] += (double)body->mass * at[i] * at[j];
            // 2D needs only the sum over x and y, so each of them gets half.
            for (uint32_t k = 0; k < dimensions; k++) {
                moments->second[i][j] += (half_sum - inertia[k]) * axes.raw[k][i] * axes.raw[k][j];
            }
        }
    }
}

static void givens_rotate(double *a, double *b, double cosine, double sine) {
    double old = *a;
    *a = cosine * old + sine * *b;
    *b = cosine * *b - sine * old;
}

// Jacobi's eigenvalue method. It skips entries that are 0 to within rounding, so a symmetric shape keeps its own axes.
static versors diagonalise(double matrix[3][3]) {
    versors rotation = GLMS_QUAT_IDENTITY_INIT;
    for (int step = 0; step < 3 * 12; step++) {
        int axis = step % 3, p = (axis + 1) % 3, q = (axis + 2) % 3;
        if (fabs(matrix[p][q]) <= 1e-7 * (matrix[p][p] + matrix[q][q])) {
            continue;
        }
        double difference = matrix[p][p] - matrix[q][q];
        double angle = atan2(2 * (difference < 0 ? -matrix[p][q] : matrix[p][q]), fabs(difference)) / 2;
        for (int i = 0; i < 3; i++) {
            givens_rotate(&matrix[p][i], &matrix[q][i], cos(angle), sin(angle));
        }
        for (int i = 0; i < 3; i++) {
            givens_rotate(&matrix[i][p], &matrix[i][q], cos(angle), sin(angle));
        }
        versors step_rotation = {{0, 0, 0, (float)cos(angle / 2)}};
        step_rotation.raw[axis] = (float)sin(angle / 2);
        rotation = glms_quat_mul(rotation, step_rotation);
    }
    return glms_quat_normalize(rotation);
}

MassProperties mass_from_moments(const MassMoments *moments, uint32_t dimensions) {
    MassProperties mass_properties = {POSE_IDENTITY, (float)moments->mass, {0}};
    double covariance[3][3];
    for (int i = 0; i < 3; i++) {
        mass_properties.centre.position[i] = (float)(moments->first[i] / moments->mass);
        for (int j = 0; j < 3; j++) {
            covariance[i][j] = moments->second[i][j] - moments->first[i] * moments->first[j] / moments->mass;
        }
    }
    if (dimensions == 3) {
        glm_vec4_ucopy(diagonalise(covariance).raw, mass_properties.centre.rotation);
    }
    for (int i = dimensions == 3 ? 0 : 2; i < 3; i++) {
        mass_properties.inertia[i] =
            (float)(covariance[(i + 1) % 3][(i + 1) % 3] + covariance[(i + 2) % 3][(i + 2) % 3]);
    }
    return mass_properties;
}
