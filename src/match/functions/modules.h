/* Decides which files are the same module across runs. */
#pragma once

#include "match/run_set.h"

enum module_kind {
    MODULE_NONE, /* the input names no module */
    MODULE_EXECUTABLE,
    MODULE_LIBRARY,
    MODULE_KERNEL,
    MODULE_OTHER
};

#define PROGRAM_MODULE "binary"

struct module {
    const char *key;  /* the same in every build: "binary", "libc.so" */
    const char *name; /* the file's name if all runs agree on it, else the key */
    uint32_t index;   /* of its first file among the symbols' modules */
    enum module_kind kind;
    const char *category; /* NULL where the symbols decide */
    bool is_system;       /* libc and its like */
    bool is_libc;         /* libc or libm themselves */
};

/* Returns the module for each of symbols->modules. */
const struct module **modules_match(struct pool *pool, const struct run_set *set);
