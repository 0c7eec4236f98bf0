/*
 * The state that the steps of matching share. A symbol's stem is its name without parameters and
 * without what a compiler added. The symbols with one stem are the members of a family.
 */
#pragma once

#include "match/functions/categories.h"
#include "match/functions/function.h"
#include "match/functions/presence.h"
#include "match/spelling/spelling.h"

/* The most that any run says of a symbol. */
enum mention {
    MENTION_NONE,
    MENTION_INLINED, /* only as a frame of an inline chain */
    MENTION_LISTED,  /* it has a row or calls something, but costs nothing itself */
    MENTION_SAMPLED
};

struct member {
    struct spelling spelling;
    uint32_t next; /* in its family */
    float weight;  /* its largest share of any profile */
};

struct matcher {
    struct pool *pool, *scratch;
    struct run_set set;
    const struct symbol *symbols;
    size_t symbol_count;
    uint8_t *mentions;      /* an enum mention beside each symbol and place */
    struct member *members; /* beside the symbols */
    id_list whole, places;  /* those that are mentioned */
    id_list families;       /* the first member of each; NO_INDEX once it has joined another */
    struct map families_by_stem;
    struct symbol_rules *rules;
    struct presence *presence;
    struct functions *functions;
};

/* Finds what the runs mention, and weighs it. */
struct matcher matcher_start(struct pool *pool, const struct run_set *set,
                             struct functions *functions);

static inline const struct module *member_module(const struct matcher *matcher, uint32_t symbol)
{
    return matcher->functions->modules[matcher->symbols[symbol].module];
}

/* A function is described by its heaviest symbol. Ties do not depend on the order of input. */
bool member_outweighs(const struct matcher *matcher, uint32_t symbol, uint32_t other);
