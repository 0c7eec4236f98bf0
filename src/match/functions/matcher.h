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
    MENTION_INLINED, /* It is only a frame of an inline chain. */
    MENTION_LISTED,  /* It has a row or calls something, but costs nothing itself. */
    MENTION_SAMPLED
};

/* What is known of a symbol as a member of its family. */
struct member {
    struct spelling spelling;
    uint32_t next; /* This is the family's next member, or NO_INDEX. */
    float weight;  /* This is its largest share of any profile. */
};

/* The runs of item i are runs[starts[i]] up to runs[starts[i + 1]]. Modules follow the symbols. */
struct presence {
    uint32_t *starts, *runs;
    size_t *marks, mark; /* This is scratch space, with an entry for each run. */
};

struct matcher {
    struct pool *pool, *scratch;
    struct run_set set;
    const struct symbol *symbols;
    size_t symbol_count;
    uint8_t *mentions;      /* Each symbol or place has an enum mention. */
    struct member *members; /* Each symbol has an entry. */
    id_list whole, places;  /* These symbols and places are mentioned. */
    /* Each family has its first member here, or NO_INDEX once it has joined another. */
    id_list families;
    struct symbol_rules *rules;
    struct presence presence; /* Few inputs need this, so it is filled on first use. */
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
