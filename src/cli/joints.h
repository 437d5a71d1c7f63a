// The "joints" object that traces and poses share.
#pragma once

#include "asset/model/model.h"
#include "cli/writer.h"

// `worlds` holds one matrix a node.
static inline void joints_write(Writer *writer, const Model *model, const Affine *worlds) {
    writer_begin_object(writer, "joints");
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].is_joint) {
            const float position[] = {worlds[i].rows[0][3], worlds[i].rows[1][3], worlds[i].rows[2][3]};
            writer_floats(writer, model->nodes[i].name, position, 3);
        }
    }
    writer_end_object(writer);
}
