// Box2D 2.4, on its one thread, with the iteration counts that its manual suggests.
#include "tests/bench/engine.h"

extern "C" {
#include "def/shape_def.h"
}

#include <box2d/box2d.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

constexpr int velocity_iterations = 8, position_iterations = 3;

b2Vec2 to_box2d(keel_vec3 v) {
    return {v.x, v.y};
}

float angle_of(keel_quat rotation) {
    return 2 * std::atan2(rotation.z, rotation.w);
}

b2BodyDef make_body(const keel_body_def &def) {
    b2BodyDef body;
    body.type = def.type == KEEL_DYNAMIC ? b2_dynamicBody : def.type == KEEL_STATIC ? b2_staticBody : b2_kinematicBody;
    body.position = to_box2d(def.position);
    body.angle = angle_of(def.rotation);
    body.linearVelocity = to_box2d(def.velocity);
    body.angularVelocity = def.angular_velocity.z;
    return body;
}

bool attach_shape(b2Body *body, const Scene &scene, const keel_body_def &def, const keel_shape &shape,
                  const b2Transform &place) {
    const SceneShape *source = shape.kind == SCENE_SHAPE_SOURCE ? &scene.shapes[shape.geometry] : nullptr;
    std::vector<b2Vec2> points;
    for (uint32_t i = 0; source && i < source->point_count; i++) {
        points.push_back(b2Mul(place, to_box2d(source->points[i])));
    }
    b2PolygonShape polygon;
    b2CircleShape circle;
    b2ChainShape chain;
    b2FixtureDef fixture;
    fixture.shape = &polygon;
    if (shape.kind == SHAPE_DEF_BOX) {
        // Box2D's polygons rest this far apart because of their skin radius. Without room for that, a stack would start
        // out overlapping.
        const float gap = 2 * b2_polygonRadius - b2_linearSlop;
        polygon.SetAsBox((shape.size[0] - gap) / 2, (shape.size[1] - gap) / 2, place.p, place.q.GetAngle());
    } else if (shape.kind == SHAPE_DEF_SPHERE) {
        circle.m_radius = shape.size[0];
        circle.m_p = place.p;
        fixture.shape = &circle;
    } else if (source && source->kind == SCENE_HULL && points.size() >= 3 && points.size() <= b2_maxPolygonVertices) {
        polygon.Set(points.data(), static_cast<int32>(points.size()));
    } else if (source && source->kind == SCENE_CHAIN) {
        chain.CreateChain(points.data(), static_cast<int32>(points.size()), 2 * points[0] - points[1],
                          2 * points.back() - points[points.size() - 2]);
        fixture.shape = &chain;
    } else if (source && source->part_count > 0) {
        return std::all_of(source->parts, source->parts + source->part_count, [&](const keel_part &part) {
            b2Transform within(to_box2d(part.position), b2Rot(angle_of(part.rotation)));
            return attach_shape(body, scene, def, part.shape, b2Mul(place, within));
        });
    } else {
        return false;
    }
    fixture.density = def.density;
    fixture.friction = def.friction;
    fixture.restitution = def.restitution;
    body->CreateFixture(&fixture);
    return true;
}

} // namespace

struct Engine {
    b2World world;
    std::vector<b2Body *> bodies;
    b2Body *ground = nullptr; // for joints to the world
    float tick_seconds;

    explicit Engine(const Scene &scene) : world(to_box2d(scene.gravity)), tick_seconds(1 / scene.tick_rate) {
        world.SetAllowSleeping(false);
    }

    b2Body *joined_body(uint32_t index) {
        if (index == SCENE_NO_BODY && !ground) {
            b2BodyDef def;
            ground = world.CreateBody(&def);
        }
        return index == SCENE_NO_BODY ? ground : bodies[index];
    }

    bool add_joint(const SceneJoint &joint) {
        const keel_joint_def &def = joint.def;
        b2RevoluteJointDef hinge;
        hinge.Initialize(joined_body(joint.bodies[0]), joined_body(joint.bodies[1]), to_box2d(def.anchor));
        hinge.enableLimit = def.upper < KEEL_NO_LIMIT;
        hinge.lowerAngle = def.lower;
        hinge.upperAngle = def.upper;
        hinge.enableMotor = def.brake > 0;
        hinge.maxMotorTorque = def.brake;
        return def.type == KEEL_HINGE && world.CreateJoint(&hinge);
    }
};

Engine *engine_create(const Scene *scene) {
    if (scene->dimensions != 2) {
        std::fputs("Box2D needs a scene of two dimensions\n", stderr);
        return nullptr;
    }
    auto *engine = new Engine(*scene);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        b2BodyDef def = make_body(scene->bodies[i]);
        engine->bodies.push_back(engine->world.CreateBody(&def));
        const keel_body_def &body = scene->bodies[i];
        if (!attach_shape(engine->bodies.back(), *scene, body, body.shape, b2Transform({0, 0}, b2Rot(0)))) {
            std::fprintf(stderr, "bodies[%u] has a shape that the Box2D peer lacks\n", i);
            engine_destroy(engine);
            return nullptr;
        }
    }
    for (uint32_t i = 0; i < scene->joint_count; i++) {
        if (!engine->add_joint(scene->joints[i])) {
            std::fprintf(stderr, "joints[%u] has a type that the Box2D peer lacks\n", i);
            engine_destroy(engine);
            return nullptr;
        }
    }
    return engine;
}

bool engine_step(Engine *engine) {
    engine->world.Step(engine->tick_seconds, velocity_iterations, position_iterations);
    return true;
}

bool engine_pose(Engine *engine, uint32_t body, keel_vec3 *position, keel_quat *rotation) {
    b2Vec2 at = engine->bodies[body]->GetPosition();
    *position = {at.x, at.y, 0};
    float angle = engine->bodies[body]->GetAngle();
    *rotation = {0, 0, std::sin(angle / 2), std::cos(angle / 2)};
    return true;
}

void engine_destroy(Engine *engine) {
    delete engine;
}
