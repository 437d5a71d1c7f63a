// A world's attachments. An attachment is a frame on a bone: its model is an ordinary prop that rides on that frame,
// as lights and emitters may. Ids here are plain, as in world/ids.h.
#pragma once

#include "animation/sockets.h"
#include "world/attachment/placing.h"
#include "world/scenery/scenery.h"

// On a bone: the point that a second hand holds, and the way that the attachment points.
typedef struct GripPlace {
    keel_vec3 point, forward;
} GripPlace;

// That and the next six are part of the save format: add fields only at their ends.
typedef struct AttachmentSettings {
    keel_vec3 offset;
    keel_quat rotation;
    keel_vec3 scale, forward, grip;
    uint32_t two_handed;
    float mass, blend_time;
} AttachmentSettings;

typedef struct AttachmentState {
    keel_prop prop;                 // that shows its model; the program may have removed it
    keel_body body;                 // that it carries; likewise
    uint32_t layers, collides_with; // that body's own
    uint32_t body_type;
    uint32_t pose_count;       // how many of the next two are known
    Pose poses[2];             // in the world, after the last tick and the one before
    Pose offset, from;         // on its bone: now, and as it began to move into place
    GripPlace grip, from_grip; // likewise
    float elapsed;             // s since then
    uint32_t eases_grip;       // 0 if it is new on this bone: a hand goes straight to where it will be
} AttachmentState;

// A second hand's hold. It outlasts its attachment, while the hand lets go.
typedef struct HandGrip {
    uint64_t attachment; // 0 once that has gone, or has moved to another bone
    uint32_t node;
    GripPlace place;           // in metres
    float progress, next;      // from 0 to 1: after the last tick, and after the coming one
    float aiming, next_aiming; // likewise
    uint32_t reserved;
} HandGrip;

// A dropped body starts inside the character's capsule, so the two ignore each other for a moment.
typedef struct DroppedBody {
    keel_body body;
    keel_character character;
    uint64_t until; // a tick
} DroppedBody;

// An entry of a character file that a figure has been given, even if it has dropped it since.
typedef struct IssuedEntry {
    uint64_t name_hash, digest;
    uint64_t attachment;
} IssuedEntry;

// The body that a script last made a figure drop under some name. It may have been removed since.
typedef struct OwnBody {
    uint64_t name_hash;
    keel_body body;
} OwnBody;

// A figure that has, or has had, attachments.
typedef struct Holder {
    keel_figure figure;
    uint32_t instance;
    uint32_t first; // the slot plus 1 of its first attachment, or 0. They are listed in the order of their slots
    uint32_t grip_count;
    HandGrip grips[MAX_GRIPS];
    uint32_t has_turns; // it has grips, or its arms have yet to come back from them
    ArmTurns turns;
    ARRAY(IssuedEntry) issued;
    ARRAY(OwnBody) own_bodies;
} Holder;

typedef struct WorldAttachment {
    Slot slot;
    Holder *holder;
    uint32_t next;
    char *name, *bone;
    uint32_t node, arm; // the second is the arm that moves it, or NO_INDEX
    const Palm *palm;   // that it is in, or NULL
    AttachmentSettings settings;
    AttachmentState state;
} WorldAttachment;

// The "attachments" of a character file.
typedef struct Equipment {
    uint64_t asset_serial;
    Scene *scene;
} Equipment;

typedef struct AttachmentSystem {
    Slots list;
    ARRAY(Holder *) holders; // by skeleton instance, up to its capacity; NULL for most
    ARRAY(DroppedBody) dropped;
    ARRAY(Equipment) equipment;
    ARRAY(uint64_t) warned; // the digests of entries, so that a crowd gives one warning
    bool is_equipped;       // its figures have been compared with their files since the world was made or restored
    ARRAY(Gripper) grippers;
    Buffer frames;                      // a SocketPose for each socket
    size_t frames_offset, turns_offset; // in the readback
} AttachmentSystem;

