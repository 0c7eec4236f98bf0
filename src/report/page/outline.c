#include "report/page/outline.h"

#include "report/tables/grid.h"

enum {
    MOST_HOTSPOTS = 40 /* of one function */
};

struct builder {
    struct pool *pool;
    const struct diff *d;
    struct page_outline outline;
    struct map list_of; /* a function's place in `hotspots` */
    VEC(row_list) hotspots;
};

static void sort_hotspots_by_function(struct builder *builder)
{
    struct pool *pool = builder->pool;
    VEC_EACH (row, builder->d->hotspots->rows) {
        uint32_t list = *map_insert(pool, &builder->list_of, key_number((uintptr_t)(*row)->within),
                                    builder->hotspots.count);
        VEC_EXTEND(pool, builder->hotspots, (size_t)list + 1);
        VEC_PUSH(pool, builder->hotspots.at[list], *row);
    }
}

static uint32_t add_branch(struct builder *builder, struct term term, uint32_t parent,
                           const struct table *table)
{
    VEC_PUSH(builder->pool, builder->outline.branches, (struct branch){term, parent, 0, table});
    return (uint32_t)builder->outline.branches.count - 1;
}

static void add_hotspots(struct builder *builder, const struct row *function, uint32_t parent)
{
    uint32_t list = map_get(&builder->list_of, key_number((uintptr_t)function->about));
    if (list == NO_INDEX || !builder->hotspots.at)
        return;
    const row_list *rows = &builder->hotspots.at[list];
    bool has_hotspots = rows->count > 1 || rows->at[0]->is_hotspot;
    for (size_t i = 0; has_hotspots && i < rows->count; i++) {
        if (i < MOST_HOTSPOTS || !rows->at[i]->is_hotspot)
            add_branch(builder, (struct term){.row = rows->at[i]}, parent, builder->d->hotspots);
        else
            builder->outline.branches.at[parent].hotspots_left_out++;
    }
}

static void add_lines(struct builder *builder, const line_list *lines)
{
    uint32_t holder = NO_INDEX;
    VEC_EACH (line, *lines) {
        uint32_t branch =
            add_branch(builder, line->term, line->is_nested ? holder : NO_INDEX, builder->d->table);
        holder = line->is_nested ? holder : branch;
        if (line->term.row)
            add_hotspots(builder, line->term.row, branch);
    }
}

static const struct remainder *total_term(struct pool *pool, const struct evidence *e)
{
    struct remainder *total = POOL_NEW(pool, struct remainder);
    *total = remainder_new(pool, e, "total", REMAINDER_REST);
    for (size_t run = 0; run < e->plan.count; run++) {
        total->baselines[run] = e->totals[baseline_of(e, run)].value;
        total->deltas[run] = total_delta(e, run);
    }
    return total;
}

struct page_outline outline_make(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    const struct table *table = c->diff.table;
    bool is_whole = c->shown.chosen.count == table->rows.count;
    bool folds = is_whole && e->plan.count > 1 && c->shown.metric != METRIC_INCLUSIVE &&
                 (table->grouping == GROUP_FUNCTION || grouping_has_hotspots(table->grouping));
    struct builder builder = {.pool = pool, .d = &c->diff};
    builder.outline.adds_up = is_whole && (folds || e->basis.cost != METRIC_MAX_TIME);
    if (c->diff.hotspots && table->grouping == GROUP_FUNCTION)
        sort_hotspots_by_function(&builder);
    line_list lines = {0};
    VEC_EACH (row, *(folds ? &table->contributors : &c->shown.chosen))
        VEC_PUSH(pool, lines, (struct line){.term.row = *row});
    for (size_t i = 0; builder.outline.adds_up && i < table->remainders.count; i++)
        VEC_PUSH(pool, lines, (struct line){.term.sum = &table->remainders.at[i]});
    if (folds)
        lines = lines_unfold(pool, &c->diff, &lines);
    add_lines(&builder, &lines);
    builder.outline.total = total_term(pool, e);
    add_branch(&builder, (struct term){.sum = builder.outline.total}, NO_INDEX, table);
    return builder.outline;
}

static int largest_first(const void *a, const void *b)
{
    return ORDER(*(const double *)b, *(const double *)a);
}

double outline_least_weight(struct pool *pool, const struct page_outline *outline, size_t most)
{
    VEC(double) weights = {0};
    VEC_EACH (branch, outline->branches)
        if (branch->term.row)
            VEC_PUSH(pool, weights, branch->term.row->weight);
    VEC_SORT(weights, largest_first);
    return weights.count > most ? nextafter(weights.at[most], INFINITY) : 0;
}

id_list outline_columns(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    bool *is_placed = POOL_ARRAY(pool, bool, e->plan.count);
    id_list columns = runs_in_detail(pool, c);
    VEC_EACH (run, columns)
        is_placed[*run] = true;
    VEC_EACH (run, c->diff.ranking.order)
        if (!is_placed[*run] && !e->plan.entries[*run].failed)
            VEC_PUSH(pool, columns, *run);
    return columns;
}
