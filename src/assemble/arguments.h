/* The inputs as the user gives them: [NAME=]INPUT, where a named one may be a pattern. */
#pragma once

#include "base/span.h"
#include "base/vec.h"

struct reading;

struct argument {
    const char *name; /* It is NULL if none was given. */
    const char *path;
    struct span bytes; /* If `at` is set, this is the input, and `path` only names it. */
    /* If this is set, it fills the reading in place of a reader, on any thread. */
    void (*read)(struct reading *reading, const void *context);
    const void *context;
};

typedef VEC(struct argument) argument_list;

/* Splits off the names and expands the patterns after them. */
argument_list arguments_expand(struct pool *pool, const char *const *texts, size_t count);
