/* Splits each run's total by category of function, such as application, MPI or kernel. */
#include "base/text.h"
#include "compare/diff.h"

static int largest_first(const void *first, const void *second)
{
    const struct category_cost *a = first, *b = second;
    int order = ORDER(b->largest_pct, a->largest_pct);
    return order ? order : text_order(a->name, b->name);
}

static struct category_cost new_category(struct pool *pool, const struct evidence *e,
                                         const char *name)
{
    return (struct category_cost){name, POOL_ARRAY(pool, double, e->plan.count), 0};
}

category_list break_down(struct pool *pool, const struct evidence *e, const struct table *functions,
                         size_t most)
{
    category_list all = {0};
    struct map by_name = {0};
    VEC_EACH (row, functions->contributors) {
        const char *name = (*row)->is_runtime ? (*row)->label : (*row)->about->category;
        if (functions->kernel && row_is_kernel(*row))
            name = functions->kernel->name;
        if (!name)
            continue;
        size_t at = *map_insert(pool, &by_name, key_string(name), all.count);
        if (at >= all.count)
            VEC_PUSH(pool, all, new_category(pool, e, name));
        struct category_cost *category = &all.at[at];
        for (struct cell cell = {0}; cell_next(e, *row, &cell);) {
            size_t run = cell_run(e, cell);
            category->costs[run] += or_zero(cell_cost(e, cell));
            category->largest_pct =
                larger(category->largest_pct, percent(category->costs[run], e->totals[run].value));
        }
    }
    VEC_SORT(all, largest_first);
    while (all.count && (all.count >= most || VEC_LAST(all).largest_pct < HOT_PCT))
        all.count--;
    if (all.count < 2)
        return (category_list){0};
    struct category_cost rest = new_category(pool, e, NULL);
    for (size_t run = 0; run < e->plan.count; run++) {
        double left = e->totals[run].value;
        VEC_EACH (category, all)
            left -= category->costs[run];
        rest.costs[run] = round_noise(left, e->totals[run].value);
    }
    VEC_PUSH(pool, all, rest);
    return all;
}
