/* Describes the rows of a table by loop or by line, beyond their cost. */
#include "compare/table.h"

double reference_share(struct cell cell, const struct reference *reference)
{
    const struct profile *profile = cell.run->repeats.at[reference->repeat];
    return or_zero(profile_value(profile, reference->index, METRIC_COVERAGE));
}

enum {
    MOST_VERSIONS = 64
};

/*
 * When choosing the version of a loop that did most work, a vectorised one's time is multiplied by
 * this, since it does more work in the same time.
 */
static const double vector_weight = 3;

/*
 * A version is one compiled form of a source loop, such as its vector or its scalar form. In a
 * table by line, the struct stands for a source line instead, and `loop` is NULL.
 */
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

/*
 * Adds the version's weight to its entry in `versions`, or else makes an entry, which replaces the
 * lightest if the array is full. Returns the new number of entries.
 */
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

static const struct loop *outermost_around(const struct version *versions, size_t count,
                                           const struct loop *loop)
{
    const struct loop *outermost = loop;
    for (; loop; loop = loop->parent)
        for (size_t i = 0; i < count; i++)
            outermost = versions[i].loop == loop ? loop : outermost;
    return outermost;
}

static const struct hotspot_member *member_of(const struct evidence *e, const struct table *table,
                                              const struct reference *reference)
{
    return hotspot_member_of(&table->hotspots, reference->run, reference_symbol_id(e, reference));
}

struct hotspot_view hotspot_view(const struct evidence *e, const struct table *table,
                                 struct cell cell)
{
    struct version versions[MOST_VERSIONS], best = {NULL, NO_RANGE, -INFINITY};
    size_t count = 0;
    for (size_t i = 0; i < cell.count; i++) {
        const struct reference *reference = &cell.references[i];
        const struct place *place = reference_symbol(e, reference)->place;
        const struct hotspot_member *member = member_of(e, table, reference);
        if (!member)
            continue;
        struct version version = {table->grouping == GROUP_LOOP ? place->loop : NULL,
                                  member->source, reference_share(cell, reference)};
        if (version.loop && version.loop->features[LOOP_VECTOR_BITS] > 0)
            version.weight *= vector_weight;
        count = add_version(versions, count, version);
    }
    for (size_t i = 0; i < count; i++)
        best = is_heavier(&versions[i], &best) ? versions[i] : best;
    return (struct hotspot_view){best.source, best.loop,
                                 outermost_around(versions, count, best.loop),
                                 has_nested_pair(versions, count)};
}

/*
 * Returns the fraction of the cost of a function's hotspots in `run` that is in hotspots which the
 * run `other` lacks.
 */
static double unmatched_part(const struct evidence *e, const struct table *table,
                             const struct function *function, size_t run, size_t other)
{
    double all = 0, unmatched = 0;
    VEC_EACH (row, table->rows) {
        if ((*row)->within != function || !(*row)->is_hotspot)
            continue;
        double cost = or_zero(cell_value(cell_at(e, *row, run), e->basis.cost));
        all += cost;
        unmatched += cell_at(e, *row, other).count ? 0 : cost;
    }
    return all > 0 ? unmatched / all : 0;
}

bool hotspot_match_is_sure(const struct evidence *e, const struct table *table,
                           const struct row *row, size_t run)
{
    const double most_unmatched = 0.1;
    if (!row->is_hotspot)
        return true;
    const struct hotspot *hotspot =
        &table->hotspots.list.at[member_of(e, table, row->references)->hotspot];
    size_t baseline = baseline_of(e, run);
    bool is_in_both = cell_at(e, row, run).count && cell_at(e, row, baseline).count;
    if (hotspot->match == MATCHED_BY_GUESS)
        return false;
    if (hotspot->match == MATCHED_BY_TEXT && is_in_both)
        return true;
    /* A line with no samples may still have run: compilers charge a statement to other lines. */
    if (!is_in_both && table->grouping == GROUP_LINE && !hotspot->is_edited)
        return false;
    /* If both runs have much unmatched cost, the same code may just have moved to other lines. */
    return fmin(unmatched_part(e, table, row->within, run, baseline),
                unmatched_part(e, table, row->within, baseline, run)) < most_unmatched;
}

double rows_cost(const struct evidence *e, const row_list *rows, size_t run)
{
    double cost = ABSENT;
    VEC_EACH (row, *rows)
        cost = add_known(cost, cell_value(cell_at(e, *row, run), e->basis.cost));
    return cost;
}

row_list hotspot_rows_of(struct pool *pool, const struct table *table,
                         const struct function *function)
{
    row_list rows = {0};
    VEC_EACH (row, table->rows)
        if ((*row)->within == function)
            VEC_PUSH(pool, rows, *row);
    return rows;
}
