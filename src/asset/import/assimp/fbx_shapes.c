// Reads what Assimp leaves out of an FBX file's blend shapes: their channels' names and weights, and which are
// in-betweens.
//
// Objects are connected from child to parent: a shape, its channel, the deformer, the geometry and then the node.
#include "asset/import/assimp/assimp_internal.h"
#include "base/ascii.h"

typedef struct Object {
    int64_t id, parent; // 0 for none
    uint32_t order, child_count;
    Bytes name;
    bool is_shape;
    double percent;
} Object;

typedef ARRAY(Object) Objects;

static bool text_is(Bytes text, const char *word) {
    return text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

static bool add_object(const FbxItem *item, void *user) {
    Bytes type = item->values[2].text;
    bool is_shape = text_is(type, "Shape");
    return !(is_shape || text_is(type, "BlendShapeChannel") || text_is(type, "BlendShape") || text_is(type, "Mesh")) ||
           ARRAY_PUSH(*(Objects *)user, (Object){.id = item->values[0].integer,
                                                 .name = item->values[1].text,
                                                 .is_shape = is_shape,
                                                 .percent = item->child.number});
}

static int by_id(const void *a, const void *b) {
    return COMPARE(((const Object *)a)->id, ((const Object *)b)->id);
}

static Object *find(const Objects *objects, int64_t id) {
    return bsearch(&(Object){.id = id}, objects->items, objects->count, sizeof(Object), by_id);
}

static bool connect_objects(const FbxItem *item, void *objects) {
    Object *child = find(objects, item->values[1].integer), *parent = find(objects, item->values[2].integer);
    if (child && parent && !child->parent) {
        child->parent = parent->id;
        child->order = parent->child_count++;
    }
    return true;
}

static const Object *parent_of(const Objects *objects, const Object *child) {
    return child && child->parent ? find(objects, child->parent) : NULL;
}

// A name is "Class::name" in text, and "name", 0, 1, "Class" in binary.
static char *name_of(const Object *object) {
    char *name =
        object && object->name.data ? text_format("%.*s", (int)object->name.size, object->name.data) : text_copy("");
    const char *colons = name && object && strlen(name) == object->name.size ? strstr(name, "::") : NULL;
    return colons ? memmove(name, colons + 2, strlen(colons + 2) + 1) : name;
}

static bool add_shape(const Objects *objects, const Object *object, FbxShapes *shapes) {
    const Object *channel = parent_of(objects, object), *deformer = parent_of(objects, channel);
    if (!deformer) {
        return true;
    }
    if (!ARRAY_RESERVE(*shapes, (size_t)shapes->count + 1)) {
        return false;
    }
    FbxShape *shape = &shapes->items[shapes->count++];
    *shape = (FbxShape){.name = name_of(object),
                        .channel_name = name_of(channel),
                        .node_name = name_of(parent_of(objects, parent_of(objects, deformer))),
                        .channel = channel->id,
                        .deformer = deformer->id,
                        .weight = (float)(channel->percent / 100),
                        .id = object->id,
                        .is_in_between = object->order + 1 < channel->child_count};
    char *prefix = name_of(deformer), *name = shape->channel_name;
    if (prefix && name && starts_with(name, prefix) && name[strlen(prefix)] == '.') {
        shape->prefix_length = strlen(prefix) + 1;
    }
    free(prefix);
    return shape->name && shape->channel_name && shape->node_name;
}

enum { INDEXES, VERTICES, NORMALS };

static int by_shape_id(const void *a, const void *b) {
    return COMPARE(((const FbxShape *)a)->id, ((const FbxShape *)b)->id);
}

// Assimp drops all of a mesh's shapes if one has no normals. Some versions also shuffle a channel's shapes, so the
// in-betweens are emptied here, and the shapes are later summed.
static bool repair_shape(int64_t id, FbxArray *arrays, void *user) {
    const FbxShapes *shapes = user;
    const FbxShape *shape =
        shapes->count ? bsearch(&(FbxShape){.id = id}, shapes->items, shapes->count, sizeof *shape, by_shape_id) : NULL;
    for (int i = VERTICES; shape && shape->is_in_between && i <= NORMALS; i++) {
        arrays[i].is_changed = arrays[i].numbers.count > 0;
        for (uint32_t k = 0; k < arrays[i].numbers.count; k++) {
            arrays[i].numbers.items[k] = 0;
        }
    }
    if (!shape || arrays[INDEXES].numbers.count == 0 || arrays[NORMALS].numbers.count > 0) {
        return true;
    }
    arrays[NORMALS].is_added = ARRAY_RESERVE(arrays[NORMALS].numbers, 3 * (size_t)arrays[INDEXES].numbers.count);
    arrays[NORMALS].numbers.count = 3 * arrays[INDEXES].numbers.count;
    return arrays[NORMALS].is_added;
}

FbxEditor fbx_shape_editor(FbxShapes *shapes) {
    return (FbxEditor){"Geometry", {"Indexes", "Vertices", "Normals"}, .edit = repair_shape, .user = shapes};
}

bool fbx_read_shapes(Bytes file, FbxShapes *shapes) {
    Objects objects = {0};
    bool ok = fbx_visit(file, "Objects", "DeformPercent", add_object, &objects);
    if (ok && objects.count > 0) {
        qsort(objects.items, objects.count, sizeof(Object), by_id);
        ok = fbx_visit(file, "Connections", NULL, connect_objects, &objects);
    }
    for (uint32_t i = 0; ok && i < objects.count; i++) {
        ok = !objects.items[i].is_shape || add_shape(&objects, &objects.items[i], shapes);
    }
    free(objects.items);
    return ok;
}

void fbx_shapes_free(FbxShapes *shapes) {
    for (uint32_t i = 0; i < shapes->count; i++) {
        free(shapes->items[i].name);
        free(shapes->items[i].channel_name);
        free(shapes->items[i].node_name);
    }
    free(shapes->items);
}
