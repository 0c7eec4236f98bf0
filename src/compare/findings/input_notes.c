/* Notes what the inputs lack, and how the conditions of a run differ from its baseline's. */
#include "compare/findings/finders.h"
#include "match/functions/categories.h"

/* A run gets a note if its listed functions add up to less than this percentage. */
static const double well_covered_pct = 99;
/* A run gets a note if samples without a symbol make up this percentage of it. */
static const double much_unnamed_pct = 10;

static bool has_failed(struct search s)
{
    return s.e->plan.entries[s.run].failed;
}

/* Repeats tend to have the same remarks, so a run keeps only the first remark of each kind. */
static void find_remarks(struct search s)
{
    struct map kinds = {0};
    VEC_EACH (profile, s.own->repeats) {
        VEC_EACH (remark, (*profile)->remarks) {
            if (map_add(s.pool, &kinds, key_string(remark->kind))) {
                VEC_PUSH(s.pool, s.d->notes, *remark);
                VEC_LAST(s.d->notes).run = s.run;
            }
        }
    }
    if (run_fact(s.own, FACT_REMARK))
        ADD_NOTE(s, "remark", text_value("text", run_fact(s.own, FACT_REMARK)));
    if (run_figure(s.own, FIGURE_PARTS) > 1)
        ADD_NOTE(s, "parts", number_value("parts", run_figure(s.own, FIGURE_PARTS)));
    if (run_fact(s.own, FACT_OTHER_EVENTS))
        ADD_NOTE(s, "other_events", text_value("events", run_fact(s.own, FACT_OTHER_EVENTS)));
    if (s.own == s.e->failed_baseline)
        ADD_NOTE(s, s.e->plan.count == 2 ? "baseline_mended" : "baseline_failed", NO_VALUES);
}

static void compare_fact(struct search s, enum fact fact, const char *kind)
{
    const char *before = run_fact(s.base, fact), *after = run_fact(s.own, fact);
    if (before && after && strcmp(before, after) != 0)
        ADD_NOTE(s, kind, text_value("before", before), text_value("after", after));
}

/*
 * Tells whether the number of threads or processes differs from the baseline's. The difference gets
 * a note, unless the user varied that number on purpose, as a parameter.
 */
static bool compare_count(struct search s, enum figure figure, const char *kind)
{
    double before = run_figure(s.base, figure), after = run_figure(s.own, figure);
    if (!is_known(before + after) || before == after)
        return false;
    /* Sampling may or may not catch a launcher or a helper thread, which adds one to the count. */
    bool may_be_helper = is_known(run_figure(s.own, FIGURE_SAMPLES)) && fabs(before - after) == 1 &&
                         fmin(before, after) > 1;
    if (!may_be_helper && !parameters_get(&s.own->parameters, figure_keys[figure]))
        ADD_NOTE(s, kind, number_value("before", before), number_value("after", after));
    return true;
}

static void find_different_settings(struct search s)
{
    if (!is_compared(s.e, s.run))
        return;
    compare_fact(s, FACT_HOST, "different_machine");
    compare_fact(s, FACT_PROCESSOR, "different_processor");
    /* More processes bring more threads, so one note is enough. */
    if (!compare_count(s, FIGURE_PROCESSES, "different_processes"))
        compare_count(s, FIGURE_THREADS, "different_threads");
}

static void find_missing_names(struct search s)
{
    double pct = 0;
    const struct module *largest = NULL;
    VEC_EACH (unnamed, s.e->unnamed[s.run]) {
        /*
         * Reports show OpenMP, MPI and the kernel as one row each, so missing symbols in them are
         * not worth a note.
         */
        if (span_in(span_of(unnamed->module->category),
                    CATEGORY_OPENMP " " CATEGORY_MPI " " CATEGORY_KERNEL))
            continue;
        pct += unnamed->share_pct;
        largest = largest ? largest : unnamed->module;
    }
    /* A reader that knows why the names are missing has left a remark of its own. */
    if (!largest || pct < much_unnamed_pct || run_has_remark(s.own, "unnamed"))
        return;
    bool is_file = largest->kind != MODULE_NONE && largest->kind != MODULE_OTHER;
    ADD_NOTE(s, "missing_names", number_value("share_pct", round_ratio(pct)),
             text_value("module", is_file ? largest->name : NULL));
}

static void find_short_list(struct search s)
{
    double pct = s.e->totals[s.run].listed_pct;
    bool has_table = s.d->table->contributors.count;
    if (has_failed(s))
        return;
    if (has_table && !s.e->plan.entries[s.run].has_rows)
        ADD_NOTE(s, "no_profile", NO_VALUES);
    else if (run_has_trait(s.own, TRAIT_TRUNCATED) && (has_table || is_known(pct)))
        ADD_NOTE(s, "truncated", number_value("listed_pct", or_zero(pct)));
    else if (pct < well_covered_pct)
        ADD_NOTE(s, "partly_listed", number_value("listed_pct", pct));
}

