// The rows of the table that abi_table.py writes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct AbiRow {
    const char *name; // NULL ends the table
    void (*function)(void);
    int64_t value; // a constant, or a field's offset
    size_t size;
    int scalar_type;
    bool may_grow; // a struct that starts with its own size
} AbiRow;

#define ABI_SCALAR_TYPE(value)                                                                                         \
    _Generic(value, float : 1, double : 2, int32_t : 3, uint32_t : 4, uint64_t : 5, default : 0)

#define ABI_FUNCTION(name)                                                                                             \
    { #name, .function = (void (*)(void))(name) }
#define ABI_STRUCT(type, is_sized)                                                                                     \
    { #type, .size = sizeof(type), .may_grow = (is_sized) }
#define ABI_FIELD(type, field)                                                                                         \
    {                                                                                                                  \
#type "." #field, .value = offsetof(type, field), .size = sizeof((type *)0)->field,                            \
                          .scalar_type = ABI_SCALAR_TYPE(((type *)0)->field)                                           \
    }
#define ABI_CONSTANT(name)                                                                                             \
    { #name, .value = (name) }

extern const AbiRow released_abi[], current_abi[];
