#include "compare/evidence.h"

#include "base/text.h"

static int largest_first(const void *first, const void *second)
{
    const struct unnamed *a = first, *b = second;
    int order = ORDER(b->share_pct, a->share_pct);
    return order ? order : text_order(a->module->name, b->module->name);
}

static unnamed_list list_for_run(struct pool *pool, const struct functions *functions,
                                 const struct run *run, enum metric cost)
{
    unnamed_list list = {0};
    struct map by_module = {0};
    double profiles = 0;
    VEC_EACH (profile, run->repeats)
        profiles += (*profile)->symbols.count > 0;
    VEC_EACH (profile, run->repeats) {
        for (size_t row = 0; row < (*profile)->symbols.count; row++) {
            const struct function *function =
                &functions->list.at[functions->of_symbol[(*profile)->symbols.at[row]]];
            if (!function->is_unresolved)
                continue;
            uint32_t at =
                *map_insert(pool, &by_module, key_number((uintptr_t)function->module), list.count);
            if (at >= list.count)
                VEC_PUSH(pool, list, (struct unnamed){.module = function->module});
            list.at[at].cost += or_zero(profile_value(*profile, row, cost)) / profiles;
            list.at[at].share_pct +=
                or_zero(profile_value(*profile, row, METRIC_COVERAGE)) / profiles;
        }
    }
    map_clear(pool, &by_module);
    VEC_SORT(list, largest_first);
    return list;
}

const unnamed_list *find_unnamed(struct pool *pool, const struct functions *functions,
                                 const struct run *runs, size_t run_count, enum metric cost)
{
    unnamed_list *lists = POOL_ARRAY(pool, unnamed_list, run_count);
    bool any = false;
    VEC_EACH (function, functions->list)
        any |= function->is_unresolved;
    for (size_t run = 0; any && run < run_count; run++)
        lists[run] = list_for_run(pool, functions, &runs[run], cost);
    return lists;
}

double unnamed_cost(const unnamed_list *list, const struct module *module)
{
    double cost = 0;
    VEC_EACH (unnamed, *list)
        if (!module || unnamed->module == module || unnamed->module->kind == MODULE_NONE ||
            unnamed->module->kind == MODULE_OTHER)
            cost += unnamed->cost;
    return cost;
}
