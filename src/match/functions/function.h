/* A function of the source: what is left when the symbols of all builds have been matched. */
#pragma once

#include "match/functions/modules.h"

struct function {
    const char *name;           /* short, and as long as it takes to tell overloads apart */
    const char *source;         /* the position that reports show, or NULL */
    const struct source *start; /* the line that it starts on, or NULL */
    const char *category;
    const struct module *module;
    const char *parameters; /* those that the name leaves out; not NUL-terminated */
    uint32_t parameters_length;
    bool shares_name; /* with a function in another module */
    bool is_waiting;
    bool is_alias;
    bool is_sampled; /* some run has samples in it as a symbol, and not only where it was inlined */
    bool is_unresolved; /* it stands for the addresses of its module that have no name */
    bool is_orphan;     /* it stands for OpenMP regions whose function is not known */
};

/* Its name with its parameters, where those are known. */
const char *function_signature(struct pool *pool, const struct function *function);

struct functions {
    VEC(struct function) list; /* one may have no rows, such as a function that is always inlined */
    /* For a place, the function that its cost is charged to. NO_INDEX if no run mentions it. */
    uint32_t *of_symbol;
    const struct module **modules; /* beside symbols->modules */
};

/*
 * Returns the innermost function of a chain of inlined calls that is sampled, or else the
 * outermost. Always taking the innermost would scatter the cost over accessors.
 */
uint32_t charged_function(const struct functions *functions, uint32_t whole,
                          const struct inlined_call *calls, size_t count);
