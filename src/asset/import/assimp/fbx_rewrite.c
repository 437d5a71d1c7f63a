#include "asset/import/assimp/fbx_rewrite.h"

#include "base/ascii.h"
#include "base/limits.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <zlib.h>

enum { VERSION_AT = 23, FIRST_RECORD_AT = 27, FIRST_WIDE_VERSION = 7500, ARRAY_HEADER_SIZE = 13 };

typedef struct Span {
    const char *start, *end;
} Span;

// Both syntaxes are trees of these. In text, the children are what lies between the braces.
typedef struct Record {
    Span whole, name, properties, children;
} Record;

typedef struct Rewriter {
    const char *file;
    size_t word; // the size of a binary record's offsets and counts; 0 for text
    const FbxEditor *editors;
    ByteWriter *out;
} Rewriter;

static size_t span_size(Span span) {
    return (size_t)(span.end - span.start);
}

static bool is_named(const Record *record, const char *name) {
    return name && span_size(record->name) == strlen(name) && memcmp(record->name.start, name, strlen(name)) == 0;
}

static void copy(const Rewriter *rewriter, const char *start, const char *end) {
    bytes_put(rewriter->out, start, (size_t)(end - start));
}

// ---- Binary ----

static uint64_t number_at(const char *at, size_t size) {
    uint64_t number = 0;
    memcpy(&number, at, size);
    return number;
}

// A record starts with the file offset of its end, the count and the size of its properties, and its name.
static bool next_binary_record(const Rewriter *rewriter, Span list, Record *record) {
    size_t word = rewriter->word, header = 3 * word + 1;
    if (span_size(list) < header) {
        return false;
    }
    uint64_t size = number_at(list.start, word) - (uint64_t)(list.start - rewriter->file);
    uint64_t properties = number_at(list.start + 2 * word, word), name = (uint8_t)list.start[header - 1];
    if (size > span_size(list) || properties > size || header + name + properties > size) {
        return false;
    }
    record->whole = (Span){list.start, list.start + size};
    record->name = (Span){list.start + header, list.start + header + name};
    record->properties = (Span){record->name.end, record->name.end + properties};
    record->children = (Span){record->properties.end, record->whole.end};
    return true;
}

typedef union Item {
    double d;
    float f;
    int64_t l;
    int32_t i;
    uint32_t bits;
} Item;

static size_t item_size(char type) {
    return type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 0;
}

// Stops at the first property that is not a long, a double or a string.
static void read_binary_values(Span left, FbxValue *values, size_t count) {
    for (FbxValue *value = values; value < values + count && span_size(left) > 4; value++) {
        char type = *left.start++;
        size_t size = type == 'S' ? 4 + number_at(left.start, 4) : type == 'L' || type == 'D' ? 8 : SIZE_MAX;
        if (size > span_size(left)) {
            return;
        }
        if (type == 'S') {
            value->text = (Bytes){left.start + 4, size - 4};
        } else {
            memcpy(type == 'L' ? (void *)&value->integer : &value->number, left.start, size);
        }
        left.start += size;
    }
}

// An array is a type, a count, an encoding and a size, and then its items, which may be deflated.
static bool read_binary_array(const Record *record, bool is_packed, FbxArray *array) {
    const char *at = record->properties.start;
    size_t size = span_size(record->properties) >= ARRAY_HEADER_SIZE ? item_size(at[0]) : 0;
    uLongf count = size ? number_at(at + 1, 4) : 0, wanted = count * size, stored = size ? number_at(at + 9, 4) : 0;
    if (!wanted || wanted > MAX_FILE_BYTES || stored > span_size(record->properties) - ARRAY_HEADER_SIZE) {
        return true;
    }
    const char *items = at + ARRAY_HEADER_SIZE;
    char *inflated = NULL;
    if (number_at(at + 5, 4) == 1) {
        uLongf got = wanted;
        items = inflated = allocate(wanted, 1);
        stored = inflated && uncompress((Bytef *)inflated, &got, (const Bytef *)at + ARRAY_HEADER_SIZE, stored) == Z_OK
                     ? got
                     : 0;
    }
    bool ok = items && (stored != wanted || ARRAY_RESERVE(array->numbers, count));
    for (size_t i = 0; ok && stored == wanted && i < count; i++) {
        Item item = {0};
        memcpy(&item, items + i * size, size);
        array->numbers.items[array->numbers.count++] = is_packed      ? item.bits
                                                       : at[0] == 'd' ? item.d
                                                       : at[0] == 'f' ? item.f
                                                       : at[0] == 'l' ? (double)item.l
                                                                      : item.i;
    }
    free(inflated);
    return ok;
}

