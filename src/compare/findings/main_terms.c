/* Chooses the one or two terms of a table that a sentence names for a run's change in total. */
#include "compare/findings/finders.h"
#include "compare/paths/paths.h"

/* A sentence names a second cause of a change only if it is this fraction of the first. */
static const double least_second = 0.2;
/* A term under this fraction of the change explains nothing, even if no other is larger. */
static const double least_term = 0.05;
/* A change is diffuse if its largest term is under this fraction of it. */
static const double least_main = 0.15;

struct candidate {
    struct term term;
    double size; /* The size is positive if the term moves the same way as the total. */
};

typedef VEC(struct candidate) candidate_list;

static int largest_first(const void *a, const void *b)
{
    return ORDER(((const struct candidate *)b)->size, ((const struct candidate *)a)->size);
}

/*
 * With few repeats even a real change can fail its t-test, so a row that has half of the change in
 * total only needs to exceed the error of sampling and rounding.
 */
bool stands_out(struct search s, const struct row *row)
{
    struct change change = cost_change(s, row);
    bool is_tested = row->tests && is_known(row->tests[s.run].p_value);
    if (change.significant)
        return true;
    if (is_tested && fabs(change.delta) < fabs(total_delta(s.e, s.run)) / 2)
        return false;
    return exceeds_noise(s.e, change, s.run);
}

/*
 * If only one run has symbols for some code, the code's cost seems to move between the "[unknown]"
 * rows and the unlisted remainder, which holds the named functions that the other run lacks.
 * Returns the sum of the two changes as one term, or NULL if they do not largely cancel.
 */
static const struct remainder *nameless_term(struct search s, const struct remainder *unlisted)
{
    double unnamed =
        unnamed_cost(&s.e->unnamed[s.run], NULL) - unnamed_cost(&s.e->unnamed[s.baseline], NULL);
    if (unnamed == 0 || unlisted->kind != REMAINDER_UNLISTED ||
        unlisted->deltas[s.run] / unnamed >= -0.5)
        return NULL;
    struct remainder *term = POOL_NEW(s.pool, struct remainder);
    *term = remainder_new(s.pool, s.e, "[unknown]", REMAINDER_REST);
    term->deltas[s.run] = unlisted->deltas[s.run] + unnamed;
    return term;
}

/* Where inlining moved time between two functions, only the sum of their changes counts. */
static double net_delta(struct search s, struct mover mover, struct move move)
{
    if (mover.row != move.from && mover.row != move.to)
        return mover.delta;
    const struct row *partner = mover.row == move.from ? move.to : move.from;
    return round_noise(mover.delta + or_zero(cost_change(s, partner).delta), mover.row->weight);
}

static struct change change_of(struct search s, struct term term)
{
    return term_change(s.e, term, s.run, s.e->basis.cost);
}

static void add_candidate(struct search s, candidate_list *list, struct term term, double delta)
{
    VEC_PUSH(s.pool, *list, (struct candidate){term, total_delta(s.e, s.run) > 0 ? delta : -delta});
}

static candidate_list list_candidates(struct search s, const struct table *table)
{
    const struct movers *both = &table->movers[s.run];
    const struct mover *movers = total_delta(s.e, s.run) > 0 ? both->losses : both->gains;
    const struct remainder *nameless = nameless_term(s, &table->unattributed);
    struct term kernel = {.sum = table->kernel};
    candidate_list list = {0};
    if (nameless)
        add_candidate(s, &list, (struct term){.sum = nameless}, nameless->deltas[s.run]);
    if (kernel.sum && exceeds_noise(s.e, change_of(s, kernel), s.run))
        add_candidate(s, &list, kernel, kernel.sum->deltas[s.run]);
    struct move move = find_move(s.e, table, s.run);
    for (size_t i = 0; i < 2 && movers[i].row; i++) {
        const struct row *row = movers[i].row;
        bool is_in_sum =
            (nameless && row->about->is_unresolved) || (kernel.sum && row_is_kernel(row));
        if (!is_in_sum && stands_out(s, row))
            add_candidate(s, &list, (struct term){.row = row}, net_delta(s, movers[i], move));
    }
    /*
     * A remainder is not tested against noise. If the largest change of a row is only noise, a
     * remainder that changed even less must not be named as the cause.
     */
    double noisy = movers[0].row && !stands_out(s, movers[0].row) ? fabs(movers[0].delta) : 0;
    /*
     * The cost that no row lists can be a cause only if a run's list of functions is truncated.
     * Otherwise it comes from rounding, or from medians that do not add up.
     */
    bool has_unlisted = !nameless && (s.e->plan.entries[s.run].is_truncated ||
                                      s.e->plan.entries[s.baseline].is_truncated);
    VEC_EACH (listed, table->remainders) {
        /*
         * A row that a run lacks, but may only be hiding, has no sure change and cannot be named as
         * a cause. `unattributed` is the unlisted remainder with such rows included.
         */
        const struct remainder *sum =
            listed->kind == table->unattributed.kind ? &table->unattributed : listed;
        if ((has_unlisted || sum->kind != REMAINDER_UNLISTED) && fabs(sum->deltas[s.run]) >= noisy)
            add_candidate(s, &list, (struct term){.sum = sum}, sum->deltas[s.run]);
    }
    VEC_SORT(list, largest_first);
    return list;
}

struct main_terms find_main_terms(struct search s)
{
    const struct table *table = explained_table(s.d);
    const struct total *totals = s.e->totals;
    bool has_functions = s.e->basis.has_metric[METRIC_COVERAGE]
                             ? totals[s.run].listed_pct > 0 && totals[s.baseline].listed_pct > 0
                             : table->contributors.count > 0;
    struct main_terms terms = {.has_functions = has_functions && is_compared(s.e, s.run)};
    if (!terms.has_functions)
        return terms;
    double change = fabs(total_delta(s.e, s.run));
    candidate_list candidates = list_candidates(s, table);
    VEC_EACH (candidate, candidates)
        if (terms.count < COUNT_OF(terms.at) && candidate->size > least_term * change &&
            candidate->size >= least_second * candidates.at[0].size)
            terms.at[terms.count++] = candidate->term;
    /*
     * The terms were chosen by their changes net of inlining. A sentence quotes each term's whole
     * change, so they are put in the order of those changes.
     */
    if (terms.count == 2 &&
        fabs(change_of(s, terms.at[1]).delta) > fabs(change_of(s, terms.at[0]).delta)) {
        terms.at[0] = candidates.at[1].term;
        terms.at[1] = candidates.at[0].term;
    }
    for (size_t i = 0; i < terms.count; i++)
        if (terms.at[i].row)
            terms.callers[i] = find_main_caller(s.pool, s.e, table, terms.at[i].row, s.run);
    terms.is_diffuse = terms.count && fabs(change_of(s, terms.at[0]).delta) < least_main * change;
    return terms;
}
