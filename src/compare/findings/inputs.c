/* Finds what limits a comparison of these inputs. */
#include "compare/findings/findings.h"
#include "match/functions/categories.h"

/* Rows that cover less of a run than this are worth a note. */
static const double well_covered_pct = 99;
/* From this share of a run, addresses with no name are worth a note. */
static const double much_unnamed_pct = 10;

/* Repeats tend to have the same remarks, so a run keeps the first of each kind. */
static void copy_remarks(struct pool *pool, struct diff *d, size_t run)
{
    finding_list own = {0};
    VEC_EACH (profile, d->evidence->plan.runs[run].repeats)
        VEC_EACH (remark, (*profile)->remarks)
            if (!findings_have(&own, remark->kind, NO_INDEX))
                VEC_PUSH(pool, own, *remark);
    VEC_EACH (remark, own) {
        remark->run = run;
        VEC_PUSH(pool, d->notes, *remark);
    }
}

void find_remarks(struct pool *pool, struct diff *d)
{
    const struct plan *plan = &d->evidence->plan;
    for (size_t run = 0; run < plan->count; run++) {
        const struct run *own = &plan->runs[run];
        copy_remarks(pool, d, run);
        if (run_fact(own, FACT_REMARK))
            ADD_NOTE(pool, d, "remark", run, text_value("text", run_fact(own, FACT_REMARK)));
        if (run_figure(own, FIGURE_PARTS) > 1)
            ADD_NOTE(pool, d, "parts", run, number_value("parts", run_figure(own, FIGURE_PARTS)));
        if (run_fact(own, FACT_OTHER_EVENTS))
            ADD_NOTE(pool, d, "other_events", run,
                     text_value("events", run_fact(own, FACT_OTHER_EVENTS)));
        if (own == d->evidence->failed_baseline)
            ADD_NOTE(pool, d, plan->count == 2 ? "baseline_mended" : "baseline_failed", run,
                     NO_VALUES);
    }
}

static void compare_fact(struct pool *pool, struct diff *d, size_t run, enum fact fact,
                         const char *kind)
{
    const struct evidence *e = d->evidence;
    const char *before = run_fact(&e->plan.runs[baseline_of(e, run)], fact);
    const char *after = run_fact(&e->plan.runs[run], fact);
    if (before && after && strcmp(before, after) != 0)
        ADD_NOTE(pool, d, kind, run, text_value("before", before), text_value("after", after));
}

/* A count that the user varied on purpose, as a parameter, needs no note. */
static bool compare_count(struct pool *pool, struct diff *d, size_t run, enum figure figure,
                          const char *kind)
{
    const struct evidence *e = d->evidence;
    double before = run_figure(&e->plan.runs[baseline_of(e, run)], figure);
    double after = run_figure(&e->plan.runs[run], figure);
    if (!is_known(before) || !is_known(after) || before == after)
        return false;
    /* Sampling may or may not catch a launcher or a helper thread, which adds one to the count. */
    if (is_known(run_figure(&e->plan.runs[run], FIGURE_SAMPLES)) && fabs(before - after) == 1 &&
        fmin(before, after) > 1)
        return true;
    if (!parameters_get(&e->plan.runs[run].parameters, figure_keys[figure]))
        ADD_NOTE(pool, d, kind, run, number_value("before", before), number_value("after", after));
    return true;
}

void find_different_settings(struct pool *pool, struct diff *d)
{
    for (size_t run = 0; run < d->evidence->plan.count; run++) {
        if (!is_compared(d->evidence, run))
            continue;
        compare_fact(pool, d, run, FACT_HOST, "different_machine");
        compare_fact(pool, d, run, FACT_PROCESSOR, "different_processor");
        /* More processes bring more threads, so one note is enough. */
        if (!compare_count(pool, d, run, FIGURE_PROCESSES, "different_processes"))
            compare_count(pool, d, run, FIGURE_THREADS, "different_threads");
    }
}

/* A parallel runtime is shown as one row, so its functions need no names. */
static bool is_runtime(const struct module *module)
{
    return span_in(span_of(module->category), CATEGORY_OPENMP " " CATEGORY_MPI " " CATEGORY_KERNEL);
}

void find_missing_names(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    for (size_t run = 0; run < e->plan.count; run++) {
        double pct = 0;
        const struct module *largest = NULL;
        VEC_EACH (unnamed, e->unnamed[run]) {
            if (is_runtime(unnamed->module))
                continue;
            pct += unnamed->share_pct;
            largest = largest ? largest : unnamed->module;
        }
        /* A reader that knows why the names are missing has said so itself. */
        if (!largest || pct < much_unnamed_pct || findings_have(&d->notes, "unnamed", run))
            continue;
        bool is_file = largest->kind != MODULE_NONE && largest->kind != MODULE_OTHER;
        ADD_NOTE(pool, d, "missing_names", run, number_value("share_pct", round_ratio(pct)),
                 text_value("module", is_file ? largest->name : NULL));
    }
}

