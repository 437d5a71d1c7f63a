// The benchmark's engine interface, for Jolt.
#include "tests/bench/jolt_world.h"

#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include "def/definitions.h"
#include "tests/bench/engine.h"

#include <map>
#include <tuple>

namespace {

JPH::Ref<JPH::ConvexShape> make_shape(const keel_shape &shape) {
    const float *size = shape.size;
    switch (shape.kind) {
    case SHAPE_DEF_BOX: {
        JPH::Vec3 half = JPH::Vec3(size[0], size[1], size[2]) / 2;
        return new JPH::BoxShape(half, std::min(JPH::cDefaultConvexRadius, half.ReduceMin()));
    }
    case SHAPE_DEF_SPHERE:
        return new JPH::SphereShape(size[0]);
    case SHAPE_DEF_CAPSULE:
        return new JPH::CapsuleShape(size[1] / 2 - size[0], size[0]);
    default:
        return nullptr;
    }
}

JPH::BodyCreationSettings make_settings(const keel_body_def &def, const JPH::Shape *shape) {
    const JPH::EMotionType motions[] = {JPH::EMotionType::Dynamic, JPH::EMotionType::Static,
                                        JPH::EMotionType::Kinematic};
    JPH::Quat rotation(def.rotation.x, def.rotation.y, def.rotation.z, def.rotation.w);
    JPH::BodyCreationSettings settings(shape, to_jolt(def.position), rotation, motions[def.type],
                                       def.type == KEEL_STATIC ? NON_MOVING : MOVING);
    settings.mLinearVelocity = to_jolt(def.velocity);
    settings.mAngularVelocity = to_jolt(def.angular_velocity);
    settings.mFriction = def.friction;
    settings.mRestitution = def.restitution;
    settings.mLinearDamping = settings.mAngularDamping = 0; // a scene has none
    settings.mAllowSleeping = false;
    return settings;
}

} // namespace

struct Engine : JoltWorld {
    std::vector<JPH::BodyID> bodies;
    float tick_seconds;

    explicit Engine(const Scene &scene)
        : JoltWorld(scene.body_count, scene.gravity), tick_seconds(1 / scene.tick_rate) {
    }

    // Equal bodies share one shape, as they would in a game.
    bool add_bodies(const Scene &scene) {
        std::map<std::tuple<uint32_t, float, float, float, float>, JPH::Ref<JPH::ConvexShape>> shapes;
        for (uint32_t i = 0; i < scene.body_count; i++) {
            const keel_body_def &def = scene.bodies[i];
            auto &shape =
                shapes[{def.shape.kind, def.shape.size[0], def.shape.size[1], def.shape.size[2], def.density}];
            if (!shape && !(shape = make_shape(def.shape))) {
                std::fprintf(stderr, "bodies[%u] has a shape that the Jolt peer lacks\n", i);
                return false;
            }
            shape->SetDensity(def.density);
            bodies.push_back(
                system.GetBodyInterface().CreateAndAddBody(make_settings(def, shape), JPH::EActivation::Activate));
            // Jolt's tree runs out of nodes if too many bodies are added without a rebuild.
            if (i % 4096 == 4095) {
                system.OptimizeBroadPhase();
            }
        }
        system.OptimizeBroadPhase();
        return true;
    }
};

Engine *engine_create(const Scene *scene) {
    auto *engine = new Engine(*scene);
    if (!engine->add_bodies(*scene)) {
        engine_destroy(engine);
        return nullptr;
    }
    return engine;
}

bool engine_step(Engine *engine) {
    return engine->step(engine->tick_seconds);
}

bool engine_position(Engine *engine, uint32_t body, keel_vec3 *position) {
    JPH::RVec3 at = engine->system.GetBodyInterface().GetPosition(engine->bodies[body]);
    *position = {at.GetX(), at.GetY(), at.GetZ()};
    return true;
}

void engine_destroy(Engine *engine) {
    delete engine;
}
