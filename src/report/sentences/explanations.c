/* Says where each change lies. */
#include "compare/moves.h"
#include "report/fit/labels.h"
#include "report/paths/caller_phrase.h"
#include "report/sentences/story.h"
#include "report/why/reasons.h"
#include "report/wording.h"

/* A second cause is named from this fraction of the first. */
static const double second_cause = 0.2;
/* If the first is under this fraction of the change, the change has no main cause. */
static const double main_cause = 0.15;
/* With more changed runs than this, only the best and the worst are explained. */
static const size_t most_explained = 3;

static const char *describe_function(struct pool *pool, const struct evidence *e,
                                     const struct table *table, size_t run, const struct row *row)
{
    struct change change = row_change(e, row, run, e->basis.cost),
                  rate = row_change(e, row, run, METRIC_GFLOPS);
    const char *detail = row->about->is_unresolved ? NULL : presence_names[change.presence];
    if (rate.value >= 10 && rate.baseline >= 10 && !row->is_runtime)
        detail = pool_printf(pool, "%.0f to %.0f GFLOP/s", rate.baseline, rate.value);
    if (cell_waiting_pct(e, cell_at(e, row, change.delta > 0 ? run : baseline_of(e, run))) > 50)
        detail = "mostly waiting";
    detail = with_main_caller(pool, e, table, row, run, detail);
    return pool_printf(
        pool, "in %s%s (%s%s%s)", span_ends(span_of(row->label), " runtime") ? "the " : "",
        brief_label(pool, table, row->label), amount_text(pool, e, change.delta, SIGNED),
        detail ? ", " : "", detail ? detail : "");
}

static const char *describe_cause(struct pool *pool, const struct evidence *e,
                                  const struct table *table, size_t run, struct term term)
{
    if (term.row)
        return describe_function(pool, e, table, run, term.row);
    const char *where = term.sum->kind == REMAINDER_WAITING ? "in waiting"
                        : term.sum->kind == REMAINDER_UNLISTED
                            ? "in functions that a profile leaves out"
                            : term.sum->name;
    return pool_printf(pool, "%s (%s)", where, amount_text(pool, e, term.sum->deltas[run], SIGNED));
}

struct cause {
    struct term term;
    double size; /* how much it adds in the direction of the change */
};

typedef VEC(struct cause) cause_list;

static int largest_first(const void *a, const void *b)
{
    return ORDER(((const struct cause *)b)->size, ((const struct cause *)a)->size);
}

/* Where no list is cut, what the rows leave over is rounding, or the gap between medians. */
static bool is_real(const struct evidence *e, const struct remainder *remainder, size_t run)
{
    return remainder->kind != REMAINDER_UNLISTED || e->plan.entries[run].is_truncated ||
           e->plan.entries[baseline_of(e, run)].is_truncated;
}

/*
 * Where one run has lost names, its unnamed cost and the unlisted functions that cancel much of it
 * are one term. NULL otherwise.
 */
static const struct remainder *nameless_term(struct pool *pool, const struct evidence *e,
                                             const struct table *table, size_t run)
{
    double unnamed =
        unnamed_cost(&e->unnamed[run], NULL) - unnamed_cost(&e->unnamed[baseline_of(e, run)], NULL);
    double unlisted = VEC_LAST(table->remainders).deltas[run];
    if (unnamed == 0 || !(unlisted / unnamed < -0.5) ||
        VEC_LAST(table->remainders).kind != REMAINDER_UNLISTED)
        return NULL;
    struct remainder *term = POOL_NEW(pool, struct remainder);
    *term = remainder_new(pool, e, "in functions that have no name in one run", REMAINDER_REST);
    term->deltas[run] = unlisted + unnamed;
    return term;
}