/* A truncated list can hide the largest change of all. */
static void find_hidden_function(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    VEC_EACH (row, d->functions->hot) {
        for (size_t run = 0; run < e->plan.count; run++) {
            struct change change = row_change(e, *row, run, e->basis.cost);
            double cost = larger(change.value, change.baseline);
            size_t listing = is_known(change.value) ? run : baseline_of(e, run);
            size_t lacking = is_known(change.value) ? baseline_of(e, run) : run;
            if (is_compared(e, run) && change.presence == PRESENT_UNKNOWN && is_known(cost) &&
                e->plan.entries[lacking].is_truncated &&
                e->plan.runs[lacking].repeats.at[0]->symbols.count) {
                ADD_NOTE(pool, d, "hidden_function", lacking, text_value("function", (*row)->label),
                         text_value("other_run", e->plan.runs[listing].name),
                         number_value("other_cost", cost));
                return;
            }
        }
    }
}

static bool lists_functions(const struct run *run)
{
    VEC_EACH (profile, run->repeats)
        if ((*profile)->symbols.count)
            return true;
    return false;
}

void find_short_lists(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    bool any_truncated = false;
    for (size_t run = 0; run < e->plan.count; run++) {
        double pct = e->totals[run].listed_pct;
        if (e->plan.entries[run].failed)
            continue;
        if (d->table->contributors.count && !lists_functions(&e->plan.runs[run])) {
            ADD_NOTE(pool, d, "no_profile", run, NO_VALUES);
        } else if (run_has_trait(&e->plan.runs[run], TRAIT_TRUNCATED) &&
                   (d->table->contributors.count || is_known(pct))) {
            ADD_NOTE(pool, d, "truncated", run, number_value("listed_pct", or_zero(pct)));
            any_truncated = true;
        } else if (pct < well_covered_pct) {
            ADD_NOTE(pool, d, "partly_listed", run, number_value("listed_pct", pct));
        }
    }
    if (any_truncated)
        find_hidden_function(pool, d);
}

void find_missing_hotspots(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (!grouping_has_hotspots(d->table->grouping))
        return;
    bool *has_hotspots = POOL_ARRAY(pool, bool, e->plan.count);
    VEC_EACH (row, d->table->rows)
        for (struct cell cell = {0}; (*row)->is_hotspot && cell_next(e, *row, &cell);)
            has_hotspots[cell_run(e, cell)] = true;
    for (size_t run = 0; run < e->plan.count; run++)
        if (!has_hotspots[run] && !e->plan.entries[run].failed)
            ADD_NOTE(pool, d, d->table->grouping == GROUP_LOOP ? "no_loops" : "no_lines", run,
                     NO_VALUES);
}

static void find_own_total(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    bool is_estimated = false;
    size_t timed = 0, ranked = 0;
    for (size_t run = 0; run < e->plan.count; run++) {
        is_estimated |= run_has_trait(&e->plan.runs[run], TRAIT_ESTIMATED);
        if (e->plan.entries[run].failed)
            continue;
        ranked++;
        bool is_timed = is_known(run_figure(&e->plan.runs[run], FIGURE_WALL_TIME));
        timed += is_timed;
        if (is_timed && run_has_trait(&e->plan.runs[run], TRAIT_USER_ONLY))
            ADD_NOTE(pool, d, "kernel_not_counted", run, NO_VALUES);
    }
    ADD_NOTE(pool, d, "not_wall_time", NO_INDEX, text_value("measure", e->basis.measure),
             number_value("estimated", is_estimated),
             number_value("runs_with_wall_time", (double)timed));
    for (size_t run = 0; run < e->plan.count && timed && timed < ranked; run++)
        if (!e->plan.entries[run].failed &&
            !is_known(run_figure(&e->plan.runs[run], FIGURE_WALL_TIME)))
            ADD_NOTE(pool, d, "no_wall_time", run, NO_VALUES);
}

/* Finds where the total, or the cost of a function, is not what a reader would take it for. */
void find_limits_of_basis(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (e->basis.kind != BASIS_WALL_TIME && is_ranked(e))
        find_own_total(pool, d);
    if (e->basis.total == FIGURE_SPAN)
        ADD_NOTE(pool, d, "ranked_by_span", NO_INDEX, NO_VALUES);
    for (size_t run = 0; e->basis.cost == METRIC_WALL_TIME && run < e->plan.count; run++)
        if (run_has_trait(&e->plan.runs[run], TRAIT_WALL_APPORTIONED))
            ADD_NOTE(pool, d, "wall_time_apportioned", run, NO_VALUES);
    if (e->basis.threads_slept && e->basis.cost == METRIC_TIME)
        ADD_NOTE(pool, d, "threads_slept", NO_INDEX, NO_VALUES);
}