static void write_binary_array(const Rewriter *rewriter, char type, const FbxArray *array) {
    const uint32_t header[] = {array->numbers.count, 0, array->numbers.count * (uint32_t)item_size(type)};
    BYTES_PUT(rewriter->out, type);
    BYTES_PUT(rewriter->out, header);
    for (uint32_t i = 0; i < array->numbers.count; i++) {
        double number = array->numbers.items[i];
        Item item = type == 'd'   ? (Item){.d = number}
                    : type == 'f' ? (Item){.f = (float)number}
                                  : (Item){.l = llround(number)};
        bytes_put(rewriter->out, &item, item_size(type));
    }
}

static void set_word(const Rewriter *rewriter, size_t at, uint64_t value) {
    if (!rewriter->out->failed) {
        memcpy(rewriter->out->bytes.items + at, &value, rewriter->word);
    }
}

// ---- Text ----

// Steps over a string, a comment, a word or one other character.
static const char *skip_token(const char *at, const char *end) {
    const char *stop = at + 1;
    if (*at == '"' || *at == ';') {
        stop = memchr(stop, *at == '"' ? '"' : '\n', (size_t)(end - stop));
        return stop ? stop + 1 : end;
    }
    while (isalnum((unsigned char)*at) && stop < end && isalnum((unsigned char)*stop)) {
        stop++;
    }
    return stop;
}

// The start of the next "Name:" or opening brace.
static const char *find_key_or_brace(const char *at, const char *end) {
    for (const char *next; at < end && *at != '{'; at = next) {
        next = skip_token(at, end);
        if (isalnum((unsigned char)*at) && next < end && *next == ':') {
            break;
        }
    }
    return at;
}

static bool next_text_record(Span list, Record *record) {
    const char *start = find_key_or_brace(list.start, list.end);
    if (start == list.end || *start == '{') {
        return false;
    }
    const char *colon = skip_token(start, list.end), *at = find_key_or_brace(colon, list.end);
    *record = (Record){{start, at}, {start, colon}, {colon + 1, at}, {at, at}};
    if (at == list.end || *at != '{') {
        return true;
    }
    for (int depth = 0; at < list.end; at = skip_token(at, list.end)) {
        depth += (*at == '{') - (*at == '}');
        if (depth == 0) {
            record->children = (Span){record->properties.end + 1, at};
            record->whole.end = at + 1;
            return true;
        }
    }
    return false;
}

static void read_text_values(Span left, FbxValue *values, size_t count) {
    for (FbxValue *value = values; value < values + count; value++) {
        left.start += strspn(left.start, ", \t\r\n");
        if (left.start >= left.end) {
            return;
        }
        if (*left.start == '"') {
            const char *end = skip_token(left.start, left.end);
            value->text = (Bytes){left.start + 1, MAX((size_t)(end - left.start), 2) - 2};
            left.start = end;
        } else {
            *value = (FbxValue){.integer = strtoll(left.start, NULL, 10), .number = strtod(left.start, NULL)};
            left.start += strcspn(left.start, ", \t\r\n");
        }
    }
}

