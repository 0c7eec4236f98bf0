/* [NAME=]INPUT */
#pragma once

#include "base/span.h"
#include "base/vec.h"

struct reading;

struct argument {
    const char *name; /* NULL if none was given */
    const char *path;
    struct span bytes; /* if `at` is not NULL, the input itself, which `path` only names */
    /* If not NULL, it fills the reading in place of a reader, on any thread. */
    void (*read)(struct reading *reading, const void *context);
    const void *context;
};

typedef VEC(struct argument) argument_list;

/* Splits off the names and expands the patterns after them. */
argument_list arguments_expand(struct pool *pool, const char *const *texts, size_t count);