/* Names the heaviest function that a truncated list lacks, as it may hide the largest change. */
static void find_hidden_function(struct search s)
{
    VEC_EACH (row, s.d->functions->hot) {
        for (size_t run = 0; run < s.e->plan.count; run++) {
            s = search_run(s, run);
            struct change change = cost_change(s, *row);
            double cost = larger(change.value, change.baseline);
            const struct run *listing = is_known(change.value) ? s.own : s.base;
            struct search lacking = search_run(s, is_known(change.value) ? s.baseline : run);
            if (is_compared(s.e, run) && change.presence == PRESENT_UNKNOWN && is_known(cost) &&
                s.e->plan.entries[lacking.run].is_truncated &&
                s.e->plan.entries[lacking.run].has_rows) {
                ADD_NOTE(lacking, "hidden_function", text_value("function", (*row)->label),
                         text_value("other_run", listing->name), number_value("other_cost", cost));
                return;
            }
        }
    }
}

static void find_missing_hotspots(struct search s)
{
    const struct table *table = s.d->table;
    if (!grouping_has_hotspots(table->grouping) || has_failed(s))
        return;
    VEC_EACH (row, table->rows)
        if ((*row)->is_hotspot && cell_at(s.e, *row, s.run).count)
            return;
    ADD_NOTE(s, table->grouping == GROUP_LOOP ? "no_loops" : "no_lines", NO_VALUES);
}

static bool has_wall_time(struct search s)
{
    return !has_failed(s) && is_known(run_figure(s.own, FIGURE_WALL_TIME));
}

static void find_uncounted_kernel(struct search s)
{
    if (has_wall_time(s) && run_has_trait(s.own, TRAIT_USER_ONLY))
        ADD_NOTE(s, "kernel_not_counted", NO_VALUES);
}

static void find_missing_wall_time(struct search s)
{
    if (!has_failed(s) && !has_wall_time(s))
        ADD_NOTE(s, "no_wall_time", NO_VALUES);
}

/* Notes that the runs are not ranked by wall time, and which runs are the reason for that. */
static void find_other_total(struct search s)
{
    bool is_estimated = false;
    double timed = 0;
    for (size_t run = 0; run < s.e->plan.count; run++) {
        is_estimated |= run_has_trait(&s.e->plan.runs[run], TRAIT_ESTIMATED);
        timed += has_wall_time(search_run(s, run));
    }
    for_each_run(s, find_uncounted_kernel);
    ADD_NOTE(s, "not_wall_time", text_value("measure", s.e->basis.measure),
             number_value("estimated", is_estimated), number_value("runs_with_wall_time", timed));
    if (timed > 0)
        for_each_run(s, find_missing_wall_time);
}

static void find_apportioned_time(struct search s)
{
    if (s.e->basis.cost == METRIC_WALL_TIME && run_has_trait(s.own, TRAIT_WALL_APPORTIONED))
        ADD_NOTE(s, "wall_time_apportioned", NO_VALUES);
}

/* Finds where the total, or the cost of a function, is not what a user would take it for. */
static void find_limits_of_basis(struct search s)
{
    const struct basis *basis = &s.e->basis;
    if (basis->kind != BASIS_WALL_TIME && is_ranked(s.e))
        find_other_total(s);
    if (basis->total == FIGURE_SPAN)
        ADD_NOTE(s, "ranked_by_span", NO_VALUES);
    for_each_run(s, find_apportioned_time);
    if (basis->threads_slept && basis->cost == METRIC_TIME)
        ADD_NOTE(s, "threads_slept", NO_VALUES);
}

static void find_lost_samples(struct search s)
{
    double lost = 0, kept = 0;
    VEC_EACH (profile, s.own->repeats) {
        lost += or_zero((*profile)->figures[FIGURE_LOST_SAMPLES]);
        kept += (*profile)->symbols.count ? (*profile)->figures[FIGURE_SAMPLES] : 0;
    }
    /* A reader that knows why samples are missing has left a remark of its own. */
    if (run_has_trait(s.own, TRAIT_UNDERCOUNTED) &&
        !run_has_remark(s.own, "setuid throttled overwritten stopped_early"))
        ADD_NOTE(s, "lost_samples", NO_VALUES);
    else if (lost > 0)
        ADD_NOTE(s, "lost_samples", number_value("count", lost),
                 number_value("share_pct", percent(lost, lost + kept)));
}

void find_limits_of_inputs(struct search s)
{
    for_each_run(s, find_remarks);
    for_each_run(s, find_different_settings);
    for_each_run(s, find_missing_names);
    for_each_run(s, find_short_list);
    if (findings_have(&s.d->notes, "truncated", NO_INDEX))
        find_hidden_function(s);
    for_each_run(s, find_missing_hotspots);
    find_limits_of_basis(s);
    find_limits_of_paths(s);
    for_each_run(s, find_lost_samples);
}
