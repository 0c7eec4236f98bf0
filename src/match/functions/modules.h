/* Decides which files are the same module across runs. */
#pragma once

#include "match/run_set.h"

enum module_kind {
    MODULE_NONE, /* The input names no module. */
    MODULE_EXECUTABLE,
    MODULE_LIBRARY,
    MODULE_KERNEL,
    MODULE_OTHER
};

#define PROGRAM_MODULE "binary"

struct module {
    const char *key;  /* The key is the same in every build: "binary", "libc.so". */
    const char *name; /* This is the file's name if all runs agree on it, and else the key. */
    uint32_t index;   /* This is the index of its first file among the symbols' modules. */
    enum module_kind kind;
    const char *category; /* It is NULL if each symbol's name decides the category. */
    bool is_system;       /* It is libc, or a runtime of that kind. */
    bool is_libc;         /* It is libc or libm itself. */
};

/* Returns the module for each of symbols->modules. */
const struct module **modules_match(struct pool *pool, const struct run_set *set);
