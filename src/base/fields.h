/* Reads binary fields in sequence. Reading past the end gives zeroes and sets `overran`. */
#pragma once

#include "base/span.h"

struct fields {
    struct span rest;
    bool overran;
};

static inline struct span fields_take(struct fields *fields, uint64_t count, size_t size)
{
    uint64_t length;
    if (__builtin_mul_overflow(count, size, &length) || length > fields->rest.length) {
        *fields = (struct fields){NO_SPAN, true};
        return NO_SPAN;
    }
    struct span taken = {fields->rest.at, length};
    fields->rest = (struct span){taken.at + length, fields->rest.length - length};
    return taken;
}

static inline void fields_copy(struct fields *fields, void *into, size_t size)
{
    struct span bytes = fields_take(fields, 1, size);
    if (bytes.length)
        memcpy(into, bytes.at, size);
}

#define FIELDS_DEFINE_READER(name, type)                                                           \
    static inline type name(struct fields *fields)                                                 \
    {                                                                                              \
        type value = 0;                                                                            \
        fields_copy(fields, &value, sizeof value);                                                 \
        return value;                                                                              \
    }

FIELDS_DEFINE_READER(fields_u8, uint8_t)
FIELDS_DEFINE_READER(fields_u16, uint16_t)
FIELDS_DEFINE_READER(fields_u32, uint32_t)
FIELDS_DEFINE_READER(fields_u64, uint64_t)

/* Reads an optional field if `flag` is set, and otherwise returns 0 and reads nothing. */
static inline uint64_t fields_u64_if(struct fields *fields, uint64_t flag)
{
    return flag ? fields_u64(fields) : 0;
}

/* Reads a string up to its NUL, or up to the end of the data if it has none. */
static inline struct span fields_text(struct fields *fields)
{
    return span_take(&fields->rest, '\0');
}

/* Reads a 32-bit length, and then a string that is padded with NULs to that length. */
static inline struct span fields_sized_text(struct fields *fields)
{
    struct span text = fields_take(fields, fields_u32(fields), 1);
    return span_take(&text, '\0');
}