// "Name: *2 { a: 1,2 }". Packed items are written as integers, or by older exporters as floats.
static bool read_text_array(const Record *record, bool is_packed, FbxArray *array) {
    Record list;
    bool ok = true;
    Span text = next_text_record(record->children, &list) ? list.properties : (Span){0};
    for (char *end; ok && text.start < text.end; text.start = end + strspn(end, ", \t\r\n")) {
        double number = strtod(text.start, &end);
        if (end == text.start) {
            break;
        }
        if (is_packed) {
            bool is_float = memchr(text.start, '.', (size_t)(end - text.start)) != NULL;
            number = is_float ? (Item){.f = (float)number}.bits : (uint32_t)llround(number);
        }
        ok = ARRAY_PUSH(array->numbers, number);
    }
    return ok;
}

static void write_text_array(const Rewriter *rewriter, const FbxArray *array) {
    char text[64];
    bytes_put(rewriter->out, text, (size_t)snprintf(text, sizeof text, ": *%u {\na: ", array->numbers.count));
    for (uint32_t i = 0; i < array->numbers.count; i++) {
        // Assimp reads at most 15 decimals, and a time only as an integer.
        double number = array->numbers.items[i];
        int length = snprintf(text, sizeof text, number == rint(number) && fabs(number) < 1e19 ? "%s%.0f" : "%s%.14e",
                              i ? "," : "", number);
        bytes_put(rewriter->out, text, (size_t)length);
    }
    bytes_put(rewriter->out, "\n}", 2);
}

// ---- Both ----

// Takes the first record off a list.
static bool next_record(const Rewriter *rewriter, Span *list, Record *record) {
    bool is_found = rewriter->word ? next_binary_record(rewriter, *list, record) : next_text_record(*list, record);
    list->start = is_found ? record->whole.end : list->start;
    return is_found;
}

static void read_values(const Rewriter *rewriter, const Record *record, FbxValue *values, size_t count) {
    (rewriter->word ? read_binary_values : read_text_values)(record->properties, values, count);
}

static int64_t id_of(const Rewriter *rewriter, const Record *record) {
    FbxValue id = {0};
    read_values(rewriter, record, &id, 1);
    return id.integer;
}

static FbxArray *array_for(const Record *record, const FbxEditor *editor, FbxArray *arrays) {
    for (size_t i = 0; editor && i < MAX_FBX_ARRAYS; i++) {
        if (is_named(record, editor->arrays[i])) {
            return &arrays[i];
        }
    }
    return NULL;
}

static bool read_arrays(const Rewriter *rewriter, Span list, const FbxEditor *editor, FbxArray *arrays) {
    bool ok = true;
    for (Record record; ok && next_record(rewriter, &list, &record);) {
        FbxArray *array = array_for(&record, editor, arrays);
        ok = !array || array->numbers.count ||
             (rewriter->word ? read_binary_array : read_text_array)(&record, is_named(&record, editor->packed), array);
    }
    return ok;
}

static bool rewrite_list(const Rewriter *rewriter, Span list, const FbxEditor *parent, FbxArray *arrays);

static bool rewrite_children(const Rewriter *rewriter, const Record *record) {
    const FbxEditor *editor = rewriter->editors;
    while (editor->object && !is_named(record, editor->object)) {
        editor++;
    }
    FbxArray arrays[MAX_FBX_ARRAYS] = {0};
    bool ok = (!editor->object || (read_arrays(rewriter, record->children, editor, arrays) &&
                                   editor->edit(id_of(rewriter, record), arrays, editor->user))) &&
              rewrite_list(rewriter, record->children, editor, arrays);
    for (size_t i = 0; i < MAX_FBX_ARRAYS; i++) {
        free(arrays[i].numbers.items);
    }
    return ok;
}

