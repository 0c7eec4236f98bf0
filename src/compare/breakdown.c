#include "compare/breakdown.h"

static int largest_first(const void *first, const void *second)
{
    const struct category_cost *a = first, *b = second;
    int order = ORDER(b->largest, a->largest);
    return order ? order : strcmp(a->name, b->name);
}

static void add_run(struct pool *parent, const struct evidence *e, struct breakdown *breakdown,
                    const uint32_t *category_of, size_t run)
{
    struct pool *pool = pool_child(parent);
    size_t repeats = e->plan.runs[run].repeats.count;
    double *sums = POOL_ARRAY(pool, double, breakdown->categories.count *repeats);
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        const struct profile *profile = e->plan.runs[run].repeats.at[repeat];
        for (size_t row = 0; row < profile->symbols.count; row++)
            sums[category_of[e->functions.of_symbol[profile->symbols.at[row]]] * repeats +
                 repeat] += or_zero(profile_value(profile, row, breakdown->metric));
    }
    VEC_EACH (category, breakdown->categories) {
        double cost =
            median(sums + (size_t)(category - breakdown->categories.at) * repeats, repeats);
        category->costs[run] = round_noise(cost, cost);
        category->largest = larger(category->largest, category->costs[run]);
    }
    pool_free(pool);
}

struct breakdown break_down(struct pool *pool, const struct evidence *e, size_t most)
{
    struct breakdown breakdown = {.metric = additive_cost(&e->basis)};
    uint32_t *category_of = POOL_ARRAY(pool, uint32_t, e->functions.list.count);
    struct map by_name = {0};
    for (size_t i = 0; i < e->functions.list.count; i++) {
        const char *name = e->functions.list.at[i].category;
        category_of[i] = *map_insert(pool, &by_name, key_string(name), breakdown.categories.count);
        if (category_of[i] == breakdown.categories.count)
            VEC_PUSH(pool, breakdown.categories,
                     (struct category_cost){name, POOL_ARRAY(pool, double, e->plan.count), 0});
    }
    for (size_t run = 0; run < e->plan.count; run++)
        if (!e->plan.entries[run].failed)
            add_run(pool, e, &breakdown, category_of, run);
    VEC_SORT(breakdown.categories, largest_first);
    while (breakdown.categories.count && VEC_LAST(breakdown.categories).largest == 0)
        breakdown.categories.count--;
    while (breakdown.categories.count > most) {
        const double *costs = breakdown.categories.at[--breakdown.categories.count].costs;
        VEC_LAST(breakdown.categories).name = "other";
        for (size_t run = 0; run < e->plan.count; run++)
            VEC_LAST(breakdown.categories).costs[run] += costs[run];
    }
    return breakdown;
}
