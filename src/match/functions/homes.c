#include "match/functions/homes.h"

#include "base/text.h"

/* A name in more modules than this is a common one, and no function that moved. */
enum {
    MOST_MODULES_JOINED = 32
};

struct residents {
    const struct module *module;
    id_list symbols;
};

static int by_home(const void *a, const void *b)
{
    return text_order(((const struct relative *)a)->home->key,
                      ((const struct relative *)b)->home->key);
}

/* Intel's memset is linked into the program, and counts as libc's. */
static void move_into_libc(const struct matcher *matcher, relative_list *relatives)
{
    const struct module *libc = NULL;
    VEC_EACH (relative, *relatives)
        if (relative->home->is_libc && (!libc || strcmp(relative->home->key, libc->key) < 0))
            libc = relative->home;
    VEC_EACH (relative, *relatives)
        if (libc && !relative->home->is_libc &&
            matcher->members[relative->symbol].spelling.is_libc_variant)
            relative->home = libc;
}

static bool is_program(const struct module *module)
{
    return module->kind == MODULE_EXECUTABLE && !strcmp(module->key, PROGRAM_MODULE);
}

static bool are_named_alike(const struct module *a, const struct module *b)
{
    return !strncmp(a->key, b->key, strlen("libxyz"));
}

/* A build may link a library statically, or use another of its kind in its place. */
static bool may_have_moved(const struct matcher *matcher, const struct residents *first,
                           const struct residents *second)
{
    const struct module *a = first->module, *b = second->module;
    if ((!is_program(a) && a->kind != MODULE_LIBRARY) ||
        (!is_program(b) && b->kind != MODULE_LIBRARY))
        return false;
    if (is_program(a) || is_program(b) || (a->category && !text_order(a->category, b->category)))
        return !share_a_run(matcher->presence, &first->symbols, &second->symbols);
    return are_named_alike(a, b) && !modules_share_a_run(matcher->presence, a, b);
}

/* The home of all, if no run has more than one candidate; else NULL. A library says the most. */
static const struct module *common_home(struct pool *pool, const struct matcher *matcher,
                                        const relative_list *relatives)
{
    VEC(struct residents) groups = {0};
    VEC_EACH (relative, *relatives) {
        if (relative->home->kind == MODULE_NONE)
            continue;
        if (!groups.count || VEC_LAST(groups).module != relative->home)
            VEC_PUSH(pool, groups, (struct residents){.module = relative->home});
        VEC_PUSH(pool, VEC_LAST(groups).symbols, relative->symbol);
    }
    if (!groups.count || groups.count > MOST_MODULES_JOINED)
        return NULL;
    for (size_t a = 0; a < groups.count; a++)
        for (size_t b = 0; b < a; b++)
            if (!may_have_moved(matcher, &groups.at[a], &groups.at[b]))
                return NULL;
    return groups.at[groups.count > 1 && is_program(groups.at->module)].module;
}

relative_list find_homes(struct pool *pool, const struct matcher *matcher, uint32_t first)
{
    relative_list relatives = {0};
    for (uint32_t at = first; at != NO_INDEX; at = matcher->members[at].next)
        VEC_PUSH(pool, relatives, (struct relative){at, member_module(matcher, at)});
    move_into_libc(matcher, &relatives);
    VEC_SORT(relatives, by_home);
    /* Names such as [unknown] and [plt] stand for other code in each module. */
    bool names_a_function = span_first(matcher->members[first].spelling.stem) != '[';
    const struct module *home = names_a_function ? common_home(pool, matcher, &relatives) : NULL;
    VEC_EACH (relative, relatives)
        relative->home = home ? home : relative->home;
    return relatives;
}
