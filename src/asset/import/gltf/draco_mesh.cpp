#include "asset/import/gltf/draco_mesh.h"

#include <draco/compression/decode.h>

struct DracoMesh {
    draco::Mesh mesh;
};

DracoMesh *draco_mesh_decode(const char *bytes, size_t size, uint32_t *vertex_count, uint32_t *index_count) try {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes, size);
    auto decoded = std::make_unique<DracoMesh>();
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh).ok() ||
        decoded->mesh.num_faces() > UINT32_MAX / 3) {
        return nullptr;
    }
    *vertex_count = decoded->mesh.num_points();
    *index_count = 3 * decoded->mesh.num_faces();
    return decoded.release();
} catch (const std::exception &) {
    return nullptr;
}

void draco_mesh_free(DracoMesh *mesh) {
    delete mesh;
}

void draco_mesh_indices(const DracoMesh *mesh, double *indices) {
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->mesh.face(face)) {
            *indices++ = corner.value();
        }
    }
}

bool draco_mesh_attribute(DracoMesh *mesh, uint32_t id, uint32_t width, uint32_t stride, double *values,
                          bool *is_integer) {
    int32_t index = mesh->mesh.GetAttributeIdByUniqueId(id);
    if (index < 0) {
        return false;
    }
    draco::PointAttribute *attribute = mesh->mesh.attribute(index);
    attribute->set_normalized(false);
    *is_integer = draco::IsDataTypeIntegral(attribute->data_type());
    for (draco::PointIndex point(0); point < mesh->mesh.num_points(); ++point, values += stride) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, static_cast<int8_t>(width), values)) {
            return false;
        }
    }
    return true;
}
