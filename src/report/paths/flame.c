#include "report/paths/flame.h"

#include "compare/paths/frames.h"
#include "compare/paths/path_costs.h"
#include "match/functions/categories.h"
#include "model/frames.h"

/* These keep the page small, and quick to draw. */
enum {
    MOST_NODES = 8000,
    MOST_COSTS = 80000 /* nodes times runs */
};

/* About 0.01%. A power of two is not the share of one sample in a round number of them. */
static const double least_heat = 0x1p-13;

/* What a row is to the clean-up of a path. */
enum role {
    ROLE_PROGRAM,
    ROLE_LIBRARY,
    ROLE_OPENMP,
    ROLE_UNNAMED,
    ROLE_START /* the system's, from which a thread starts */
};

struct gatherer {
    struct pool *pool;
    const struct frame_index *index;
    uint8_t *roles; /* by row */
    frame_list frames;
    struct chains chains;
    bool has_calls;
};

static enum role role_of(const struct row *row)
{
    const struct function *about = row->about;
    if (row->fold == FOLD_OPENMP)
        return ROLE_OPENMP;
    if (about->is_unresolved)
        return ROLE_UNNAMED;
    if (frame_starts_thread(span_of(about->name)))
        return ROLE_START;
    return strcmp(about->category, CATEGORY_APPLICATION) ? ROLE_LIBRARY : ROLE_PROGRAM;
}

/*
 * Leaves out what differs between builds of one source: the system's frames and the stray addresses
 * that a stack starts with, the runtime's frames that lead to an OpenMP region, and a function's
 * calls to its own clones or to itself.
 */
static void add_ids(struct gatherer *g)
{
    VEC_RESERVE(g->pool, g->chains.ids, g->chains.ids.count + g->frames.count);
    uint32_t *first = g->chains.ids.at + g->chains.ids.count, *end = first;
    VEC_EACH (frame, g->frames) {
        enum role role = g->roles[frame->listed];
        uint32_t id = role == ROLE_OPENMP && frame->term != NO_INDEX ? frame->term : frame->listed;
        if (end > first && role == ROLE_PROGRAM && g->roles[end[-1]] == ROLE_OPENMP)
            end--;
        if (end == first + 1 &&
            (g->roles[*first] == ROLE_UNNAMED || g->roles[*first] == ROLE_START))
            end--;
        if (end == first || end[-1] != id)
            *end++ = id;
    }
    g->chains.ids.count += (size_t)(end - first);
}

static void add_profile(struct gatherer *g, const struct profile *profile, double factor,
                        double run_cost)
{
    struct path_scale scale = path_scale_of(g->index->e, profile);
    VEC_RESERVE(g->pool, g->chains.ids, g->chains.ids.count + profile->calls.frames.count);
    VEC_RESERVE(g->pool, g->chains.list, g->chains.list.count + profile->calls.paths.count);
    for (size_t i = 0; i < profile->calls.paths.count; i++) {
        struct call_path path = call_tree_path(&profile->calls, i);
        size_t start = g->chains.ids.count;
        double cost = factor * path_cost(path, scale);
        path_frames(g->pool, g->index, path, &g->frames);
        add_ids(g);
        if (g->chains.ids.count >= NO_INDEX)
            pool_fail_memory(g->pool);
        g->has_calls |= g->chains.ids.count > start + 1;
        VEC_PUSH(g->pool, g->chains.list,
                 (struct chain){(uint32_t)start, (uint32_t)(g->chains.ids.count - start),
                                (uint16_t)g->chains.columns, path.is_pruned, cost / run_cost,
                                cost});
    }
}

/*
 * Medians of paths would not add up. So the repeats in the middle half by cost are pooled, which
 * leaves out a stray one, and scaled to the median.
 */
static void add_run(struct gatherer *g, const struct run *run)
{
    size_t count = run->repeats.count, trimmed = (count + 1) / 4;
    double *costs = POOL_ARRAY(g->pool, double, count),
           *sorted = POOL_ARRAY(g->pool, double, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = costs[i] = or_zero(stacks_cost(g->index->e, run->repeats.at[i]));
    double middle = median(sorted, count), pooled = 0;
    for (size_t i = 0; i < count; i++) {
        if (costs[i] < sorted[trimmed] || costs[i] > sorted[count - 1 - trimmed])
            costs[i] = 0;
        pooled += costs[i];
    }
    for (size_t i = 0; i < count && middle > 0; i++)
        if (costs[i] > 0)
            add_profile(g, run->repeats.at[i], middle / pooled, middle);
    g->chains.columns++;
}

static int by_name(uint32_t a, uint32_t b, const void *context)
{
    const row_list *rows = context;
    return row_name_order(rows->at[a], rows->at[b]);
}

struct flame flame_make(struct pool *pool, const struct diff *d)
{
    const struct frame_index *index = d->functions->frames;
    if (!index)
        return (struct flame){0};
    struct flame flame = {.rows = &index->rows};
    struct pool *scratch = pool_child(pool);
    struct gatherer g = {
        .pool = scratch,
        .index = index,
        .roles = POOL_ARRAY(scratch, uint8_t, index->rows.count),
        .chains = {.id_count = index->rows.count, .order = by_name, .context = &index->rows}};
    for (size_t row = 0; row < index->rows.count; row++)
        g.roles[row] = (uint8_t)role_of(index->rows.at[row]);
    for (uint32_t run = 0; run < d->evidence->plan.count; run++) {
        if (run_has_paths(d->evidence, run)) {
            VEC_PUSH(pool, flame.runs, run);
            add_run(&g, &d->evidence->plan.runs[run]);
        }
    }
    if (g.has_calls && flame.runs.count) {
        size_t most = MOST_COSTS / flame.runs.count;
        flame.tree =
            hot_tree_build(pool, &g.chains, least_heat, most < MOST_NODES ? most : MOST_NODES);
    }
    pool_free(scratch);
    return flame;
}