static cause_list find_causes(struct pool *pool, const struct evidence *e,
                              const struct table *table, size_t run)
{
    double direction = total_delta(e, run) > 0 ? 1 : -1;
    const struct mover *movers =
        direction > 0 ? table->movers[run].losses : table->movers[run].gains;
    struct move move = find_move(e, table, run);
    const struct remainder *nameless = nameless_term(pool, e, table, run);
    cause_list causes = {0};
    if (nameless)
        VEC_PUSH(pool, causes,
                 (struct cause){{.sum = nameless}, direction * nameless->deltas[run]});
    for (size_t i = 0; i < 2 && movers[i].row; i++) {
        /* Time that only moved counts by what is left of it. */
        const struct row *row = movers[i].row, *partner = row == move.from ? move.to
                                                          : row == move.to ? move.from
                                                                           : NULL;
        double offset = partner ? or_zero(row_change(e, partner, run, e->basis.cost).delta) : 0;
        struct change change = row_change(e, row, run, e->basis.cost);
        if (nameless && row->about->is_unresolved)
            continue;
        if (change.significant ||
            fabs(change.delta) > row_noise(e, or_zero(change.value), or_zero(change.baseline), run))
            VEC_PUSH(
                pool, causes,
                (struct cause){{.row = row},
                               direction * round_noise(movers[i].delta + offset, row->weight)});
    }
    VEC_EACH (remainder, table->remainders)
        if (is_real(e, remainder, run) && !(nameless && remainder->kind == REMAINDER_UNLISTED))
            VEC_PUSH(pool, causes,
                     (struct cause){{.sum = remainder}, direction * remainder->deltas[run]});
    VEC_SORT(causes, largest_first);
    if (causes.count > 1)
        causes.count = causes.at[1].size >= second_cause * causes.at[0].size ? 2 : 1;
    if (causes.count && !(causes.at[0].size > 0))
        causes.count = 0;
    return causes;
}

static double size_of(const struct evidence *e, struct term term, size_t run)
{
    return fabs(term_change(e, term, run, e->basis.cost).delta);
}

static struct explanation locate_change(struct pool *pool, const struct diff *d, size_t run)
{
    const struct evidence *e = d->evidence;
    const struct table *table = grouping_has_spots(d->table->grouping) ? d->functions : d->table;
    bool lists_functions =
        e->totals[run].listed_pct > 0 && e->totals[baseline_of(e, run)].listed_pct > 0;
    cause_list causes =
        lists_functions || (table->contributors.count && !e->basis.has_metric[METRIC_COVERAGE])
            ? find_causes(pool, e, table, run)
            : (cause_list){0};
    struct explanation explanation = {.run = run};
    if (!causes.count)
        return explanation;
    bool has_second = causes.count > 1;
    size_t first =
        has_second && size_of(e, causes.at[1].term, run) > size_of(e, causes.at[0].term, run);
    const char *name = e->plan.runs[run].name, *verb = total_delta(e, run) > 0 ? "loses" : "gains";
    const char *cause = describe_cause(pool, e, table, run, causes.at[first].term);
    if (size_of(e, causes.at[first].term, run) < main_cause * fabs(total_delta(e, run)))
        explanation.sentence =
            pool_printf(pool, "%s %s a little in many places, and most %s.", name, verb, cause);
    else
        explanation.sentence = pool_printf(
            pool, "%s %s most %s%s%s.", name, verb, cause, has_second ? " and " : "",
            has_second ? describe_cause(pool, e, table, run, causes.at[1 - first].term) : "");
    return explanation;
}

static struct explanation explain(struct pool *pool, const struct diff *d, size_t run,
                                  size_t most_reasons)
{
    struct explanation explanation = locate_change(pool, d, run);
    if (explanation.sentence && !grouping_is_coarse(d->table->grouping))
        explanation.reasons = reasons_for_change(pool, d, run, most_reasons);
    return explanation;
}

struct explanation explain_change(struct pool *pool, const struct diff *d, size_t run)
{
    return explain(pool, d, run, 1);
}

/* How many reasons each of so many explanations has room for, on one screen. */
static size_t reasons_for_each(const struct evidence *e, size_t changed)
{
    return changed == 1 ? 2 : changed <= most_explained || plan_has_one_baseline(&e->plan);
}

explanation_list explain_changes(struct pool *pool, const struct diff *d)
{
    id_list changed = {0};
    VEC_EACH (run, d->ranking.order) {
        enum verdict verdict = d->ranking.outcomes[*run].change.verdict;
        if (verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER)
            VEC_PUSH(pool, changed, *run);
    }
    explanation_list explanations = {0};
    VEC_EACH (run, changed) {
        bool is_extreme =
            run == (total_delta(d->evidence, *run) > 0 ? &VEC_LAST(changed) : changed.at);
        if (changed.count > most_explained && !is_extreme &&
            plan_has_one_baseline(&d->evidence->plan))
            continue;
        struct explanation explanation =
            explain(pool, d, *run, reasons_for_each(d->evidence, changed.count));
        if (explanation.sentence)
            VEC_PUSH(pool, explanations, explanation);
    }
    if (d->ranking.order.count && plan_has_one_baseline(&d->evidence->plan)) {
        size_t winner = d->ranking.order.at[0];
        const char *gain = remaining_gain(pool, d, winner);
        if (gain)
            VEC_PUSH(pool, explanations, (struct explanation){.run = winner, .sentence = gain});
    }
    return explanations;
}
