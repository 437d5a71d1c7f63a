// Takes the bind matrices of an FBX file's skin clusters from the file itself, since not every Assimp passes them on.
//
// A cluster's Transform takes the mesh into the bone's space as they were when bound. Assimp 5.2.5 and 5.3 give that as
// the bone's offset. Other versions give inverse(TransformLink) * M, where M is the mesh node's present transform: the
// whole of it in 6.0, and only a part in 5.4. Assimp does not say which cluster a bone came from. So each TransformLink
// becomes diag(1, 1, 1, 1 / tag), and since M is affine, the tag comes back as the offset's last element.
#include "asset/import/assimp/assimp_internal.h"

#include <math.h>

enum { MATRIX_SIZE = 16, FIRST_TAG = 2, MAX_CLUSTERS = 1 << 20 };
enum { TRANSFORM, TRANSFORM_LINK };

static bool tag_cluster(int64_t id, FbxArray *arrays, void *user) {
    (void)id;
    FbxClusters *clusters = user;
    if (arrays[TRANSFORM].numbers.count != MATRIX_SIZE || arrays[TRANSFORM_LINK].numbers.count != MATRIX_SIZE) {
        return true;
    }
    double *link = arrays[TRANSFORM_LINK].numbers.items;
    Affine offset;
    for (int i = 0; i < MATRIX_SIZE; i++) {
        link[i] = i / 4 == i % 4;
        if (i % 4 < 3) {
            offset.rows[i % 4][i / 4] = (float)arrays[TRANSFORM].numbers.items[i];
        }
    }
    link[MATRIX_SIZE - 1] = 1.0 / (FIRST_TAG + clusters->count);
    arrays[TRANSFORM_LINK].is_changed = true;
    return (clusters->count < MAX_CLUSTERS || FAIL("it has more than the limit of %d skin clusters", MAX_CLUSTERS)) &&
           ARRAY_PUSH(*clusters, offset);
}

FbxEditor fbx_cluster_editor(FbxClusters *clusters) {
    return (FbxEditor){"Deformer", {"Transform", "TransformLink"}, .edit = tag_cluster, .user = clusters};
}

Affine convert_bone_offset(const Conversion *conversion, const struct aiBone *bone) {
    float index = roundf(bone->mOffsetMatrix.d4) - FIRST_TAG;
    return index >= 0 && index < (float)conversion->clusters.count ? conversion->clusters.items[(uint32_t)index]
                                                                   : affine_from_assimp(&bone->mOffsetMatrix);
}
