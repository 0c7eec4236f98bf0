#include "match/functions/presence.h"

/* The items are the symbols, then the modules. Only doubtful names ask, so it is filled on use. */
struct presence {
    struct pool *pool;
    struct run_set set;
    const struct module *const *modules;
    uint32_t *starts, *runs; /* an item's runs lie between its start and the next */
    uint32_t *last_run;      /* by item, counted from 1 */
    size_t *marks, mark;     /* by run */
};

struct presence *presence_new(struct pool *pool, const struct run_set *set,
                              const struct module *const *modules)
{
    struct presence *presence = POOL_NEW(pool, struct presence);
    *presence = (struct presence){.pool = pool, .set = *set, .modules = modules};
    return presence;
}

static uint32_t module_item(const struct presence *presence, const struct module *module)
{
    return (uint32_t)presence->set.symbols->list.count + module->index;
}

/* Until there is room for `runs`, it only counts. */
static void note(struct presence *presence, uint32_t item, uint32_t run)
{
    if (presence->last_run[item] == run + 1)
        return;
    presence->last_run[item] = run + 1;
    if (presence->runs)
        presence->runs[--presence->starts[item]] = run;
    else
        presence->starts[item]++;
}

static void note_row(struct presence *presence, uint32_t index, uint32_t run)
{
    const struct symbol *symbol = &presence->set.symbols->list.at[index];
    note(presence, symbols_whole(presence->set.symbols, index), run);
    note(presence, module_item(presence, presence->modules[symbol->module]), run);
    for (size_t i = 0; symbol->place && i < symbol->place->call_count; i++)
        note(presence, symbol->place->calls[i].symbol, run);
}

static void note_all(struct presence *presence, size_t items)
{
    memset(presence->last_run, 0, items * sizeof *presence->last_run);
    for (uint32_t run = 0; run < presence->set.count; run++)
        VEC_EACH (profile, presence->set.runs[run].repeats)
            VEC_EACH (symbol, (*profile)->symbols)
                note_row(presence, *symbol, run);
}

static void fill(struct presence *presence)
{
    size_t items = presence->set.symbols->list.count + presence->set.symbols->modules.count;
    presence->starts = POOL_ARRAY(presence->pool, uint32_t, items + 1);
    presence->last_run = POOL_ARRAY(presence->pool, uint32_t, items);
    presence->marks = POOL_ARRAY(presence->pool, size_t, presence->set.count);
    note_all(presence, items);
    for (size_t i = 0; i < items; i++)
        presence->starts[i + 1] += presence->starts[i];
    presence->runs = POOL_ARRAY(presence->pool, uint32_t, presence->starts[items]);
    note_all(presence, items);
}

bool share_a_run(struct presence *presence, const id_list *first, const id_list *second)
{
    if (!first->count || !second->count)
        return false;
    if (!presence->starts)
        fill(presence);
    presence->mark++;
    VEC_EACH (item, *first)
        for (uint32_t i = presence->starts[*item]; i < presence->starts[*item + 1]; i++)
            presence->marks[presence->runs[i]] = presence->mark;
    VEC_EACH (item, *second)
        for (uint32_t i = presence->starts[*item]; i < presence->starts[*item + 1]; i++)
            if (presence->marks[presence->runs[i]] == presence->mark)
                return true;
    return false;
}

bool modules_share_a_run(struct presence *presence, const struct module *first,
                         const struct module *second)
{
    uint32_t a = module_item(presence, first), b = module_item(presence, second);
    return share_a_run(presence, &(id_list){&a, 1, 1}, &(id_list){&b, 1, 1});
}
