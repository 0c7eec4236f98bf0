/* Matches the symbols and places of all runs into the functions of the source. */
#pragma once

#include "match/functions/modules.h"
#include "options/options.h"

struct function {
    const char *name;   /* The name has parameters only if the function has overloads. */
    const char *source; /* This spells `start`, or is NULL. */
    /* This is its first line, in the candidate if builds differ. It may be NULL. */
    const struct source *start;
    const struct source *baseline_start; /* It is NULL unless the function has moved. */
    /* A library's template is called at this line of the user's code. */
    const struct source *called_at;
    const char *category;
    const struct module *module;
    const char *parameters; /* The name leaves out these parameters. They do not end in a NUL. */
    uint32_t parameters_length;
    bool shares_name; /* Another module has a function of this name. */
    bool is_waiting;
    bool is_alias;
    bool is_library_template;
    /* Some run has samples in it as a symbol, and not only where it was inlined. */
    bool is_sampled;
    bool is_unresolved; /* It stands for the addresses of its module that have no name. */
    bool is_orphan;     /* It stands for OpenMP regions whose function is not known. */
};

struct functions {
    VEC(struct function) list; /* A function that is always inlined may have no rows. */
    /* By symbol or place: the function that its cost is charged to, or NO_INDEX if no run has it.
     */
    uint32_t *of_symbol;
    const struct module **modules; /* Each of symbols->modules has an entry. */
};

struct functions functions_match(struct pool *pool, const struct run_set *set,
                                 const ovdiff_options *options);

/* Returns its name with its parameters, where those are known. */
const char *function_signature(struct pool *pool, const struct function *function);

/*
 * Returns the innermost function of a chain of inlined calls that is sampled, or else the
 * outermost. Always taking the innermost would scatter the cost over accessors.
 */
uint32_t charged_function(const struct functions *functions, uint32_t whole,
                          const struct inlined_call *calls, size_t count);
