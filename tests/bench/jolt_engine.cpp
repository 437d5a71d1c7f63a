// The benchmark's engine interface, for Jolt.
#include "tests/bench/jolt_world.h"

#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

#include "def/definitions.h"
#include "tests/bench/engine.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace {

JPH::Quat to_jolt_quat(keel_quat q) {
    return {q.x, q.y, q.z, q.w};
}

JPH::Ref<JPH::ConvexShape> make_primitive(const keel_shape &shape) {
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

JPH::Ref<JPH::Shape> created(const JPH::ShapeSettings &settings) {
    JPH::ShapeSettings::ShapeResult result = settings.Create();
    return result.IsValid() ? result.Get() : nullptr;
}

JPH::Ref<JPH::Shape> make_shape(const Scene &scene, const keel_shape &shape, float density) {
    if (shape.kind != SCENE_SHAPE_SOURCE) {
        JPH::Ref<JPH::ConvexShape> primitive = make_primitive(shape);
        if (primitive) {
            primitive->SetDensity(density);
        }
        return primitive.GetPtr();
    }
    const SceneShape &source = scene.shapes[shape.geometry];
    if (source.kind == SCENE_HULL) {
        JPH::ConvexHullShapeSettings hull;
        for (uint32_t i = 0; i < source.point_count; i++) {
            hull.mPoints.push_back(to_jolt(source.points[i]));
        }
        hull.mMaxConvexRadius = JPH::cDefaultConvexRadius;
        hull.mDensity = density;
        return created(hull);
    }
    if (source.kind == SCENE_HEIGHT_FIELD && source.rows == source.columns) {
        JPH::Vec3 scale(source.spacing[0], 1, source.spacing[1]);
        JPH::Vec3 corner = scale * JPH::Vec3(1, 0, 1) * (1 - static_cast<float>(source.rows)) / 2;
        return created(JPH::HeightFieldShapeSettings(source.heights, corner, scale, source.rows));
    }
    JPH::StaticCompoundShapeSettings compound;
    for (const keel_part *part = source.parts; part < source.parts + source.part_count; part++) {
        JPH::Ref<JPH::Shape> piece = make_shape(scene, part->shape, density * part->density);
        if (!piece) {
            return nullptr;
        }
        compound.AddShape(to_jolt(part->position), to_jolt_quat(part->rotation), piece);
    }
    return created(compound);
}

JPH::Ref<JPH::TwoBodyConstraintSettings> make_joint(const keel_joint_def &def) {
    bool is_hinge = def.type == KEEL_HINGE;
    JPH::Vec3 anchor = to_jolt(def.anchor);
    JPH::Vec3 axis = to_jolt(def.axis).NormalizedOr(is_hinge ? JPH::Vec3::sAxisZ() : JPH::Vec3::sAxisY());
    float lower = std::max(def.lower, -JPH::JPH_PI), upper = std::min(def.upper, JPH::JPH_PI);
    if (is_hinge) {
        auto *hinge = new JPH::HingeConstraintSettings;
        hinge->mPoint1 = hinge->mPoint2 = anchor;
        hinge->mHingeAxis1 = hinge->mHingeAxis2 = axis;
        hinge->mNormalAxis1 = hinge->mNormalAxis2 = axis.GetNormalizedPerpendicular();
        hinge->mLimitsMin = lower;
        hinge->mLimitsMax = upper;
        hinge->mMaxFrictionTorque = def.brake;
        return hinge;
    }
    if (def.type != KEEL_BALL) {
        return nullptr;
    }
    if (def.cone >= KEEL_NO_LIMIT && def.upper >= KEEL_NO_LIMIT && def.brake == 0) {
        auto *point = new JPH::PointConstraintSettings;
        point->mPoint1 = point->mPoint2 = anchor;
        return point;
    }
    auto *ball = new JPH::SwingTwistConstraintSettings;
    ball->mPosition1 = ball->mPosition2 = anchor;
    ball->mTwistAxis1 = ball->mTwistAxis2 = axis;
    ball->mPlaneAxis1 = ball->mPlaneAxis2 = axis.GetNormalizedPerpendicular();
    ball->mNormalHalfConeAngle = ball->mPlaneHalfConeAngle = std::min(def.cone, JPH::JPH_PI);
    ball->mTwistMinAngle = lower;
    ball->mTwistMaxAngle = upper;
    ball->mMaxFrictionTorque = def.brake;
    return ball;
}

// Jolt's joints leave their bodies colliding. A body's subgroup is its index in the scene.
struct JoinedFilter : JPH::GroupFilter {
    std::vector<std::vector<uint32_t>> neighbours;

    bool CanCollide(const JPH::CollisionGroup &a, const JPH::CollisionGroup &b) const override {
        if (!a.GetGroupFilter() || !b.GetGroupFilter()) {
            return true;
        }
        const std::vector<uint32_t> &joined = neighbours[a.GetSubGroupID()];
        return std::find(joined.begin(), joined.end(), b.GetSubGroupID()) == joined.end();
    }
};

// How many bodies to keep room for in Jolt's lists of contacts. A body on terrain has a manifold for each slope.
uint32_t busy_count(const Scene &scene) {
    auto moving = std::count_if(scene.bodies, scene.bodies + scene.body_count,
                                [](const keel_body_def &def) { return def.type != KEEL_STATIC; });
    bool has_terrain = std::any_of(scene.shapes, scene.shapes + scene.shape_count,
                                   [](const SceneShape &shape) { return shape.kind == SCENE_HEIGHT_FIELD; });
    return static_cast<uint32_t>(moving) * (has_terrain ? 4 : 1);
}

JPH::BodyCreationSettings make_settings(const keel_body_def &def, const JPH::Shape *shape) {
    const JPH::EMotionType motions[] = {JPH::EMotionType::Dynamic, JPH::EMotionType::Static,
                                        JPH::EMotionType::Kinematic};
    JPH::BodyCreationSettings settings(shape, to_jolt(def.position), to_jolt_quat(def.rotation), motions[def.type],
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
        : JoltWorld(busy_count(scene), scene.gravity, scene.body_count), tick_seconds(1 / scene.tick_rate) {
    }

    // Equal bodies share one shape, as they would in a game.
    bool add_bodies(const Scene &scene) {
        std::map<std::tuple<uint32_t, uint64_t, float, float, float, float>, JPH::Ref<JPH::Shape>> shapes;
        JPH::BodyInterface &interface = system.GetBodyInterface();
        for (uint32_t i = 0; i < scene.body_count; i++) {
            const keel_body_def &def = scene.bodies[i];
            const float *size = def.shape.size;
            auto &shape = shapes[{def.shape.kind, def.shape.geometry, size[0], size[1], size[2], def.density}];
            if (!shape && !(shape = make_shape(scene, def.shape, def.density))) {
                std::fprintf(stderr, "bodies[%u] has a shape that the Jolt peer lacks\n", i);
                return false;
            }
            bodies.push_back(interface.CreateBody(make_settings(def, shape))->GetID());
        }
        std::vector<JPH::BodyID> batch = bodies; // Jolt reorders it
        int count = static_cast<int>(batch.size());
        interface.AddBodiesFinalize(batch.data(), count, interface.AddBodiesPrepare(batch.data(), count),
                                    JPH::EActivation::Activate);
        system.OptimizeBroadPhase();
        return true;
    }

    bool add_joints(const Scene &scene) {
        JPH::BodyInterface &interface = system.GetBodyInterface();
        JPH::Ref<JoinedFilter> filter = new JoinedFilter;
        filter->neighbours.resize(scene.joint_count > 0 ? scene.body_count : 0);
        for (uint32_t i = 0; i < scene.joint_count; i++) {
            const SceneJoint &joint = scene.joints[i];
            JPH::Ref<JPH::TwoBodyConstraintSettings> settings = make_joint(joint.def);
            if (!settings) {
                std::fprintf(stderr, "joints[%u] has a type that the Jolt peer lacks\n", i);
                return false;
            }
            JPH::BodyID ends[2]; // an invalid id stands for the world
            for (int end = 0; end < 2; end++) {
                if (uint32_t body = joint.bodies[end]; body != SCENE_NO_BODY) {
                    ends[end] = bodies[body];
                    filter->neighbours[body].push_back(joint.bodies[1 - end]);
                    interface.SetCollisionGroup(ends[end], JPH::CollisionGroup(filter, 0, body));
                }
            }
            system.AddConstraint(interface.CreateConstraint(settings, ends[0], ends[1]));
        }
        return true;
    }
};

Engine *engine_create(const Scene *scene) {
    auto *engine = new Engine(*scene);
    if (!engine->add_bodies(*scene) || !engine->add_joints(*scene)) {
        engine_destroy(engine);
        return nullptr;
    }
    return engine;
}

bool engine_step(Engine *engine) {
    return engine->step(engine->tick_seconds);
}

bool engine_pose(Engine *engine, uint32_t body, keel_vec3 *position, keel_quat *rotation) {
    JPH::RVec3 at = engine->system.GetBodyInterface().GetPosition(engine->bodies[body]);
    *position = {at.GetX(), at.GetY(), at.GetZ()};
    JPH::Quat turn = engine->system.GetBodyInterface().GetRotation(engine->bodies[body]);
    *rotation = {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()};
    return true;
}

void engine_destroy(Engine *engine) {
    delete engine;
}
