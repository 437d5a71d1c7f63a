// Checks rows of four-byte words that came from a file, against a table of rules.
#pragma once

#include "base/memory.h"

typedef enum RuleKind {
    RULE_ANY,    // any bits
    RULE_BELOW,  // unsigned integers below the limit
    RULE_WITHIN, // floats whose magnitude is at most the limit
} RuleKind;

// Covers every word of a field, or of a run of fields.
typedef struct WordRule {
    const char *name;
    size_t offset, size;
    RuleKind kind;
    double limit;
} WordRule;

#define RULE(Type, field, kind, limit)                                                                                 \
    { #field, offsetof(Type, field), sizeof(__typeof__(((Type *)0)->field)), kind, limit }
// From the field `first` up to, but not including, the field `end`.
#define RULE_RUN(Type, first, end, kind, limit)                                                                        \
    { #first, offsetof(Type, first), offsetof(Type, end) - offsetof(Type, first), kind, limit }
#define ANY_BITS(Type, field) RULE(Type, field, RULE_ANY, 0)
#define BELOW(Type, field, end) RULE(Type, field, RULE_BELOW, end)
#define WITHIN(Type, field, most) RULE(Type, field, RULE_WITHIN, most)

// A word that no rule covers must be a finite float, which any small integer also is. Of two rules for a word, the
// later holds. The list ends with a zeroed rule, or is NULL. Errors name the `noun`, the row and the field.
bool rows_check(const char *noun, const void *rows, size_t count, size_t row_size, const WordRule *rules);

// For tables of floats with unused parts, which may hold anything in a sound save too.
void floats_clear_non_finite(void *floats, size_t size);
