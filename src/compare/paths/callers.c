/* Finds the callers and callees of rows, and the caller that explains a function's change. */
#include "compare/paths/walk.h"
#include "model/frames.h"

enum {
    MOST_LEVELS = 12 /* The search for a main caller goes up this many frames at most. */
};

/*
 * A caller is named only where the stacks fork, which means that other callers bring more than this
 * fraction of the cost in either run.
 */
static const double shared_from = 0.05;
/*
 * The change that comes through a main caller lies between these multiples of the function's
 * change. A larger one means that cost only moved between callers, as when one build inlines a
 * caller.
 */
static const double least_of_change = 0.7, most_of_change = 1.5;

/* An edge joins a row to a caller or callee, and sums the cost between the two in each profile. */
struct edge {
    uint32_t from, to;
    double *costs;
};

struct edges {
    struct pool *pool;
    size_t profiles;
    struct map by_ends;
    VEC(struct edge) list;
};

static double *edge_costs(struct edges *edges, uint32_t from, uint32_t to)
{
    size_t at = *map_insert(edges->pool, &edges->by_ends, key_pair(from, to), edges->list.count);
    if (at == edges->list.count)
        VEC_PUSH(edges->pool, edges->list,
                 (struct edge){from, to, POOL_ARRAY(edges->pool, double, edges->profiles)});
    return edges->list.at[at].costs;
}

struct graph_builder {
    const struct frame_index *index;
    enum direction direction;
    /* `list_of` gives each row's list of links, or NULL if the graph was not asked for that row. */
    link_list **list_of;
    /*
     * A recursive stack must count only once for a row, so each row notes the last stack counted.
     */
    size_t *last_stack;
    size_t stacks;
    struct edges edges; /* The edges are counted afresh for each run. */
};

static void count_stack(struct graph_builder *builder, const struct stack_walk *walk, size_t repeat)
{
    const struct frame_index *index = builder->index;
    bool to_callers = builder->direction == TO_CALLERS;
    struct frame_rows neighbour = {NO_INDEX, NO_INDEX};
    builder->stacks++;
    for (size_t step = 0; step < walk->frames.count; step++) {
        struct frame_rows frame =
            walk->frames.at[to_callers ? step : walk->frames.count - 1 - step];
        const uint32_t rows[] = {frame.listed, frame.sum};
        for (const uint32_t *row = rows; row < rows + COUNT_OF(rows) && *row != NO_INDEX; row++) {
            if (!builder->list_of[*row] || builder->last_stack[*row] == builder->stacks)
                continue;
            builder->last_stack[*row] = builder->stacks;
            bool is_openmp = index->rows.at[*row]->fold == FOLD_OPENMP;
            uint32_t other = is_openmp ? neighbour.listed : comparable_row(index, neighbour);
            /* The leaf of a pruned path did call something, but its callee is not known. */
            if (step || to_callers || !walk->path.is_pruned)
                edge_costs(&builder->edges, *row, other)[repeat] += walk->cost;
        }
        neighbour = frame;
    }
}

/* Orders rows by name, with the end of the stack last. */
static int neighbour_name_order(const struct row *a, const struct row *b)
{
    return a && b ? row_name_order(a, b) : ORDER(!a, !b);
}

static int by_run_and_cost(const void *first, const void *second)
{
    const struct link *a = first, *b = second;
    int order = ORDER(a->run, b->run);
    order = order ? order : ORDER(b->cost, a->cost);
    return order ? order : neighbour_name_order(a->row, b->row);
}

static void add_run(struct pool *pool, struct graph_builder *builder, size_t run)
{
    const struct frame_index *index = builder->index;
    const struct run *own = &index->e->plan.runs[run];
    builder->edges = (struct edges){pool_child(pool), .profiles = own->repeats.count};
    for (size_t i = 0; i < own->repeats.count; i++) {
        struct stack_walk walk = walk_stacks(builder->edges.pool, index, own->repeats.at[i]);
        while (walk_next(&walk))
            count_stack(builder, &walk, i);
    }
    VEC_EACH (edge, builder->edges.list) {
        double cost = median(edge->costs, own->repeats.count);
        if (cost > 0)
            VEC_PUSH(pool, *builder->list_of[edge->from],
                     (struct link){edge->to == NO_INDEX ? NULL : index->rows.at[edge->to], run,
                                   round_noise(cost, cost)});
    }
    pool_free(builder->edges.pool);
}

