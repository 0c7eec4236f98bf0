/* Calls all finders. The short finders, which mostly note limits of the inputs, are here too. */
#include "compare/findings/finders.h"
#include "compare/precision.h"
#include "compare/table.h"
#include "match/functions/categories.h"

/* A run gets a note if its listed functions cover less of it than this. */
static const double well_covered_pct = 99;
/* A run gets a note if addresses with no name have this share of it. */
static const double much_unnamed_pct = 10;
/* Beyond this change, the noise of a single measurement no longer matters to the verdict. */
static const double beyond_noise_pct = 25;
/* A smaller gap between two percentages is lost in their rounding. */
static const double least_gap_pct = 0.5;

struct search search_run(struct search s, size_t run)
{
    s.run = run;
    s.baseline = baseline_of(s.e, run);
    s.own = &s.e->plan.runs[run];
    s.base = &s.e->plan.runs[s.baseline];
    s.change = &s.d->ranking.outcomes[run].change;
    return s;
}

static void for_each_run(struct search s, finder *find)
{
    for (size_t run = 0; run < s.e->plan.count; run++)
        find(search_run(s, run));
}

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

/* Tells whether a count differs from the baseline's, and notes that unless it is a parameter. */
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
        /* A runtime or the kernel is shown as one row, so its functions need no names. */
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

static bool lists_functions(const struct run *run)
{
    VEC_EACH (profile, run->repeats)
        if ((*profile)->symbols.count)
            return true;
    return false;
}

static void find_short_list(struct search s)
{
    double pct = s.e->totals[s.run].listed_pct;
    bool has_table = s.d->table->contributors.count;
    if (has_failed(s))
        return;
    if (has_table && !lists_functions(s.own))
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
                s.e->plan.entries[lacking.run].is_truncated && lists_functions(lacking.own)) {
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

static void find_outlier(struct search s)
{
    const struct total *total = &s.e->totals[s.run];
    for (size_t repeat = 0; repeat < s.own->repeats.count; repeat++) {
        const struct profile *profile = s.own->repeats.at[repeat];
        if (profile->figures[s.e->basis.total] == total->outlier)
            ADD_NOTE(s, "outlier", number_value("repeat", (double)repeat + 1),
                     text_value("input", profile->facts[FACT_INPUT]),
                     number_value("cost", total->outlier),
                     number_value("median_cost", total->value));
    }
}

/* Finds what weakens a run's verdict, and what would settle it. */
static void find_doubts(struct search s)
{
    const struct total *before = &s.e->totals[s.baseline], *after = &s.e->totals[s.run];
    const struct judgement *change = s.change;
    double fewest = (double)at_most(before->repeats.count, after->repeats.count);
    /* A recording that ran out of time has left better advice in a remark. */
    if (change->doubt == DOUBT_REPEATS && !run_has_remark(s.own, "out_of_time try_lockstep"))
        ADD_NOTE(s, "repeats_vary", number_value("repeats_needed", fmax(2 * fewest, LEAST_ROUNDS)));
    else if (change->doubt == DOUBT_NOISE)
        ADD_NOTE(s, "within_error", number_value("error_cost", change->noise));
    else if (change->doubt == DOUBT_PARTS)
        ADD_NOTE(s, "different_parts", number_value("before", before->parts),
                 number_value("after", after->parts));
    else if (change->doubt == DOUBT_SPANS)
        ADD_NOTE(s, "spans_disagree", NO_VALUES);

    if (change->may_be_chance)
        ADD_NOTE(s, "may_be_chance", NO_VALUES);
    /* Users would be puzzled if the totals shown differ by an amount outside the interval. */
    double pct_of_totals = percent(change->delta, before->value);
    if (pct_of_totals < change->interval_pct.low - least_gap_pct ||
        pct_of_totals > change->interval_pct.high + least_gap_pct)
        ADD_NOTE(s, "medians_differ", NO_VALUES);

    double error_pct = percent(change->noise, before->value);
    if (change->verdict == VERDICT_TIE && error_pct > s.d->ranking.threshold)
        ADD_NOTE(s, "imprecise_tie", number_value("error_pct", error_pct));
    find_outlier(s);
}

/* Tells whether the threshold alone decided a verdict, so that more repeats could overturn it. */
static bool is_close(const struct judgement *change)
{
    return change->rule == RULE_THRESHOLD && !change->doubt &&
           fabs(change->delta_pct) < beyond_noise_pct;
}

static void find_too_few_repeats(struct search s)
{
    const struct evidence *e = s.e;
    bool is_in_doubt = false, has_repeats = false;
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct lead *lead = &s.d->leads[run];
        is_in_doubt |= is_compared(e, run) && is_close(&s.d->ranking.outcomes[run].change);
        is_in_doubt |= plan_has_one_baseline(&e->plan) && lead->runner_up != NO_INDEX &&
                       is_close(&lead->margin);
        has_repeats |= e->totals[run].repeats.count > 1;
    }
    /* The note on an imprecise tie gives a wider limit, and already asks for repeats. */
    if (!is_in_doubt || findings_have(&s.d->notes, "imprecise_tie", NO_INDEX))
        return;
    struct finding_value threshold = number_value("threshold_pct", s.d->ranking.threshold);
    if (!has_repeats && e->basis.kind == BASIS_EVENTS &&
        run_figure(&e->plan.runs[e->plan.baseline], FIGURE_SAMPLING_ERROR) == 0)
        ADD_NOTE(s, "exact_counts", threshold);
    else
        ADD_NOTE(s, has_repeats ? "few_repeats" : "measured_once", threshold,
                 number_value("repeats_needed", LEAST_ROUNDS));
}