// The attachment that a `first` or a `next` names, or NULL.
static inline WorldAttachment *attachment_linked(const AttachmentSystem *system, uint32_t link) {
    return link ? slots_at(&system->list, link - 1) : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable.
#define FOR_ATTACHMENTS(each, system, holder)                                                                          \
    for (WorldAttachment *each = attachment_linked(system, (holder)->first); each;                                     \
         each = attachment_linked(system, each->next))
// NOLINTEND(bugprone-macro-parentheses)

static inline SkeletonInstance *holder_instance(const keel_world *world, const Holder *holder) {
    return &world->skeletons->instances.items[holder->instance];
}

static inline bool attachment_has_rider(const WorldAttachment *attachment, keel_parent parent) {
    return parent.figure.id == attachment->holder->figure.id && parent.bone && !strcmp(parent.bone, attachment->name);
}

// Whether it has a body that is still there.
static inline bool attachment_carries(const keel_world *world, const WorldAttachment *attachment) {
    keel_body body = attachment->state.body;
    return body.id && physics_has_body(world->physics, body);
}

// With no model and no body.
static inline keel_attachment_def attachment_settings_def(const AttachmentSettings *settings, const char *name,
                                                          const char *bone) {
    return (keel_attachment_def){sizeof(keel_attachment_def),
                                 settings->blend_time,
                                 name,
                                 bone,
                                 .offset = settings->offset,
                                 .rotation = settings->rotation,
                                 .scale = settings->scale,
                                 .forward = settings->forward,
                                 .two_handed = settings->two_handed,
                                 .grip = settings->grip,
                                 .mass = settings->mass};
}

// ---- attachments.c ----
// NULL for a figure that is gone, or has never had any.
Holder *holder_find(const keel_world *world, keel_figure figure);
Holder *holder_make(keel_world *world, keel_figure figure);
void holder_free(AttachmentSystem *system, Holder *holder);
// How much larger than at a scale of 1 its attachments are.
float holder_growth(const keel_world *world, const Holder *holder);
// The length of its model's unit, before that growth.
float holder_metres(const keel_world *world, const Holder *holder);
// On its bone, once it has moved into place.
Pose attachment_place(const keel_world *world, const WorldAttachment *attachment);
// NULL, with no error, if there is none. The holder may be NULL.
WorldAttachment *attachment_named(const keel_world *world, const Holder *holder, const char *name);
// The same, with an error that gives the nearest name.
WorldAttachment *attachment_find(const keel_world *world, keel_figure figure, const char *name);
// Checks a definition, gives it to an attachment that has only its slot, and lists that. A failure changes nothing.
bool attachment_define(keel_world *world, Holder *holder, WorldAttachment *attachment, const keel_attachment_def *def);
// `look` is optional, and has the other settings of its model.
WorldAttachment *attachment_add(keel_world *world, keel_figure figure, const keel_attachment_def *def,
                                const SceneProp *look);
bool attachment_change(keel_world *world, WorldAttachment *attachment, const keel_attachment_def *def);
keel_attachment_def attachment_def_of(const keel_world *world, const WorldAttachment *attachment);
// The prop that shows its model, or that its body wears; or NULL.
WorldProp *attachment_prop(const keel_world *world, const WorldAttachment *attachment);
// Ends it, and does nothing about what it carries.
void attachment_release(AttachmentSystem *system, WorldAttachment *attachment);
// As keel_attachment_remove.
bool attachment_remove(keel_world *world, WorldAttachment *attachment);

// ---- riders.c ----
// What rides on an attachment goes to a body, in whose frame the attachment is at `pose`.
bool riders_move(keel_world *world, const WorldAttachment *attachment, keel_body body, Pose pose);
void riders_remove(keel_world *world, const WorldAttachment *attachment);

// ---- bodies.c ----
// Makes the body follow the attachment, and gives the attachment's frame as it would be on that body now.
bool body_take(keel_world *world, WorldAttachment *attachment, keel_body body, Pose *found);
// The frame by which a body is held, in its own: that of the model that it wears.
Pose body_handle(const keel_world *world, uint32_t body);
// The definition may be NULL.
keel_body attachment_drop(keel_world *world, WorldAttachment *attachment, const keel_body_def *def);
// Of a point in its own frame, over the last tick. Zero until two ticks have posed it.
void attachment_velocities(const keel_world *world, const WorldAttachment *attachment, vec3s point, keel_vec3 *linear,
                           keel_vec3 *angular);
// Once a tick: gives carried bodies their velocities, and lets dropped ones collide with their characters again.
bool bodies_update(keel_world *world);

// ---- sockets.c ----
// In its own frame.
vec3s attachment_forward(const keel_world *world, const WorldAttachment *attachment);
// Lists and uploads the coming tick's sockets and grips.
bool sockets_update(keel_world *world);

// ---- grips.c ----
bool grips_update(keel_world *world, Holder *holder);
// Takes its result, if it has one, from the tick's list of them.
void grips_conclude(Holder *holder, const ArmTurns **results);
// Lets go of the attachment, from wherever the hand is.
void grips_release(const WorldAttachment *attachment);
float grip_weight(const WorldAttachment *attachment);

// ---- equipment.c ----
// Adds it with its lights and emitters. Errors name the place in the file.
WorldAttachment *attachment_add_entry(keel_world *world, keel_figure figure, const SceneAttachment *entry,
                                      keel_body body);
// The entry of this name in the figure's character file, or NULL.
const SceneAttachment *equipment_entry(keel_world *world, keel_figure figure, const char *name);
// After a restore, carries out the edits that character files have had since the save.
void equipment_renew(keel_world *world);

// ---- script.c ----
// Gives a character what its entry in the scene starts it with.
bool attachments_load_scene(keel_world *world, const SceneCharacter *from, keel_character character);
bool attachments_schedule(keel_world *world, const SceneCharacter *from, uint32_t index);
// For COMMAND_ATTACHMENT. What cannot be done, such as dropping what is not held, is a warning.
bool attachments_run_command(keel_world *world, const ScriptCommand *command);

// ---- saving.c ----
void attachments_save(keel_world *world, ByteWriter *writer);
bool attachments_restore(keel_world *world, RestoreContext *from);
