#include "asset/import/assimp/collada_samplers.h"

#include "base/ascii.h"
#include "base/bytes.h"

#include <expat.h>
#include <math.h>
#include <string.h>

static const char SPACE[] = " \t\r\n";

typedef struct Reader {
    ColladaSamplers *samplers;
    XML_Parser parser;
    const char *document;
    ByteWriter text; // of the open array
    bool in_library, in_source, in_array, in_sampler, failed;
} Reader;

static const char *attribute(const char **attributes, const char *name, const char *fallback) {
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return fallback;
}

static size_t count_attribute(const char **attributes, const char *name, const char *fallback) {
    unsigned long long count = strtoull(attribute(attributes, name, fallback), NULL, 10);
    return MIN(count, INT32_MAX);
}

// The list's length if the word is not in it.
static int index_of(const char *word, const char *const *list) {
    int index = 0;
    while (list[index] && strcmp(list[index], word) != 0) {
        index++;
    }
    return index;
}

static void start_in_source(Reader *reader, const char *name, const char **attributes) {
    ColladaSource *source = &reader->samplers->sources.items[reader->samplers->sources.count - 1];
    reader->in_array = is_listed(name, strcmp, TEXTS("float_array", "Name_array"));
    reader->text.bytes.count = 0;
    if (strcmp(name, "accessor") == 0) {
        source->offset = count_attribute(attributes, "offset", "0");
        source->stride = count_attribute(attributes, "stride", "1");
        source->count = count_attribute(attributes, "count", "0");
    } else if (strcmp(name, "param") == 0) {
        source->width += strcmp(attribute(attributes, "type", ""), "float4x4") == 0 ? 16 : 1;
    }
}

static bool add_input(Reader *reader, const char **attributes) {
    char **inputs = reader->samplers->list.items[reader->samplers->list.count - 1].inputs;
    const char *source = attribute(attributes, "source", "");
    int input = index_of(attribute(attributes, "semantic", ""),
                         TEXTS("INPUT", "OUTPUT", "INTERPOLATION", "IN_TANGENT", "OUT_TANGENT"));
    return input == COLLADA_INPUT_COUNT || inputs[input] || *source != '#' || (inputs[input] = text_copy(source + 1));
}

static bool start_in_library(Reader *reader, const char *name, const char **attributes) {
    ColladaSamplers *samplers = reader->samplers;
    size_t at = (size_t)XML_GetCurrentByteIndex(reader->parser);
    if (reader->in_source) {
        start_in_source(reader, name, attributes);
    } else if (reader->in_sampler) {
        return strcmp(name, "input") != 0 || add_input(reader, attributes);
    } else if (strcmp(name, "source") == 0) {
        ColladaSource source = {.id = text_copy(attribute(attributes, "id", ""))};
        reader->in_source = source.id && ARRAY_PUSH(samplers->sources, source);
        free(reader->in_source ? NULL : source.id);
        return reader->in_source;
    } else if (strcmp(name, "sampler") == 0 && reader->document[at] == '<') { // and not in an entity
        size_t content = at + (size_t)XML_GetCurrentByteCount(reader->parser);
        reader->in_sampler = ARRAY_PUSH(samplers->list, (ColladaSampler){.start = at, .content = content});
        return reader->in_sampler;
    }
    return true;
}

static void on_start(void *user, const char *name, const char **attributes) {
    Reader *reader = user;
    reader->failed = reader->failed || (reader->in_library && !start_in_library(reader, name, attributes));
    reader->in_library = reader->in_library || strcmp(name, "library_animations") == 0;
}

static void on_text(void *user, const char *text, int length) {
    Reader *reader = user;
    if (reader->in_array) {
        bytes_put(&reader->text, text, (size_t)length);
    }
}

// It ends at the first word that is no finite number.
static bool read_array(Reader *reader, bool has_names) {
    ColladaNumbers *numbers = &reader->samplers->sources.items[reader->samplers->sources.count - 1].numbers;
    bytes_put(&reader->text, "", 1);
    bool ok = !reader->text.failed;
    char *rest = reader->text.bytes.items;
    for (char *word, *end = NULL; ok && (word = strtok_r(rest, SPACE, &rest));) {
        double number = has_names ? index_of(word, TEXTS("LINEAR", "STEP", "BEZIER", "HERMITE")) : strtod(word, &end);
        if (!isfinite(number) || (end && *end)) {
            break;
        }
        ok = ARRAY_PUSH(*numbers, number);
    }
    return ok;
}

static void on_end(void *user, const char *name) {
    Reader *reader = user;
    if (reader->in_array) {
        reader->failed = reader->failed || !read_array(reader, strcmp(name, "Name_array") == 0);
    } else if (reader->in_sampler && strcmp(name, "sampler") == 0) {
        ColladaSamplers *samplers = reader->samplers;
        samplers->list.items[samplers->list.count - 1].end = (size_t)XML_GetCurrentByteIndex(reader->parser);
        reader->in_sampler = false;
    }
    reader->in_array = false;
    reader->in_source = reader->in_source && strcmp(name, "source") != 0;
    reader->in_library = reader->in_library && strcmp(name, "library_animations") != 0;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(((const ColladaSource *)a)->id, ((const ColladaSource *)b)->id);
}

bool collada_samplers_read(ColladaSamplers *samplers, Bytes document) {
    if (!strstr(document.data, "<sampler")) {
        return true;
    }
    // Exporters write names in whatever encoding they like, and every byte is valid in this one.
    Reader reader = {.samplers = samplers, .parser = XML_ParserCreate("ISO-8859-1"), .document = document.data};
    if (!reader.parser) {
        return FAIL("out of memory");
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    if (XML_Parse(reader.parser, document.data, (int)document.size, true) != XML_STATUS_OK) {
        XML_Index at = XML_GetCurrentByteIndex(reader.parser);
        samplers->is_incomplete = strstr(reader.document + MAX(at, 0), "</sampler>") != NULL;
    }
    XML_ParserFree(reader.parser);
    free(reader.text.bytes.items);
    if (samplers->sources.items) {
        qsort(samplers->sources.items, samplers->sources.count, sizeof(ColladaSource), compare_ids);
    }
    return !reader.failed;
}

const ColladaSource *collada_source(const ColladaSamplers *samplers, const char *id) {
    const ColladaSource key = {.id = (char *)id}, *all = samplers->sources.items;
    const ColladaSource *source =
        id && all ? bsearch(&key, all, samplers->sources.count, sizeof key, compare_ids) : NULL;
    bool fits = source && source->count && source->width && source->width <= source->stride &&
                source->offset + (source->count - 1) * source->stride + source->width <= source->numbers.count;
    return fits ? source : NULL;
}

void collada_samplers_free(ColladaSamplers *samplers) {
    for (uint32_t i = 0; i < samplers->list.count; i++) {
        for (int input = 0; input < COLLADA_INPUT_COUNT; input++) {
            free(samplers->list.items[i].inputs[input]);
        }
    }
    for (uint32_t i = 0; i < samplers->sources.count; i++) {
        free(samplers->sources.items[i].id);
        free(samplers->sources.items[i].numbers.items);
    }
    free(samplers->list.items);
    free(samplers->sources.items);
}
