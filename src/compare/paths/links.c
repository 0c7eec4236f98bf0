#include "compare/paths/links.h"

#include "compare/paths/path_costs.h"

struct search {
    const struct frame_index *index;
    enum direction direction;
    bool *is_subject;    /* by row */
    uint64_t *last_path; /* by row: the path in which it was last met, counted from 1 */
    uint64_t paths;
};

/* Each compiler's OpenMP runtime has its own names, so seen from outside it is one function. */
static uint32_t row_seen_from(const struct frame_index *index, const struct frame_rows *frame,
                              uint32_t subject)
{
    if (!frame)
        return NO_INDEX;
    return frame_is_openmp(index, *frame) && index->rows.at[subject]->fold != FOLD_OPENMP
               ? frame->term
               : frame->listed;
}

static void count_links(struct search *search, struct ledger *ledger, const struct run *run,
                        size_t repeat)
{
    const struct call_tree *tree = &run->repeats.at[repeat]->calls;
    struct path_scale scale = path_scale_of(search->index->e, run->repeats.at[repeat]);
    bool to_callers = search->direction == TO_CALLERS;
    frame_list frames = {0};
    for (size_t i = 0; i < tree->paths.count; i++) {
        struct call_path path = call_tree_path(tree, i);
        path_frames(ledger->pool, search->index, path, &frames);
        search->paths++;
        const struct frame_rows *previous = NULL;
        for (size_t step = 0; step < frames.count; step++) {
            const struct frame_rows *frame =
                &frames.at[to_callers ? step : frames.count - 1 - step];
            const uint32_t rows[] = {frame->listed, frame->term};
            for (const uint32_t *row = rows; row < rows + COUNT_OF(rows) && *row != NO_INDEX;
                 row++) {
                if (!search->is_subject[*row] || search->last_path[*row] == search->paths)
                    continue;
                search->last_path[*row] = search->paths;
                if (previous || to_callers || !path.is_pruned)
                    ledger_add(ledger,
                               (uint64_t)*row << 32 | row_seen_from(search->index, previous, *row),
                               repeat, path_cost(path, scale));
            }
            previous = frame;
        }
    }
}

static void add_run(struct pool *pool, struct search *search, size_t run, link_list *links)
{
    const struct frame_index *index = search->index;
    const struct run *own = &index->e->plan.runs[run];
    struct ledger ledger = {.pool = pool_child(pool)};
    for (size_t repeat = 0; repeat < own->repeats.count; repeat++)
        count_links(search, &ledger, own, repeat);
    VEC_EACH (slot, ledger.slots) {
        uint32_t subject = (uint32_t)(slot->key >> 32), other = (uint32_t)slot->key;
        double cost = ledger_median(&ledger, *slot, 0, own->repeats.count);
        if (cost > 0)
            VEC_PUSH(pool, *links,
                     (struct link){index->rows.at[subject], run,
                                   other == NO_INDEX ? NULL : index->rows.at[other], cost});
    }
    pool_free(ledger.pool);
}

int link_row_order(const struct row *a, const struct row *b)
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
