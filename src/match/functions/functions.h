/* Matches the symbols and places of all runs into the functions of the source. */
#pragma once

#include "match/functions/modules.h"
#include "options/options.h"

struct function {
    const char *name;           /* without parameters, unless it has overloads */
    const char *source;         /* the spelling of `start`, or NULL */
    const struct source *start; /* its first line, in the candidate if builds differ; or NULL */
    const struct source *baseline_start; /* NULL unless the function has moved */
    const struct source *called_at; /* for a library's template, the user's line that calls it */
    const char *category;
    const struct module *module;
    const char *parameters; /* those that the name leaves out; not NUL-terminated */
    uint32_t parameters_length;
    bool shares_name; /* with a function in another module */
    bool is_waiting;
    bool is_alias;
    bool is_library_template;
    bool is_sampled;    /* some run has samples in it as a symbol, not only where it was inlined */
    bool is_unresolved; /* it stands for the addresses of its module that have no name */
    bool is_orphan;     /* it stands for OpenMP regions whose function is not known */
};

struct functions {
    VEC(struct function) list; /* one may have no rows, such as a function that is always inlined */
    /* By symbol or place: the function that its cost is charged to, or NO_INDEX if no run has it.
     */
    uint32_t *of_symbol;
    const struct module **modules; /* one for each of symbols->modules */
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
