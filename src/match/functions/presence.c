/* Tells which runs have which symbols and modules. */
#include "match/functions/matcher.h"

static uint32_t module_item(const struct matcher *matcher, const struct module *module)
{
    return (uint32_t)matcher->symbol_count + module->index;
}

/* The first pass has no `runs` yet, and only counts. `last_run` is by item, and counts from 1. */
static void note(struct presence *presence, uint32_t *last_run, uint32_t item, uint32_t run)
{
    if (last_run[item] == run + 1)
        return;
    last_run[item] = run + 1;
    if (presence->runs)
        presence->runs[--presence->starts[item]] = run;
    else
        presence->starts[item]++;
}

static void note_all(struct matcher *matcher, size_t items)
{
    struct presence *presence = &matcher->presence;
    uint32_t *last_run = POOL_ARRAY(matcher->scratch, uint32_t, items);
    for (uint32_t run = 0; run < matcher->set.count; run++) {
        VEC_EACH (profile, matcher->set.runs[run].repeats) {
            VEC_EACH (index, (*profile)->symbols) {
                const struct place *place = matcher->symbols[*index].place;
                note(presence, last_run, place ? place->whole : *index, run);
                note(presence, last_run, module_item(matcher, member_module(matcher, *index)), run);
                for (size_t i = 0; place && i < place->call_count; i++)
                    note(presence, last_run, place->calls[i].symbol, run);
            }
        }
    }
}

id_list runs_of_symbol(struct matcher *matcher, uint32_t symbol)
{
    struct presence *presence = &matcher->presence;
    if (!presence->starts) {
        size_t items = matcher->symbol_count + matcher->set.symbols->modules.count;
        presence->starts = POOL_ARRAY(matcher->scratch, uint32_t, items + 1);
        presence->marks = POOL_ARRAY(matcher->scratch, size_t, matcher->set.count);
        note_all(matcher, items);
        for (size_t i = 0; i < items; i++)
            presence->starts[i + 1] += presence->starts[i];
        presence->runs = POOL_ARRAY(matcher->scratch, uint32_t, presence->starts[items]);
        note_all(matcher, items);
    }
    return (id_list){presence->runs + presence->starts[symbol],
                     presence->starts[symbol + 1] - presence->starts[symbol], 0};
}

bool share_a_run(struct matcher *matcher, const id_list *first, const id_list *second)
{
    struct presence *presence = &matcher->presence;
    presence->mark++;
    VEC_EACH (item, *first) {
        id_list runs = runs_of_symbol(matcher, *item);
        VEC_EACH (run, runs)
            presence->marks[*run] = presence->mark;
    }
    VEC_EACH (item, *second) {
        id_list runs = runs_of_symbol(matcher, *item);
        VEC_EACH (run, runs)
            if (presence->marks[*run] == presence->mark)
                return true;
    }
    return false;
}

bool modules_share_a_run(struct matcher *matcher, const struct module *first,
                         const struct module *second)
{
    uint32_t a = module_item(matcher, first), b = module_item(matcher, second);
    return share_a_run(matcher, &(id_list){&a, 1, 1}, &(id_list){&b, 1, 1});
}
