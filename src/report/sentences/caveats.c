/* Notes on what the figures rest on. */
#include "base/text.h"
#include "report/fit/labels.h"
#include "report/sentences/story.h"
#include "report/wording.h"

enum {
    MOST_REMARKS = 5
};

/* Rows that cover less of a run than this are worth a note. */
static const double well_covered_pct = 99;

/* From this share of a run, addresses with no name are worth one. */
static const double much_unnamed_pct = 10;

/* Says what the total is not. The reader knows why, and how to do better. */
static void note_own_total(struct notes *notes, const struct evidence *e)
{
    const char *caveat = run_fact(&e->plan.runs[e->plan.baseline], FACT_CAVEAT);
    bool estimated = false, some_wall_time = false, all_wall_time = true;
    for (size_t run = 0; run < e->plan.count; run++) {
        bool is_timed = is_known(run_figure(&e->plan.runs[run], FIGURE_WALL_TIME));
        estimated |= run_has_trait(&e->plan.runs[run], TRAIT_ESTIMATED);
        some_wall_time |= is_timed;
        all_wall_time &= is_timed || e->plan.entries[run].failed;
    }
    struct text text = {.pool = notes->pool};
    bool is_plain = e->basis.kind == BASIS_PROFILED_TIME &&
                    !run_fact(&e->plan.runs[e->plan.baseline], FACT_MEASURE);
    if (is_plain || !caveat)
        SAY(&text, "%s%s is not wall time.",
            metric_is_count(e->basis.cost) ? "The count" : measure_title(notes->pool, e),
            estimated ? ", estimated here from the rows," : "");
    if (caveat && !(is_plain && some_wall_time))
        SAY(&text, "%s", caveat);
    if (estimated && caveat && !is_plain)
        SAY(&text, "The total is estimated from the rows.");
    if (some_wall_time && !all_wall_time)
        SAY(&text, "Only some of these runs have a wall time.");
    NOTE(notes, "%s", text_string(&text));
}

static void note_clock(struct notes *notes, const struct evidence *e)
{
    string_list estimated = {0};
    for (size_t run = 0; e->basis.cost == METRIC_WALL_TIME && run < e->plan.count; run++)
        if (run_has_trait(&e->plan.runs[run], TRAIT_WALL_APPORTIONED))
            VEC_PUSH(notes->pool, estimated, e->plan.runs[run].name);
    if (e->basis.total == FIGURE_SPAN)
        NOTE(notes,
             "A span runs from the first sample to the last, and misses any sleep at either end.");
    if (estimated.count)
        NOTE(notes,
             "The functions' wall times are estimated from their shares%s%s, which understates "
             "serial code in a parallel program.",
             estimated.count < e->plan.count ? " in " : "",
             estimated.count < e->plan.count ? text_list(notes->pool, &estimated, 3) : "");
}

void note_basis(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (e->basis.kind == BASIS_WALL_TIME)
        note_clock(notes, e);
    else if (e->basis.kind != BASIS_SHARE)
        note_own_total(notes, e);
    if (e->basis.cost == METRIC_MAX_TIME)
        NOTE(notes, "Threads slept, so a function's mean time misleads. Changes are explained by "
                    "its slowest thread instead, with waiting left to the remainder.");
    else if (e->basis.threads_slept && e->basis.cost == METRIC_TIME)
        NOTE(notes, "Threads slept, so time overstates parallel functions and understates serial "
                    "ones; the slowest thread's time is the better guide.");
}

static void note_unnamed(struct notes *notes, const struct evidence *e)
{
    struct pool *pool = notes->pool;
    string_list runs = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        double pct = 0;
        VEC_EACH (unnamed, e->unnamed[run])
            pct += unnamed->share_pct;
        if (pct < much_unnamed_pct)
            continue;
        const struct module *module = e->unnamed[run].at[0].module;
        bool is_file = module->kind != MODULE_NONE && module->kind != MODULE_OTHER;
        VEC_PUSH(pool, runs,
                 pool_printf(pool, "%.0f%% of %s%s", pct, e->plan.runs[run].name,
                             is_file ? pool_printf(pool, " (%sin %s)",
                                                   e->unnamed[run].count > 1 ? "mostly " : "",
                                                   module->name)
                                     : ""));
    }
    if (runs.count)
        NOTE(notes,
             "%s %s no name, as the symbols were stripped or not at hand. Any function may lie in "
             "there.",
             text_list(pool, &runs, 3), runs.count > 1 ? "have" : "has");
}

