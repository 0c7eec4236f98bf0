#include "compare/findings/main_terms.h"

#include "compare/paths/main_caller.h"
#include "compare/table.h"

/* A second term counts from this fraction of the first. */
static const double least_second = 0.2;
/* A term under this fraction of the change explains nothing, even if no other is larger. */
static const double least_term = 0.05;
/* A change is diffuse if its largest term is under this fraction of it. */
static const double least_main = 0.15;

struct candidate {
    struct term term;
    double size; /* It adds this much in the direction of the change. */
};

typedef VEC(struct candidate) candidate_list;

static int largest_first(const void *a, const void *b)
{
    return ORDER(((const struct candidate *)b)->size, ((const struct candidate *)a)->size);
}

/* Unless a list is truncated, what the rows leave over is rounding, or the gap between medians. */
static bool is_real(const struct evidence *e, const struct remainder *remainder, size_t run)
{
    return remainder->kind != REMAINDER_UNLISTED || e->plan.entries[run].is_truncated ||
           e->plan.entries[baseline_of(e, run)].is_truncated;
}

/* Too few repeats fail any test, so a row that holds half of the change needs none. */
static bool stands_out(const struct evidence *e, const struct row *row, size_t run)
{
    struct change change = row_change(e, row, run, e->basis.cost);
    bool is_tested = row->tests && is_known(row->tests[run].p_value);
    if (change.significant)
        return true;
    if (is_tested && fabs(change.delta) < fabs(total_delta(e, run)) / 2)
        return false;
    return exceeds_noise(e, change, run);
}

/*
 * Where one run has lost names, its unnamed cost and the unlisted functions that cancel much of it
 * are one term. Returns NULL otherwise.
 */
static const struct remainder *nameless_term(struct pool *pool, const struct evidence *e,
                                             const struct table *table, size_t run)
{
    const struct remainder *unlisted = &table->unattributed;
    double unnamed =
        unnamed_cost(&e->unnamed[run], NULL) - unnamed_cost(&e->unnamed[baseline_of(e, run)], NULL);
    if (unnamed == 0 || unlisted->kind != REMAINDER_UNLISTED ||
        unlisted->deltas[run] / unnamed >= -0.5)
        return NULL;
    struct remainder *term = POOL_NEW(pool, struct remainder);
    *term = remainder_new(pool, e, "[unknown]", REMAINDER_REST);
    term->deltas[run] = unlisted->deltas[run] + unnamed;
    return term;
}

/* Time that only moved between two functions counts by what is left of it. */
static double net_delta(const struct evidence *e, struct mover mover, struct move move, size_t run)
{
    if (mover.row != move.from && mover.row != move.to)
        return mover.delta;
    const struct row *partner = mover.row == move.from ? move.to : move.from;
    return round_noise(mover.delta + or_zero(row_change(e, partner, run, e->basis.cost).delta),
                       mover.row->weight);
}

static candidate_list list_candidates(struct pool *pool, const struct evidence *e,
                                      const struct table *table, size_t run)
{
    double direction = total_delta(e, run) > 0 ? 1 : -1;
    const struct mover *movers =
        direction > 0 ? table->movers[run].losses : table->movers[run].gains;
    struct move move = find_move(e, table, run);
    const struct remainder *nameless = nameless_term(pool, e, table, run);
    candidate_list candidates = {0};
    if (nameless)
        VEC_PUSH(pool, candidates,
                 (struct candidate){{.sum = nameless}, direction * nameless->deltas[run]});
    if (table->kernel &&
        exceeds_noise(e, term_change(e, (struct term){.sum = table->kernel}, run, e->basis.cost),
                      run))
        VEC_PUSH(
            pool, candidates,
            (struct candidate){{.sum = table->kernel}, direction * table->kernel->deltas[run]});
    for (size_t i = 0; i < 2 && movers[i].row; i++)
        if (!(nameless && movers[i].row->about->is_unresolved) &&
            !(table->kernel && row_is_kernel(movers[i].row)) && stands_out(e, movers[i].row, run))
            VEC_PUSH(pool, candidates,
                     (struct candidate){{.row = movers[i].row},
                                        direction * net_delta(e, movers[i], move, run)});
    /* A remainder has no test of noise, so it must not take the place of a larger row in doubt. */
    double doubtful =
        movers[0].row && !stands_out(e, movers[0].row, run) ? fabs(movers[0].delta) : 0;
    VEC_EACH (listed, table->remainders) {
        /* A row that one side does not show is no cause, so it stays with the unlisted cost. */
        const struct remainder *remainder =
            listed->kind == table->unattributed.kind ? &table->unattributed : listed;
        if (is_real(e, remainder, run) && fabs(remainder->deltas[run]) >= doubtful &&
            !(nameless && remainder->kind == REMAINDER_UNLISTED))
            VEC_PUSH(pool, candidates,
                     (struct candidate){{.sum = remainder}, direction * remainder->deltas[run]});
    }
    VEC_SORT(candidates, largest_first);
    return candidates;
}

static double size_of(const struct evidence *e, struct term term, size_t run)
{
    return fabs(term_change(e, term, run, e->basis.cost).delta);
}

static struct main_terms terms_of_run(struct pool *pool, const struct evidence *e,
                                      const struct table *table, size_t run)
{
    struct main_terms terms = {0};
    terms.has_functions =
        e->basis.has_metric[METRIC_COVERAGE]
            ? e->totals[run].listed_pct > 0 && e->totals[baseline_of(e, run)].listed_pct > 0
            : table->contributors.count > 0;
    if (!terms.has_functions)
        return terms;
    candidate_list candidates = list_candidates(pool, e, table, run);
    VEC_EACH (candidate, candidates)
        if (terms.count < COUNT_OF(terms.at) &&
            candidate->size > least_term * fabs(total_delta(e, run)) &&
            candidate->size >= least_second * candidates.at[0].size)
            terms.at[terms.count++] = candidate->term;
    if (terms.count == 2 && size_of(e, terms.at[1], run) > size_of(e, terms.at[0], run)) {
        terms.at[0] = candidates.at[1].term;
        terms.at[1] = candidates.at[0].term;
    }
    for (size_t i = 0; i < terms.count; i++)
        if (terms.at[i].row)
            terms.callers[i] = find_main_caller(pool, e, table, terms.at[i].row, run);
    terms.is_diffuse =
        terms.count && size_of(e, terms.at[0], run) < least_main * fabs(total_delta(e, run));
    return terms;
}

const struct main_terms *find_main_terms(struct pool *pool, const struct evidence *e,
                                         const struct table *table)
{
    struct main_terms *terms = POOL_ARRAY(pool, struct main_terms, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        if (is_compared(e, run))
            terms[run] = terms_of_run(pool, e, table, run);
    return terms;
}