/* Time off the CPU may be sleep or a busy machine. One recording cannot tell, but repeats can. */
static void find_time_off_cpu(struct search s)
{
    double delta = s.d->functions->remainders.at[0].deltas[s.run];
    if (s.e->basis.cost == METRIC_WALL_TIME && verdict_is_change(s.change->verdict) &&
        s.change->rule != RULE_INTERVAL && delta / s.change->delta > 0.5 &&
        !findings_have(&s.d->causes, "imbalance", s.run))
        ADD_NOTE(s, "change_off_cpu", number_value("delta", delta));
}

static void find_inlining(struct search s)
{
    struct move move = find_move(s.e, s.d->functions, s.run);
    if (move.from)
        ADD_CAUSE(s, "inlining", text_value("function", move.to->label),
                  number_value("delta", cost_change(s, move.to).delta),
                  text_value("from_function", move.from->label),
                  number_value("from_delta", cost_change(s, move.from).delta));
}

static bool is_clearly_more(struct search s, double more, double less)
{
    return percent(more - less, more) >= s.d->ranking.threshold;
}

/* Finds the two runs whose order by profiled time is most at odds with their order by wall time. */
static void find_flipped_order(struct search s)
{
    const struct evidence *e = s.e;
    if (e->basis.kind != BASIS_WALL_TIME || e->basis.cost == METRIC_WALL_TIME ||
        !plan_has_one_baseline(&e->plan))
        return;
    size_t busiest = NO_INDEX, faster = NO_INDEX;
    double most = 0, widest = 0;
    VEC_EACH (run, s.d->ranking.order) {
        double profiled = run_figure(&e->plan.runs[*run], FIGURE_PROFILED_TIME);
        if (e->plan.entries[*run].failed || !is_known(profiled))
            continue;
        if (profiled > most) {
            most = profiled;
            busiest = *run;
        } else if (most - profiled > widest && is_clearly_more(s, most, profiled) &&
                   is_clearly_more(s, e->totals[*run].value, e->totals[busiest].value)) {
            widest = most - profiled;
            faster = busiest;
            s = search_run(s, *run);
        }
    }
    if (faster == NO_INDEX)
        return;
    double profiled = run_figure(s.own, FIGURE_PROFILED_TIME);
    ADD_NOTE(s, "flipped_order", text_value("other_run", e->plan.runs[faster].name),
             number_value("cost", profiled), number_value("other_cost", profiled + widest),
             number_value("outside_cost", difference(e->totals[s.run].value, profiled)));
}

/* Finds what weakens the verdict on a history's newest point. */
static void find_history_doubt(struct search s)
{
    const struct total *level = &s.e->totals[s.baseline];
    if (!is_compared(s.e, s.run))
        return;
    if (s.change->rule == RULE_THRESHOLD)
        ADD_NOTE(s, "short_series", number_value("threshold_pct", s.d->ranking.threshold));
    else if (s.change->precedents)
        ADD_NOTE(s, "usual_speed", number_value("count", (double)s.change->precedents),
                 number_value("points", (double)level->repeats.count),
                 text_value("speed", s.change->delta > 0 ? "slow" : "fast"));
    else if (s.change->rule == RULE_HISTORY && s.change->doubt == DOUBT_NOISE)
        ADD_NOTE(s, "noisy_series",
                 number_value("error_pct", percent(s.change->noise, level->value)));
}

static struct lead find_lead(struct search s, const uint32_t *run)
{
    const struct ranking *ranking = &s.d->ranking;
    const uint32_t *next = run + 1;
    if (!is_first_in_group(s.e, ranking, run) || run == &VEC_LAST(ranking->order) ||
        is_first_in_group(s.e, ranking, next) || !ranking->outcomes[*next].rank)
        return (struct lead){.runner_up = NO_INDEX};
    return (struct lead){*next, judge_runs(s.pool, s.e, *next, *run),
                         ranking_rivals(s.pool, s.e, ranking, *run)};
}

void find_causes_and_notes(struct pool *pool, struct diff *d)
{
    struct search s = {pool, d, d->evidence, .run = NO_INDEX};
    d->leads = POOL_ARRAY(pool, struct lead, s.e->plan.count);
    d->main_terms = POOL_ARRAY(pool, struct main_terms, s.e->plan.count);
    d->reasons = POOL_ARRAY(pool, reason_list, s.e->plan.count);
    VEC_EACH (run, d->ranking.order) {
        d->leads[*run] = find_lead(s, run);
        d->main_terms[*run] = find_main_terms(search_run(s, *run));
    }

    for_each_run(s, find_remarks);
    for_each_run(s, find_different_settings);
    for_each_run(s, find_missing_names);
    for_each_run(s, find_short_list);
    if (findings_have(&d->notes, "truncated", NO_INDEX))
        find_hidden_function(s);
    for_each_run(s, find_missing_hotspots);
    find_limits_of_basis(s);
    find_limits_of_paths(s);
    for_each_run(s, find_lost_samples);
    if (is_ranked(s.e)) {
        for_each_run(s, find_doubts);
        find_too_few_repeats(s);
    }

    find_imbalance(s);
    for_each_run(s, find_time_off_cpu);
    for_each_run(s, find_reasons);
    find_vector_headroom(s);
    for_each_run(s, find_inlining);
    find_flipped_order(s);

    /* The plan's own findings come last, because they may drop others that do not suit it. */
    if (s.e->plan.kind == PLAN_RANKING) {
        find_parameter_effects(s);
    } else if (s.e->plan.kind == PLAN_SCALING) {
        find_scaling_limits(s);
    } else if (s.e->plan.has_levels) {
        /* A history's baseline has earlier points as repeats, so advice on repeats is wrong. */
        findings_drop(&d->notes, "outlier repeats_vary few_repeats measured_once within_error "
                                 "imprecise_tie medians_differ");
        for_each_run(s, find_history_doubt);
    }
}
