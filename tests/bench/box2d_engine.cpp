// Box2D 2.4, on its one thread, with the iteration counts that its manual suggests.
#include "tests/bench/engine.h"

extern "C" {
#include "def/shape_def.h"
}

#include <box2d/box2d.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace {

constexpr int velocity_iterations = 8, position_iterations = 3;

b2Vec2 to_box2d(keel_vec3 v) {
    return {v.x, v.y};
}

b2BodyDef make_body(const keel_body_def &def) {
    b2BodyDef body;
    body.type = def.type == KEEL_DYNAMIC ? b2_dynamicBody : def.type == KEEL_STATIC ? b2_staticBody : b2_kinematicBody;
    body.position = to_box2d(def.position);
    body.angle = 2 * std::atan2(def.rotation.z, def.rotation.w);
    body.linearVelocity = to_box2d(def.velocity);
    body.angularVelocity = def.angular_velocity.z;
    return body;
}

bool attach_shape(b2Body *body, const keel_body_def &def) {
    b2PolygonShape box;
    b2CircleShape circle;
    b2FixtureDef fixture;
    if (def.shape.kind == SHAPE_DEF_BOX) {
        // Box2D's polygons rest this far apart because of their skin radius. Without room for that, a stack would start
        // out overlapping.
        const float gap = 2 * b2_polygonRadius - b2_linearSlop;
        box.SetAsBox((def.shape.size[0] - gap) / 2, (def.shape.size[1] - gap) / 2);
        fixture.shape = &box;
    } else if (def.shape.kind == SHAPE_DEF_SPHERE) {
        circle.m_radius = def.shape.size[0];
        fixture.shape = &circle;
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
    float tick_seconds;

    explicit Engine(const Scene &scene) : world(to_box2d(scene.gravity)), tick_seconds(1 / scene.tick_rate) {
        world.SetAllowSleeping(false);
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
        if (!attach_shape(engine->bodies.back(), scene->bodies[i])) {
            std::fprintf(stderr, "bodies[%u] has a shape that the Box2D peer lacks\n", i);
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

bool engine_position(Engine *engine, uint32_t body, keel_vec3 *position) {
    b2Vec2 at = engine->bodies[body]->GetPosition();
    *position = {at.x, at.y, 0};
    return true;
}

void engine_destroy(Engine *engine) {
    delete engine;
}