struct call_graph call_graph_make(struct pool *pool, const struct frame_index *index,
                                  const row_list *rows, enum direction direction)
{
    struct call_graph graph = {.lists = POOL_ARRAY(pool, link_list, rows->count)};
    if (!rows->count)
        return graph;
    struct pool *scratch = pool_child(pool);
    struct graph_builder builder = {index, direction,
                                    POOL_ARRAY(scratch, link_list *, index->rows.count),
                                    .last_stack = POOL_ARRAY(scratch, size_t, index->rows.count)};
    for (size_t i = 0; i < rows->count; i++)
        map_insert(pool, &graph.by_row, key_number((uintptr_t)rows->at[i]), i);
    for (size_t row = 0; row < index->rows.count; row++) {
        uint32_t list = map_get(&graph.by_row, key_number((uintptr_t)index->rows.at[row]));
        builder.list_of[row] = list == NO_INDEX ? NULL : &graph.lists[list];
    }
    for (size_t run = 0; run < index->e->plan.count; run++)
        if (run_has_paths(index->e, run))
            add_run(pool, &builder, run);
    for (size_t i = 0; i < rows->count; i++)
        VEC_SORT(graph.lists[i], by_run_and_cost);
    pool_free(scratch);
    return graph;
}

static link_list links_of(const struct call_graph *graph, const struct row *row)
{
    uint32_t list = map_get(&graph->by_row, key_number((uintptr_t)row));
    return list == NO_INDEX ? (link_list){0} : graph->lists[list];
}

