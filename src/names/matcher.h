/* The state that the steps of matching share. A family is all symbols with one stem. */
#pragma once

#include "names/categories.h"
#include "names/functions.h"
#include "names/spelling.h"

struct member {
    struct spelling spelling;
    uint32_t next; /* in its family */
    float weight;  /* its largest share of any run; negative if no run has it */
};

struct matcher {
    struct pool *pool, *scratch;
    const struct symbols *symbols;
    const struct run *runs;
    size_t run_count;
    struct symbol_rules *rules;
    struct member *members; /* beside the symbols */
    id_list families;       /* the first member of each; NO_INDEX once it has joined another */
    struct map families_by_stem;
    struct presence *presence;
    struct functions *functions;
};

static inline const struct module *member_module(const struct matcher *matcher, uint32_t symbol)
{
    return matcher->functions->modules[matcher->symbols->list.at[symbol].module];
}

/* Whether some run has a symbol from each list. */
bool share_a_run(struct matcher *matcher, const id_list *first, const id_list *second);

/* Joins the families whose stems differ only by a doubtful Fortran mangling. */
void link_fortran_families(struct matcher *matcher);

/* Makes the functions of one family: one for each module, overload and tag. */
void resolve_family(struct matcher *matcher, uint32_t first);

/* Applies --alias and --category. */
void apply_user_rules(struct matcher *matcher, const ovdiff_options *options);

/* Whether a symbol should speak for its function rather than another, in any order of input. */
bool member_outweighs(const struct matcher *matcher, uint32_t symbol, uint32_t other);
