#include "compare/paths/links.h"

struct search {
    const struct frame_index *index;
    enum direction direction;
    bool *is_subject;     /* There is one for each row. */
    uint64_t *last_stack; /* Each row was last met in this stack, counted from 1. */
    uint64_t stacks;
};

struct link_costs {
    uint32_t subject, other;
    double *by_repeat;
};

/* These are the links of one run while they are counted. */
struct link_counter {
    struct pool *pool;
    size_t repeats;
    struct map by_rows;
    VEC(struct link_costs) links;
};

static double *costs_of_link(struct link_counter *counter, uint32_t subject, uint32_t other)
{
    size_t at = *map_insert(counter->pool, &counter->by_rows, key_pair(subject, other),
                            counter->links.count);
    if (at == counter->links.count)
        VEC_PUSH(counter->pool, counter->links,
                 (struct link_costs){subject, other,
                                     POOL_ARRAY(counter->pool, double, counter->repeats)});
    return counter->links.at[at].by_repeat;
}

static uint32_t row_seen_from(const struct frame_index *index, const struct frame_rows *frame,
                              uint32_t subject)
{
    if (!frame)
        return NO_INDEX;
    return index->rows.at[subject]->fold == FOLD_OPENMP ? frame->listed
                                                        : frame_seen_from_outside(index, *frame);
}

static void count_stack(struct search *search, struct link_counter *counter,
                        const struct stack_walk *walk, size_t repeat)
{
    bool to_callers = search->direction == TO_CALLERS;
    const struct frame_rows *previous = NULL;
    search->stacks++;
    for (size_t step = 0; step < walk->frames.count; step++) {
        const struct frame_rows *frame =
            &walk->frames.at[to_callers ? step : walk->frames.count - 1 - step];
        const uint32_t rows[] = {frame->listed, frame->term};
        for (const uint32_t *row = rows; row < rows + COUNT_OF(rows) && *row != NO_INDEX; row++) {
            if (!search->is_subject[*row] || search->last_stack[*row] == search->stacks)
                continue;
            search->last_stack[*row] = search->stacks;
            /* The last frame of a pruned path called something, but what is not known. */
            if (previous || to_callers || !walk->path.is_pruned)
                costs_of_link(counter, *row,
                              row_seen_from(search->index, previous, *row))[repeat] += walk->cost;
        }
        previous = frame;
    }
}

static void add_run(struct pool *pool, struct search *search, size_t run, link_list *links)
{
    const struct frame_index *index = search->index;
    const struct run *own = &index->e->plan.runs[run];
    struct link_counter counter = {.pool = pool_child(pool), .repeats = own->repeats.count};
    for (size_t repeat = 0; repeat < counter.repeats; repeat++) {
        struct stack_walk walk = walk_stacks(counter.pool, index, own->repeats.at[repeat]);
        while (walk_next(&walk))
            count_stack(search, &counter, &walk, repeat);
    }
    VEC_EACH (link, counter.links) {
        double cost = median(link->by_repeat, counter.repeats);
        if (cost > 0)
            VEC_PUSH(pool, *links,
                     (struct link){index->rows.at[link->subject], run,
                                   link->other == NO_INDEX ? NULL : index->rows.at[link->other],
                                   round_noise(cost, cost)});
    }
    pool_free(counter.pool);
}

/* Orders rows by name, with NULL last. */
static int link_row_order(const struct row *a, const struct row *b)
{
    return a && b ? row_name_order(a, b) : ORDER(!a, !b);
}

static int cell_order(const struct link *a, const struct link *b)
{
    return a->subject != b->subject ? ORDER((uintptr_t)a->subject, (uintptr_t)b->subject)
                                    : ORDER(a->run, b->run);
}

static int link_order(const void *first, const void *second)
{
    const struct link *a = first, *b = second;
    int order = cell_order(a, b);
    order = order ? order : ORDER(b->cost, a->cost);
    return order ? order : link_row_order(a->other, b->other);
}

link_list find_links(struct pool *pool, const struct frame_index *index, const row_list *subjects,
                     enum direction direction)
{
    link_list links = {0};
    if (!index || !subjects->count)
        return links;
    struct pool *scratch = pool_child(pool);
    struct search search = {index, direction, POOL_ARRAY(scratch, bool, index->rows.count),
                            POOL_ARRAY(scratch, uint64_t, index->rows.count), 0};
    struct map wanted = {0};
    VEC_EACH (subject, *subjects)
        map_add(scratch, &wanted, key_number((uintptr_t)*subject));
    for (size_t row = 0; row < index->rows.count; row++)
        search.is_subject[row] =
            map_get(&wanted, key_number((uintptr_t)index->rows.at[row])) != NO_INDEX;
    for (size_t run = 0; run < index->e->plan.count; run++)
        if (run_has_paths(index->e, run))
            add_run(pool, &search, run, &links);
    pool_free(scratch);
    VEC_SORT(links, link_order);
    return links;
}

link_list links_of(const link_list *links, const struct row *subject, size_t run)
{
    const struct link key = {.subject = subject, .run = run};
    size_t first = 0;
    for (size_t end = links->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (cell_order(&links->at[middle], &key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    size_t count = 0;
    while (first + count < links->count && !cell_order(&links->at[first + count], &key))
        count++;
    return count ? (link_list){links->at + first, count, count} : (link_list){0};
}

static struct neighbour new_neighbour(struct pool *pool, const struct evidence *e,
                                      const struct row *row)
{
    struct neighbour neighbour = {.row = row, .costs = POOL_ARRAY(pool, double, e->plan.count)};
    for (size_t run = 0; run < e->plan.count; run++)
        neighbour.costs[run] = ABSENT;
    return neighbour;
}

/* What changed comes before what is only large. */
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
    return order ? order : link_row_order(a->row, b->row);
}

neighbour_list neighbours_of(struct pool *pool, const struct evidence *e, const link_list *links,
                             const struct row *subject, size_t most)
{
    neighbour_list list = {0};
    struct map by_row = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        link_list own = links_of(links, subject, run);
        VEC_EACH (link, own) {
            size_t at = *map_insert(pool, &by_row, key_number((uintptr_t)link->other), list.count);
            if (at >= list.count)
                VEC_PUSH(pool, list, new_neighbour(pool, e, link->other));
            list.at[at].costs[run] = link->cost;
        }
    }
    if (!list.count || (list.count == 1 && !list.at[0].row))
        return (neighbour_list){0};
    VEC_EACH (neighbour, list)
        neighbour->prominence = prominence_of(e, neighbour->costs);
    VEC_SORT(list, most_prominent_first);
    if (list.count - 1 <= most)
        return list;
    struct neighbour rest = new_neighbour(pool, e, NULL);
    for (; list.count > most; list.count--, rest.summed++)
        for (size_t run = 0; run < e->plan.count; run++)
            rest.costs[run] = add_known(rest.costs[run], VEC_LAST(list).costs[run]);
    VEC_PUSH(pool, list, rest);
    return list;
}

bool row_is_hot_with_callees(const struct evidence *e, const struct row *row)
{
    for (struct cell cell = {0}; cell_next(e, row, &cell);)
        if (cell_value(cell, METRIC_INCLUSIVE) >= HOT_PCT)
            return true;
    return row->share >= HOT_PCT;
}
