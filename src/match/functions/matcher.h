/*
 * The steps of matching functions, and the state that they share. A symbol's stem is its name
 * without parameters and without what a compiler added. The symbols with one stem are a family.
 */
#pragma once

#include "match/functions/categories.h"
#include "match/functions/functions.h"
#include "match/spelling/spelling.h"

/* The most that any run says of a symbol. */
enum mention {
    MENTION_NONE,
    MENTION_INLINED, /* it is only a frame of an inline chain */
    MENTION_LISTED,  /* it has a row or calls something, but costs nothing itself */
    MENTION_SAMPLED
};

/* What is known of a symbol as a member of its family. */
struct member {
    struct spelling spelling;
    uint32_t next; /* the next member, or NO_INDEX */
    float weight;  /* its largest share of any profile */
};

/* The runs of item i are runs[starts[i]] up to runs[starts[i + 1]]. Modules follow the symbols. */
struct presence {
    uint32_t *starts, *runs;
    size_t *marks, mark; /* by run: scratch space for one question */
};

struct matcher {
    struct pool *pool, *scratch;
    struct run_set set;
    const struct symbol *symbols;
    size_t symbol_count;
    uint8_t *mentions;      /* by symbol or place: an enum mention */
    struct member *members; /* by symbol */
    id_list whole, places;  /* the symbols and the places that are mentioned */
    id_list families;       /* the first member of each, or NO_INDEX once it has joined another */
    struct symbol_rules *rules;
    struct presence presence; /* few inputs need it, so it is filled on first use */
    struct functions *functions;
};

/* These steps run in this order. The first three give symbols the spelling of their function. */
void join_lambdas(struct matcher *matcher);
void complete_inlined_names(struct matcher *matcher);
void adopt_orphans(struct matcher *matcher);
void gather_families(struct matcher *matcher);
/* Makes a function for each module, overload and tag of the family that starts at `first`. */
void split_family(struct matcher *matcher, uint32_t first);
void apply_user_rules(struct matcher *matcher, const ovdiff_options *options);
void locate_functions(struct matcher *matcher);
void charge_places(struct matcher *matcher);

/* Returns the runs that have the symbol, as a row or inlined. The list must not be changed. */
id_list runs_of_symbol(struct matcher *matcher, uint32_t symbol);
/* Tells whether some run has a symbol from each list. If so, they are not the same function. */
bool share_a_run(struct matcher *matcher, const id_list *first, const id_list *second);
bool modules_share_a_run(struct matcher *matcher, const struct module *first,
                         const struct module *second);

/* Tells whether the symbol is the call operator of a lambda. */
bool is_lambda_body(const struct matcher *matcher, uint32_t symbol);

/* A function is described by its heaviest symbol. Ties do not depend on the order of input. */
bool member_outweighs(const struct matcher *matcher, uint32_t symbol, uint32_t other);

static inline const struct module *member_module(const struct matcher *matcher, uint32_t symbol)
{
    return matcher->functions->modules[matcher->symbols[symbol].module];
}
