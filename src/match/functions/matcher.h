/* Declares the steps of matching functions, and the state that they share. */
#pragma once

#include "match/functions/categories.h"
#include "match/functions/functions.h"
#include "match/spelling/spelling.h"

/* A mention says how the runs refer to a symbol. If several apply, the last listed here counts. */
enum mention {
    MENTION_NONE,
    MENTION_INLINED, /* The symbol appears only in chains of inlined calls. */
    MENTION_LISTED,  /* The symbol is a caller or has a row, but has no self time. */
    MENTION_SAMPLED
};

/* A member is a symbol that some run refers to, and that will become part of one function. */
struct member {
    struct spelling spelling;
    const struct symbol *symbol;
    const struct module *module;
    struct member *next;
    uint32_t function;
    float weight; /* A symbol's weight is its largest share of any profile. */
    enum mention mention;
};

/* A group is a list of members that are linked by `next`, so a member is in one group at a time. */
struct group {
    struct member *first, *last;
};

struct groups {
    VEC(struct group) list;
    struct map by_key;
};

struct matcher {
    struct pool *pool, *scratch;
    const struct run_set *set;
    const struct symbol *symbols;
    VEC(struct member) members;
    struct member **member_of; /* `member_of` gives each symbol's member, or NULL. */
    id_list places;
    id_list *runs_by_member; /* Few inputs need the runs of a symbol, so they are listed lazily. */
    bool *is_run_marked;
    const struct name_rules *rules;
    struct functions functions;
};

/* The steps of matching run in the order in which they are declared here. */
struct module **match_modules(struct pool *pool, const struct run_set *set);
/* Gives one spelling to the symbols of a function that compilers name in unrelated ways. */
void unify_synonyms(struct matcher *matcher);
void make_functions(struct matcher *matcher);
void locate_functions(struct matcher *matcher);
void charge_places(struct matcher *matcher);

/* Returns the category of a library's file name, or NULL if the library is not a known one. */
const char *category_of_library(struct span file);
const struct name_rules *name_rules_new(struct pool *pool);
/* Sets a function's `category` and `is_waiting`, from its module or from its heaviest member. */
void categorise(const struct name_rules *rules, struct function *function,
                const struct member *heaviest);
bool name_means_waiting(const struct name_rules *rules, const char *name);

void group_add(struct group *group, struct member *member);
/* Removes the first member from a group and returns it, or returns NULL for an empty group. */
struct member *group_take(struct group *group);
/* Adds a member to the group that has the key, and returns that group's index. */
uint32_t groups_add(struct pool *pool, struct groups *groups, struct key key,
                    struct member *member);
/* Compares two members by weight, and breaks ties in a way that the inputs' order cannot change. */
bool member_outweighs(const struct member *member, const struct member *other);
const struct member *heaviest_member(struct group group);
/*
 * Builds a map for finding the one member that has a key, such as a source line. If members with
 * different names are added under one key, that key is ambiguous, and its value becomes NO_INDEX.
 */
void index_if_unique(const struct matcher *matcher, struct map *owners, struct key key,
                     const struct member *member);

/* Returns the runs that have the symbol, as a row or inlined, in ascending order. */
id_list runs_of_member(struct matcher *matcher, const struct member *member);
/* Returns the runs of all members of a group, with repetitions. */
id_list runs_of_group(struct matcher *matcher, struct group group);
/*
 * Tells whether two lists have a run in common. Two names that occur together in one run are
 * usually two functions, and not two spellings of one.
 */
bool share_a_run(struct matcher *matcher, id_list runs, id_list other_runs);

/* Appends a run to an ascending list of runs, unless the list has it. */
static inline void note_run(struct pool *pool, id_list *runs, uint32_t run)
{
    if (!runs->count || VEC_LAST(*runs) < run)
        VEC_PUSH(pool, *runs, run);
}