static size_t links_before(link_list links, size_t run)
{
    size_t low = 0;
    for (size_t end = links.count; low < end;) {
        size_t middle = (low + end) / 2;
        if (links.at[middle].run < run)
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}

link_list links_in_run(const struct call_graph *graph, const struct row *row, size_t run)
{
    link_list all = links_of(graph, row);
    size_t first = links_before(all, run), count = links_before(all, run + 1) - first;
    return count ? (link_list){all.at + first, count, count} : (link_list){0};
}

static double *absent_costs(struct pool *pool, const struct evidence *e)
{
    double *costs = POOL_ARRAY(pool, double, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        costs[run] = ABSENT;
    return costs;
}

/* Scores a caller or callee for sorting. Its change counts ten times as much as its size. */
static double prominence_of(const struct evidence *e, const double *costs)
{
    double cost = 0, change = 0;
    for (size_t run = 0; run < e->plan.count; run++) {
        cost = larger(cost, costs[run]);
        if (is_compared(e, run))
            change =
                larger(change, fabs(or_zero(costs[run]) - or_zero(costs[baseline_of(e, run)])));
    }
    return change + cost / 10;
}

static int most_prominent_first(const void *first, const void *second)
{
    const struct neighbour *a = first, *b = second;
    int order = ORDER(b->prominence, a->prominence);
    return order ? order : neighbour_name_order(a->row, b->row);
}

static neighbour_list all_neighbours(struct pool *pool, const struct evidence *e, link_list links)
{
    neighbour_list all = {0};
    struct map by_row = {0};
    VEC_EACH (link, links) {
        size_t at = *map_insert(pool, &by_row, key_number((uintptr_t)link->row), all.count);
        if (at >= all.count)
            VEC_PUSH(pool, all, (struct neighbour){link->row, .costs = absent_costs(pool, e)});
        all.at[at].costs[link->run] = link->cost;
    }
    map_clear(pool, &by_row);
    VEC_EACH (neighbour, all)
        neighbour->prominence = prominence_of(e, neighbour->costs);
    VEC_SORT(all, most_prominent_first);
    return all;
}

neighbour_list main_neighbours(struct pool *pool, const struct evidence *e,
                               const struct call_graph *graph, const struct row *row, size_t most)
{
    neighbour_list all = all_neighbours(pool, e, links_of(graph, row)), kept = {0};
    if (!all.count || (all.count == 1 && !all.at[0].row))
        return kept;
    if (all.count - 1 <= most)
        return all;
    for (size_t i = 0; i < most; i++)
        VEC_PUSH(pool, kept, all.at[i]);
    struct neighbour rest = {.summed = all.count - most, .costs = absent_costs(pool, e)};
    for (size_t i = most; i < all.count; i++)
        for (size_t run = 0; run < e->plan.count; run++)
            rest.costs[run] = add_known(rest.costs[run], all.at[i].costs[run]);
    VEC_PUSH(pool, kept, rest);
    return kept;
}

/* The search for a main caller follows one chain of callers up from a function. */
struct caller_search {
    struct pool *pool;
    const struct frame_index *index;
    const struct row *function;
    const struct run *baseline, *run;
    uint32_t chain[MOST_LEVELS];
    size_t depth;
};

/*
 * Counts the stacks that end in the function and reach it through the chain of callers found so
 * far. Edge 0 gets the cost of all of them, and each caller above the chain has an edge for its
 * part.
 */
static void count_callers(const struct caller_search *search, const struct profile *profile,
                          size_t column, struct edges *edges)
{
    struct stack_walk walk = walk_stacks(search->pool, search->index, profile);
    for (walk.leaf = search->function; walk_next(&walk);) {
        uint32_t callers[MOST_LEVELS];
        size_t depth = 0;
        for (size_t i = walk.frames.count; i-- && depth <= search->depth;) {
            struct frame_rows frame = walk.frames.at[i];
            if (!frame_counts_for(search->index, frame, search->function) &&
                (!depth || callers[depth - 1] != frame.listed))
                callers[depth++] = frame.listed;
        }
        if (depth < search->depth ||
            memcmp(callers, search->chain, search->depth * sizeof *callers) != 0)
            continue;
        edges->list.at[0].costs[column] += walk.cost;
        if (depth > search->depth)
            edge_costs(edges, 0, callers[search->depth])[column] += walk.cost;
    }
}

static struct change change_through(const struct caller_search *search, const struct edge *edge)
{
    size_t split = search->baseline->repeats.count;
    double baseline = median(edge->costs, split),
           value = median(edge->costs + split, search->run->repeats.count);
    return (struct change){.value = value, .baseline = baseline, .delta = value - baseline};
}

/*
 * Adds one caller to the top of the chain: the one through which the function's cost changed most
 * in the direction of `sign`. Returns that change, and stores the change through all callers at
 * that level in `all`.
 */
static struct change climb(struct caller_search *search, double sign, struct change *all)
{
    const struct run *baseline = search->baseline, *run = search->run;
    struct edges edges = {search->pool, .profiles = baseline->repeats.count + run->repeats.count};
    edge_costs(&edges, 0, NO_INDEX);
    size_t column = 0;
    VEC_EACH (profile, baseline->repeats)
        count_callers(search, *profile, column++, &edges);
    VEC_EACH (profile, run->repeats)
        count_callers(search, *profile, column++, &edges);
    *all = change_through(search, &edges.list.at[0]);
    struct change best = {0};
    for (size_t i = 1; i < edges.list.count; i++) {
        struct change part = change_through(search, &edges.list.at[i]);
        if (sign * part.delta > sign * best.delta) {
            best = part;
            search->chain[search->depth] = edges.list.at[i].to;
        }
    }
    search->depth++;
    return best;
}

const struct row *find_main_caller(struct pool *pool, const struct evidence *e,
                                   const struct table *table, const struct row *row, size_t run)
{
    size_t baseline = baseline_of(e, run);
    struct change change = row_change(e, row, run, e->basis.cost), all;
    if (!table->frames || table->grouping != GROUP_FUNCTION || or_zero(change.delta) == 0 ||
        !run_has_paths(e, run) || !run_has_paths(e, baseline))
        return NULL;
    struct caller_search search = {pool_child(pool), table->frames, row, &e->plan.runs[baseline],
                                   .run = &e->plan.runs[run]};
    double sign = change.delta > 0 ? 1 : -1, size = fabs(change.delta), hidden = 0;
    const struct row *caller = NULL;
    while (!caller && search.depth < MOST_LEVELS) {
        struct change part = climb(&search, sign, &all);
        /*
         * Saved JSON prunes small paths, so the stacks of the run in which the function costs less
         * may lack part of that cost. If all of the missing part came through this caller, the
         * caller's change would be smaller by `hidden`.
         */
        if (search.depth == 1)
            hidden = fmax(0, sign > 0 ? or_zero(change.baseline) - all.baseline
                                      : or_zero(change.value) - all.value);
        double through = fabs(part.delta);
        if (through - hidden < least_of_change * size || through > most_of_change * size ||
            through <= row_noise(e, part.baseline, part.value, run))
            break;
        if (part.baseline < (1 - shared_from) * all.baseline ||
            part.value < (1 - shared_from) * all.value)
            caller = table->frames->rows.at[search.chain[search.depth - 1]];
    }
    pool_free(search.pool);
    bool is_worth_naming = caller && !caller->about->is_unresolved && caller->fold != FOLD_OPENMP &&
                           !frame_starts_thread(span_of(caller->about->name));
    return is_worth_naming ? caller : NULL;
}
