#include "compare/table.h"
#include "compare/paths/inclusive.h"

const char *const remainder_kinds[] = {[REMAINDER_OUTSIDE] = "outside",
                                       [REMAINDER_WAITING] = "waiting",
                                       [REMAINDER_UNLISTED] = "unlisted",
                                       [REMAINDER_KERNEL] = "kernel",
                                       [REMAINDER_REST] = "rest"};

const char *const term_names[] = {
    [NAME_OUTSIDE_PROFILE] = "outside the profile",
    [NAME_OFF_CPU] = "off the CPU",
    [NAME_OFF_CPU_OR_KERNEL] = "off the CPU or in the kernel",
    [NAME_WAITING] = "waiting and the rest",
    [NAME_UNLISTED] = "unlisted functions",
    [NAME_UNLISTED_AND_NOISE] = "unlisted functions and noise",
    [NAME_OPENMP] = "OpenMP runtime",
    [NAME_MPI] = "MPI",
    [NAME_NO_SOURCE] = "[no source]",
    [NAME_NO_MODULE] = "[no module]",
    [NAME_REST_OF] = "rest of",
};

const char *runtime_name(enum fold fold)
{
    return term_names[fold == FOLD_MPI ? NAME_MPI : NAME_OPENMP];
}

const struct table *table_make(struct pool *pool, const struct evidence *e, enum grouping grouping,
                               double threshold_pct)
{
    struct table *table = POOL_NEW(pool, struct table);
    struct hotspots hotspots = {0};
    struct run_set set = runs_to_match(e->symbols, &e->plan);
    if (grouping_has_hotspots(grouping))
        hotspots = hotspots_match(pool, grouping == GROUP_LOOP ? HOTSPOT_LOOP : HOTSPOT_LINE, &set,
                                  &e->functions, e->sources);
    *table = attribute_changes(pool, e, group_rows(pool, e, grouping, &hotspots));
    table->hotspots = hotspots;
    table->grouping = grouping;
    table->kernel = kernel_sum(pool, e, table);
    table->frames = index_frames(pool, e, table);
    add_inclusive_figures(pool, table->frames);
    table->has_tests = test_rows(pool, e, table);
    find_fastest(pool, e, &table->hot, threshold_pct);
    return table;
}

struct remainder remainder_new(struct pool *pool, const struct evidence *e, const char *name,
                               enum remainder_kind kind)
{
    return (struct remainder){name, kind, POOL_ARRAY(pool, double, e->plan.count),
                              POOL_ARRAY(pool, double, e->plan.count)};
}

struct change term_change(const struct evidence *e, struct term term, size_t run,
                          enum metric metric)
{
    if (term.row) {
        struct change change = row_change(e, term.row, run, metric);
        if (change.presence == PRESENT_UNKNOWN && term.row->counts_if_unseen &&
            metric == e->basis.cost && is_compared(e, run) &&
            is_known(change.value) != is_known(change.baseline))
            change.delta = or_zero(change.value) - or_zero(change.baseline);
        return change;
    }
    double baseline = term.sum->baselines[run],
           delta = is_compared(e, run) ? term.sum->deltas[run] : ABSENT;
    return (struct change){PRESENT_IN_BOTH, cost_or_absent(difference(baseline, -or_zero(delta))),
                           cost_or_absent(baseline), delta, false};
}