/* A cut can hide the largest change of all. */
static void note_hidden_function(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = notes->pool;
    VEC_EACH (row, d->functions->hot) {
        for (size_t run = 0; run < e->plan.count; run++) {
            struct change change = row_change(e, *row, run, e->basis.cost);
            double known = larger(change.value, change.baseline);
            size_t lacking = is_known(change.value) ? baseline_of(e, run) : run;
            if (is_compared(e, run) && change.presence == PRESENT_UNKNOWN && is_known(known) &&
                e->plan.entries[lacking].is_truncated &&
                e->plan.runs[lacking].repeats.at[0]->symbols.count) {
                NOTE(notes, "The largest such function is %s: %s in %s, and under the cut in %s.",
                     brief_label(pool, d->functions, (*row)->label),
                     amount_text(pool, e, known, PLAIN),
                     e->plan.runs[lacking == run ? baseline_of(e, run) : run].name,
                     e->plan.runs[lacking].name);
                return;
            }
        }
    }
}

static void note_coverage(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    struct pool *pool = notes->pool;
    string_list partial = {0};
    bool any_cut = false;
    for (const struct outcome *outcome = d->ranking.outcomes;
         outcome < d->ranking.outcomes + e->plan.count; outcome++) {
        bool is_cut = run_has_trait(outcome->run, TRAIT_CUT) &&
                      (d->table->contributors.count || outcome->total->listed_pct >= 0);
        if (!outcome->failed && (is_cut || outcome->total->listed_pct < well_covered_pct)) {
            VEC_PUSH(pool, partial,
                     pool_printf(pool, "%.1f%% of %s", or_zero(outcome->total->listed_pct),
                                 outcome->name));
            any_cut |= is_cut;
        }
    }
    if (partial.count)
        NOTE(notes, "The listed functions cover only %s%s", text_list(pool, &partial, 4),
             any_cut ? ". The list was cut, so a function that it lacks is unknown (?), not gone, "
                       "and counts as unlisted."
                     : "; the rest is unlisted, or lost to rounding.");
    if (any_cut)
        note_hidden_function(notes, d);
}

static void note_inputs(struct notes *notes, const struct evidence *e)
{
    struct map said = {0};
    size_t most = notes->list.count + MOST_REMARKS;
    const struct run *baseline = &e->plan.runs[e->plan.baseline];
    for (const struct run *run = e->plan.runs; run < e->plan.runs + e->plan.count; run++) {
        const char *others = run_fact(run, FACT_OTHER_EVENTS);
        if (others && map_add(notes->pool, &said, key_string(others)))
            NOTE(notes, "%s also has %s, which --event can choose.", run->name, others);
        /* Repeats tend to have like remarks, so a run gets one. */
        const char *remark = run_fact(run, FACT_REMARK);
        if (remark && (run_failed(run) || notes->list.count < most) &&
            map_add(notes->pool, &said, key_string(remark)))
            NOTE(notes, "%s", remark);
        if (run_failed(run) && run->baseline_claim > baseline->baseline_claim &&
            plan_has_one_baseline(&e->plan))
            NOTE(notes, "%s failed, so the baseline is %s.", run->name, baseline->name);
    }
}

static void note_missing_spots(struct notes *notes, const struct evidence *e,
                               const struct table *table)
{
    if (!grouping_has_spots(table->grouping))
        return;
    const char *spots = table->grouping == GROUP_LOOP ? "loops" : "source lines of samples";
    bool *has_spots = POOL_ARRAY(notes->pool, bool, e->plan.count);
    VEC_EACH (row, table->rows)
        for (struct cell cell = {0}; (*row)->is_spot && cell_next(e, *row, &cell);)
            has_spots[cell_run(e, cell)] = true;
    string_list without = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        if (!has_spots[run] && !e->plan.entries[run].failed)
            VEC_PUSH(notes->pool, without, e->plan.runs[run].name);
    if (!table->spots.list.count)
        NOTE(notes, "The input has no %s, so the rows are whole functions.", spots);
    else if (without.count)
        NOTE(notes,
             "The input has no %s for %s, so there each function is whole in its \"rest of\" row.",
             spots, text_list(notes->pool, &without, 3));
}

void note_caveats(struct notes *notes, const struct diff *d)
{
    note_missing_spots(notes, d->evidence, d->table);
    note_inputs(notes, d->evidence);
    note_unnamed(notes, d->evidence);
    note_coverage(notes, d);
}
