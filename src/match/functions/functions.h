/* Decides which symbols and places of all runs belong to the same function of the source. */
#pragma once

#include "match/run_set.h"
#include "options/options.h"

enum module_kind {
    MODULE_NONE, /* The input names no module. */
    MODULE_EXECUTABLE,
    MODULE_LIBRARY,
    MODULE_KERNEL,
    MODULE_OTHER
};

#define PROGRAM_MODULE "binary"

/* A module is a program or a library, which may have a different file name in each run. */
struct module {
    const char *key;  /* A module's key is the same in every build: "binary", "libc.so". */
    const char *name; /* A module's name is its file's if all runs agree on it, and else the key. */
    enum module_kind kind;
    const char *category; /* If a module has no category, its functions' names decide theirs. */
    bool is_system;       /* System libraries are libc, the loader and the languages' runtimes. */
    bool is_libc;         /* `is_libc` is set for libm as well as for libc. */
    id_list runs;
};

struct function {
    const char *name; /* The name has parameters only if the function has overloads. */
    /* `parameters` is empty if the name includes them or they are unknown. */
    struct span parameters;
    /* `start` is the function's first line. If an edit moved it, run_precedence picks the run. */
    const struct source *start;
    const char *source; /* `source` is the text of `start`, or NULL if that is unknown. */
    /*
     * If an edit moved the function, `baseline_start` is where the baseline has it, else NULL. It
     * is always NULL for a library's template, and where MAQAO's lines only gave an estimate.
     */
    const struct source *baseline_start;
    /*
     * For a library's template, `called_at` is the user's line that calls it, or NULL if that is
     * unknown or no single line stands out.
     */
    const struct source *called_at;
    const char *category;
    const struct module *module;
    /* `shares_name` is set if another module has a function of this name, and for [unknown]. */
    bool shares_name;
    bool is_waiting;
    bool is_library_template;
    bool is_sampled;    /* Some run has samples in the function's own symbol, not just inlined. */
    bool is_unresolved; /* One pseudo-function stands for all unnamed addresses of a module. */
    bool is_unnamed_region; /* The function stands for OpenMP regions of unknown functions. */
};

struct functions {
    VEC(struct function) list; /* A function that is always inlined may have no rows. */
    /* `of_symbol` gives the function that gets each symbol's cost, or NO_INDEX if it is unused. */
    uint32_t *of_symbol;
    /*
     * `line_shifts` undoes edits above a function. If f starts on line 10 in one build and on 14 in
     * another, the first build's symbol has 0 here and the second's has 4.
     */
    uint32_t *line_shifts;
    struct module **modules; /* `modules` is indexed like symbols->modules. */
};

struct functions functions_match(struct pool *pool, const struct run_set *set,
                                 const ovdiff_options *options);

/* Returns a function's name with its parameters, where those are known. */
const char *function_signature(struct pool *pool, const struct function *function);

/*
 * Returns the function that gets the cost of code inlined in the symbol `whole`: the innermost of
 * `calls` that some run sampled as a symbol of its own, or else the function of `whole`. Always
 * taking the innermost would scatter the cost over tiny accessors.
 */
uint32_t charged_function(const struct functions *functions, uint32_t whole,
                          const struct inlined_call *calls, size_t count);
