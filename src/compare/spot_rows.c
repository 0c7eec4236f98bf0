#include "compare/spot_rows.h"

enum {
    MOST_VERSIONS = 64
};

/* A vector version does more work in the same time, so its time counts this many times. */
static const double vector_weight = 3;

/* One loop of the machine code that has samples in a spot. Its loop is NULL for a line. */
struct version {
    const struct loop *loop;
    struct source_range source;
    double weight;
};

static bool is_heavier(const struct version *a, const struct version *b)
{
    if (a->weight != b->weight)
        return a->weight > b->weight;
    int order = source_range_order(a->source, b->source);
    return order ? order < 0 : a->loop && b->loop && a->loop->id < b->loop->id;
}

/* Returns the new number of versions. Once the list is full, a new one replaces the lightest. */
static size_t add_version(struct version *versions, size_t count, struct version version)
{
    size_t lightest = 0;
    for (size_t i = 0; i < count; i++) {
        if (versions[i].loop == version.loop &&
            !source_range_order(versions[i].source, version.source)) {
            versions[i].weight += version.weight;
            return count;
        }
        lightest = is_heavier(&versions[lightest], &versions[i]) ? i : lightest;
    }
    versions[count < MOST_VERSIONS ? count++ : lightest] = version;
    return count;
}

static bool has_nested_pair(const struct version *versions, size_t count)
{
    for (size_t inner = 0; inner < count; inner++)
        for (size_t outer = 0; versions[inner].loop && outer < count; outer++)
            if (versions[inner].loop->parent == versions[outer].loop)
                return true;
    return false;
}

struct spot_view spot_view(const struct evidence *e, const struct table *table, struct cell cell)
{
    struct version versions[MOST_VERSIONS], best = {NULL, NO_RANGE, -INFINITY};
    size_t count = 0;
    for (size_t i = 0; i < cell.count; i++) {
        const struct reference *reference = &cell.references[i];
        const struct symbol *symbol = reference_symbol(e, reference);
        size_t index = (size_t)(symbol - e->symbols->list.at);
        if (table->spots.of_symbol[index] == NO_INDEX)
            continue;
        struct version version = {table->grouping == GROUP_LOOP ? symbol->place->loop : NULL,
                                  table->spots.source_of[index],
                                  or_zero(profile_value(cell.run->repeats.at[reference->repeat],
                                                        reference->index, METRIC_COVERAGE))};
        if (version.loop && version.loop->features[LOOP_VECTOR_BITS] > 0)
            version.weight *= vector_weight;
        count = add_version(versions, count, version);
    }
    for (size_t i = 0; i < count; i++)
        best = is_heavier(&versions[i], &best) ? versions[i] : best;
    return (struct spot_view){best.source, best.loop, has_nested_pair(versions, count)};
}

row_list spot_rows_of(struct pool *pool, const struct table *table, const struct function *function)
{
    row_list rows = {0};
    VEC_EACH (row, table->rows)
        if ((*row)->within == function)
            VEC_PUSH(pool, rows, *row);
    return rows;
}
