/* [NAME=]INPUT */
#pragma once

#include "base/vec.h"

struct argument {
    const char *name; /* NULL if none was given */
    const char *path;
};

typedef VEC(struct argument) argument_list;

/* Splits off the names and expands the patterns after them. */
argument_list arguments_expand(struct pool *pool, const char *const *texts, size_t count);
