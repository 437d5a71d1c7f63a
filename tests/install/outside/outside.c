// Runs scene.json for two seconds, and succeeds if its crate has come to lie on the floor.
#include <keel/keel.h>

#include <stdio.h>

int main(int argc, char **argv) {
    keel_world *world = keel_world_load(argc > 1 ? argv[1] : "scene.json", NULL);
    bool ok = world != NULL;
    while (ok && keel_world_time(world) < 2) {
        ok = keel_world_step(world);
    }
    keel_body_state crate = KEEL_BODY_STATE;
    if (ok && keel_body_get(world, keel_body_find(world, "crate"), &crate)) {
        printf("the crate is at %.2f m\n", crate.position.y);
    } else {
        fprintf(stderr, "%s\n", keel_last_error());
    }
    keel_world_destroy(world);
    return crate.position.y > 0.49f && crate.position.y < 0.51f ? 0 : 1;
}
