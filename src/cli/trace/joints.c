// Writes the "joints" of a trace's line.
#include "base/vector.h"
#include "cli/trace/trace_internal.h"
#include "def/joint_def.h"

#include <string.h>

static void write_joint(TraceWriter *writer, const keel_joint_def *def, const keel_joint_state *state) {
    JsonWriter *json = &writer->json;
    if (JOINT_DEF_TYPES[def->type].is_angular) {
        writer_float(json, "angle", glm_deg(state->position));
        writer_float(json, "speed", glm_deg(state->speed));
    } else if (def->type != KEEL_WELD) {
        writer_float(json, def->type == KEEL_DISTANCE ? "length" : "travel", state->position);
        writer_float(json, "speed", state->speed);
    }
    if (def->type == KEEL_BALL) {
        writer_float(json, "swing", glm_deg(state->swing));
        trace_rotation(writer, state->rotation);
    }
    if (def->type == KEEL_JOINT_WHEEL) {
        writer_float(json, "spin", glm_deg(state->spin));
        writer_float(json, "spin_speed", glm_deg(state->spin_speed));
        writer_float(json, "steering", glm_deg(state->steering));
    }
    trace_vector(writer, "force", &state->force);
    if (writer->dimensions == 2) {
        writer_float(json, "torque", state->torque.z);
    } else {
        trace_vector(writer, "torque", &state->torque);
    }
}

bool trace_joints(TraceWriter *writer, keel_world *world) {
    static const char unnamed[] = "joints[";
    uint32_t count, written = 0;
    const Named *joints = world_named_joints(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        keel_joint joint = {world_public_id(world, joints[i].id)};
        keel_joint_def def = KEEL_JOINT_DEFAULTS;
        keel_joint_state state = KEEL_JOINT_STATE;
        // A joint that has just broken keeps its name for a tick, but has no definition.
        if (strncmp(joints[i].name, unnamed, sizeof unnamed - 1) == 0 || !keel_joint_get_def(world, joint, &def)) {
            continue;
        }
        if (!keel_joint_get(world, joint, &state)) {
            return false;
        }
        if (written++ == 0) {
            writer_begin_object(&writer->json, "joints");
        }
        writer_begin_object(&writer->json, joints[i].name);
        write_joint(writer, &def, &state);
        writer_end(&writer->json);
    }
    if (written) {
        writer_end(&writer->json);
    }
    return true;
}
