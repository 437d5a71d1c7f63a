#include "base/row_check.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { WORD = sizeof(uint32_t) };

static const WordRule *rule_for(const WordRule *rules, size_t offset) {
    static const WordRule finite = {"a number", .kind = RULE_WITHIN, .limit = FLT_MAX};
    const WordRule *found = &finite;
    for (; rules && rules->name; rules++) {
        found = offset >= rules->offset && offset < rules->offset + rules->size ? rules : found;
    }
    return found;
}

static bool word_check(const WordRule *rule, const char *word) {
    uint32_t integer;
    float real;
    memcpy(&integer, word, WORD);
    memcpy(&real, word, WORD);
    if (rule->kind == RULE_BELOW) {
        return integer < rule->limit || FAIL("%s must be below %.0f, not %u", rule->name, rule->limit, integer);
    }
    return rule->kind == RULE_ANY || fabsf(real) <= rule->limit || FAIL("%s is out of range, at %g", rule->name, real);
}

bool rows_check(const char *noun, const void *rows, size_t count, size_t row_size, const WordRule *rules) {
    // Taking a column of a few rows at a time finds each rule seldom, and stays in the cache.
    enum { ROWS_AT_ONCE = 256 };
    for (size_t first = 0; first < count; first += ROWS_AT_ONCE) {
        for (size_t offset = 0; offset < row_size; offset += WORD) {
            const WordRule *rule = rule_for(rules, offset);
            for (size_t row = first; row < MIN(count, first + ROWS_AT_ONCE); row++) {
                if (!word_check(rule, (const char *)rows + row * row_size + offset)) {
                    return count > 1 ? FAIL_IN("%s %zu", noun, row) : FAIL_IN("%s", noun);
                }
            }
        }
    }
    return true;
}

void floats_clear_non_finite(void *floats, size_t size) {
    for (float *value = floats; value < (float *)floats + size / WORD; value++) {
        *value = isfinite(*value) ? *value : 0;
    }
}
