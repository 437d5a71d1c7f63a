// Jolt, with its default solver settings, on two threads in all.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "asset/definitions.h"
#include "tests/bench/engine.h"

#include <cstdio>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace {

enum Layer : JPH::uint8 { STILL, MOVING, LAYER_COUNT };

constexpr int worker_threads = 1; // the calling thread works too
// Jolt drops contacts beyond its limits, so these leave room, and engine_step fails if they are ever reached.
constexpr uint32_t pairs_per_body = 12, contacts_per_body = 8;
constexpr size_t scratch_per_body = 10 << 10, least_scratch = 16 << 20, most_scratch = 1U << 31;

JPH::Vec3 to_jolt(keel_vec3 v) {
    return {v.x, v.y, v.z};
}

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
                                       def.type == KEEL_STATIC ? STILL : MOVING);
    settings.mLinearVelocity = to_jolt(def.velocity);
    settings.mAngularVelocity = to_jolt(def.angular_velocity);
    settings.mFriction = def.friction;
    settings.mRestitution = def.restitution;
    settings.mLinearDamping = settings.mAngularDamping = 0; // a scene has none
    settings.mAllowSleeping = false;
    return settings;
}

} // namespace

struct Engine {
    JPH::BroadPhaseLayerInterfaceTable trees{LAYER_COUNT, LAYER_COUNT};
    JPH::ObjectLayerPairFilterTable pair_filter{LAYER_COUNT};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter;
    JPH::TempAllocatorImplWithMallocFallback scratch;
    JPH::JobSystemThreadPool jobs{JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, worker_threads};
    JPH::PhysicsSystem system;
    std::vector<JPH::BodyID> bodies;
    float tick_seconds;

    explicit Engine(const Scene &scene)
        : scratch(static_cast<JPH::uint>(std::min(least_scratch + scratch_per_body * scene.body_count, most_scratch))),
          tick_seconds(1 / scene.tick_rate) {
        trees.MapObjectToBroadPhaseLayer(STILL, JPH::BroadPhaseLayer(STILL));
        trees.MapObjectToBroadPhaseLayer(MOVING, JPH::BroadPhaseLayer(MOVING));
        pair_filter.EnableCollision(MOVING, STILL);
        pair_filter.EnableCollision(MOVING, MOVING);
        tree_filter.emplace(trees, LAYER_COUNT, pair_filter, LAYER_COUNT);
        uint32_t room = scene.body_count + 128;
        system.Init(room, 0, pairs_per_body * room, contacts_per_body * room, trees, *tree_filter, pair_filter);
        system.SetGravity(to_jolt(scene.gravity));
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
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    auto *engine = new Engine(*scene);
    if (!engine->add_bodies(*scene)) {
        engine_destroy(engine);
        return nullptr;
    }
    return engine;
}

bool engine_step(Engine *engine) {
    if (engine->system.Update(engine->tick_seconds, 1, &engine->scratch, &engine->jobs) !=
        JPH::EPhysicsUpdateError::None) {
        std::fputs("Jolt ran out of room for contacts: raise the limits in jolt_engine.cpp\n", stderr);
        return false;
    }
    return true;
}

bool engine_position(Engine *engine, uint32_t body, keel_vec3 *position) {
    JPH::RVec3 at = engine->system.GetBodyInterface().GetPosition(engine->bodies[body]);
    *position = {at.GetX(), at.GetY(), at.GetZ()};
    return true;
}

void engine_destroy(Engine *engine) {
    delete engine;
    JPH::UnregisterTypes();
    delete JPH::Factory::sInstance;
    JPH::Factory::sInstance = nullptr;
}