static bool rewrite_record(const Rewriter *rewriter, const Record *record, const FbxArray *array) {
    size_t start = rewriter->out->bytes.count;
    bool ok = true;
    if (!array || !array->is_changed) {
        copy(rewriter, record->whole.start, record->children.start);
        ok = rewrite_children(rewriter, record);
        copy(rewriter, record->children.end, record->whole.end);
    } else if (rewriter->word) {
        copy(rewriter, record->whole.start, record->name.end);
        size_t properties = rewriter->out->bytes.count;
        write_binary_array(rewriter, *record->properties.start, array);
        set_word(rewriter, start + 2 * rewriter->word, rewriter->out->bytes.count - properties);
    } else {
        copy(rewriter, record->whole.start, record->name.end);
        write_text_array(rewriter, array);
    }
    set_word(rewriter, start, rewriter->out->bytes.count);
    return ok;
}

static void add_record(const Rewriter *rewriter, const char *name, const FbxArray *array) {
    size_t start = rewriter->out->bytes.count, word = rewriter->word;
    bytes_put(rewriter->out, (const char[3 * sizeof(uint64_t)]){0}, 3 * word);
    bytes_put(rewriter->out, word ? &(char){(char)strlen(name)} : "\n", 1);
    bytes_put(rewriter->out, name, strlen(name));
    size_t properties = rewriter->out->bytes.count;
    if (word) {
        write_binary_array(rewriter, 'd', array);
        set_word(rewriter, start, rewriter->out->bytes.count);
        set_word(rewriter, start + word, 1);
        set_word(rewriter, start + 2 * word, rewriter->out->bytes.count - properties);
    } else {
        write_text_array(rewriter, array);
        bytes_put(rewriter->out, "\n", 1);
    }
}

static bool rewrite_list(const Rewriter *rewriter, Span list, const FbxEditor *parent, FbxArray *arrays) {
    const char *copied = list.start;
    bool ok = true;
    for (Record record; ok && next_record(rewriter, &list, &record); copied = record.whole.end) {
        copy(rewriter, copied, record.whole.start);
        ok = rewrite_record(rewriter, &record, array_for(&record, parent, arrays));
    }
    for (size_t i = 0; arrays && i < MAX_FBX_ARRAYS; i++) {
        if (arrays[i].is_added) {
            add_record(rewriter, parent->arrays[i], &arrays[i]);
        }
    }
    copy(rewriter, copied, list.end);
    return ok;
}

// Finds the file's syntax, and gives its top list.
static Span begin(Bytes file, Rewriter *rewriter) {
    Span list = {file.data, file.data + file.size};
    rewriter->file = file.data;
    if (file.size >= FIRST_RECORD_AT && starts_with(file.data, "Kaydara FBX Binary")) {
        rewriter->word = number_at(file.data + VERSION_AT, 4) >= FIRST_WIDE_VERSION ? 8 : 4;
        list.start += FIRST_RECORD_AT;
    }
    return list;
}

bool fbx_rewrite(Bytes file, const FbxEditor *editors, ByteWriter *out) {
    Rewriter rewriter = {.editors = editors, .out = out};
    Span list = begin(file, &rewriter);
    copy(&rewriter, file.data, list.start);
    return rewrite_list(&rewriter, list, NULL, NULL) && !out->failed;
}

// An empty record if there is none.
static Record find_record(const Rewriter *rewriter, Span list, const char *name) {
    for (Record record; name && next_record(rewriter, &list, &record);) {
        if (is_named(&record, name)) {
            return record;
        }
    }
    return (Record){.properties = {list.end, list.end}, .children = {list.end, list.end}};
}

bool fbx_visit(Bytes file, const char *section, const char *child, bool (*visit)(const FbxItem *item, void *user),
               void *user) {
    Rewriter reader = {0};
    Span top = begin(file, &reader), list = find_record(&reader, top, section).children;
    bool ok = true;
    for (Record record; ok && next_record(&reader, &list, &record);) {
        FbxItem item = {0};
        read_values(&reader, &record, item.values, COUNT_OF(item.values));
        Record wanted = find_record(&reader, record.children, child);
        read_values(&reader, &wanted, &item.child, 1);
        ok = visit(&item, user);
    }
    return ok;
}
