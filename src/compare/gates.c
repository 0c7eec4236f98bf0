/* Checks --fail-on-regression and --fail-on-function, and lists the objections to passing. */
#include "compare/gates.h"

#include "base/limits.h"

/*
 * The functions of a run cannot count as checked if this percentage of the run is in the program's
 * own code but has no symbols.
 */
static const double much_unnamed_pct = 10;

/* A check holds the state of --fail-on-function for one run and its baseline. */
struct check {
    struct pool *pool;
    const struct evidence *e;
    const struct table *functions;
    size_t run, baseline;
    double allowed; /* A function may grow by this fraction of its cost. */
    double floor;   /* The floor is the least cost at which a function is judged. */
    /* `watched` has the functions that cost at least `floor` in the run or in the baseline. */
    row_list watched;
    struct move move;
};

static struct check check_new(struct pool *pool, const struct evidence *e,
                              const struct table *functions, size_t run,
                              const ovdiff_options *options)
{
    size_t baseline = baseline_of(e, run);
    struct check check = {.pool = pool,
                          .e = e,
                          .functions = functions,
                          .run = run,
                          .baseline = baseline,
                          .allowed = options->function_threshold / 100,
                          .floor = e->totals[baseline].value * options->function_floor / 100,
                          .move = find_move(e, functions, run)};
    VEC_EACH (row, functions->contributors)
        if ((*row)->weight >= check.floor &&
            (cell_cost(e, cell_at(e, *row, run)) >= check.floor ||
             cell_cost(e, cell_at(e, *row, baseline)) >= check.floor))
            VEC_PUSH(pool, check.watched, *row);
    return check;
}

/* Returns the largest share that a function missing from a truncated list can have. */
static double most_unlisted_pct(const struct evidence *e, size_t run)
{
    return fmin(run_figure(&e->plan.runs[run], FIGURE_TRUNCATED_BELOW),
                fmax(0, 100 - or_zero(e->totals[run].listed_pct)));
}

struct growth {
    double before, amount;
    double most;       /* `most` is the largest growth that the noise leaves possible. */
    double half_width; /* The half-width is NaN where there are too few repeats for an interval. */
    bool is_confirmed; /* Noise cannot explain the growth. */
};

/* Returns the range of the repeats' costs, less an outlier, or `otherwise` if none has a cost. */
static struct interval typical_costs(const struct evidence *e, struct cell cell, double otherwise)
{
    double values[LIMIT_REPEATS];
    size_t count = cell_repeat_values(cell, e->basis.cost, values);
    double gap = LEAST_OUTLIER_GAP * median(values, count);
    struct sample kept = sample_without_outlier((struct sample){values, count}, gap);
    return count ? (struct interval){kept.values[0], kept.values[kept.count - 1]}
                 : (struct interval){otherwise, otherwise};
}

/* `before` is the function's cost in the baseline, or an upper bound if that cost is unknown. */
static struct growth growth_of(const struct check *check, const struct row *row, double before)
{
    const struct evidence *e = check->e;
    struct cell base = cell_at(e, row, check->baseline), cell = cell_at(e, row, check->run);
    struct estimate estimate = estimate_cost_change(check->pool, e, base, cell);
    /* A t-test takes a missing row for 0, which is wrong if the baseline may be hiding a cost. */
    if (is_known(estimate.difference) && (base.count || before == 0)) {
        double half_width = estimate_half_width(&estimate);
        /* Any watched function could seem to grow by chance, so Bonferroni's correction applies. */
        double p = estimate_p_value(&estimate) * (double)check->watched.count;
        return (struct growth){before, estimate.difference, estimate.difference + half_width,
                               half_width, p <= SIGNIFICANCE_LEVEL};
    }
    double after = cell_cost(e, cell);
    struct interval old = base.count ? typical_costs(e, base, before)
                                     : (struct interval){before, before},
                    new = typical_costs(e, cell, after);
    double noise = row_noise(e, new.low, old.high, check->run);
    return (struct growth){before, difference(after, before), new.high - old.low + noise, ABSENT,
                           new.low - old.high > fmax(check->allowed * old.high, noise)};
}

/* Where inlining moved time from another function into this row's, the two are judged together. */
static struct growth net_growth(const struct check *check, const struct row *row,
                                struct change change)
{
    struct growth growth = growth_of(check, row, or_zero(change.baseline));
    if (row == check->move.to) {
        struct change from =
            row_change(check->e, check->move.from, check->run, check->e->basis.cost);
        growth.before += from.baseline;
        growth.amount += from.delta;
        growth.most += from.delta;
    }
    return growth;
}

static bool is_too_much(const struct check *check, struct growth growth)
{
    return growth.amount > 0 &&
           round_ratio(growth.amount) > round_ratio(check->allowed * growth.before);
}

/*
 * Returns the growth that the user allows, plus the least cost at which a function is judged. Noise
 * leaves the gate undecided only if it could hide at least this much growth.
 */
static double growth_that_matters(const struct check *check, struct growth growth)
{
    return check->allowed * growth.before + check->floor;
}

static bool is_in_doubt(const struct check *check, struct growth growth)
{
    bool is_too_large = is_too_much(check, growth);
    return !(is_too_large && growth.is_confirmed) &&
           (is_too_large || is_known(growth.half_width)) &&
           growth.most >= growth_that_matters(check, growth);
}

/*
 * Tells whether inlining could explain why the row grew more than is allowed. Another function must
 * have shrunk by enough to account for that, and must have vanished unless the row appeared.
 */
static bool could_be_inlining(const struct check *check, const struct row *row,
                              struct change change)
{
    const struct evidence *e = check->e;
    bool appeared = change.delta > 0 && appears_or_vanishes(e, change, check->run);
    VEC_EACH (other, check->functions->hot) {
        struct change from = row_change(e, *other, check->run, e->basis.cost);
        if ((appeared || (from.delta < 0 && appears_or_vanishes(e, from, check->run))) &&
            change.value <= (1 + check->allowed) * (or_zero(change.baseline) - from.delta) &&
            could_have_moved(e, (struct move){*other, row}, check->run))
            return true;
    }
    return false;
}

/* Judges a function that the baseline may be hiding, against the most it can have cost there. */
static void judge_against_bound(const struct check *check, struct change change,
                                struct objection *objection)
{
    const struct evidence *e = check->e;
    double most = unnamed_cost(&e->unnamed[check->baseline], objection->row->about->module);
    if (e->plan.entries[check->baseline].is_truncated)
        most = fmax(most,
                    e->totals[check->baseline].value * most_unlisted_pct(e, check->baseline) / 100);
    struct growth growth = growth_of(check, objection->row, most);
    if (!is_too_much(check, growth) || !growth.is_confirmed)
        objection->kind = OBJECTION_FUNCTION_HIDDEN;
    objection->growth_pct = percent(change.value - most, most);
    objection->is_least_growth = true;
}

/* Completes the objection that a function grew, or returns false if the function passes. */
static bool objects_to_function(const struct check *check, struct objection *objection)
{
    const struct row *row = objection->row;
    struct change change = row_change(check->e, row, check->run, check->e->basis.cost);
    if (or_zero(change.value) == 0 || change.value < check->floor)
        return false;
    if (change.presence == PRESENT_UNKNOWN) {
        judge_against_bound(check, change, objection);
        return true;
    }
    struct growth growth = net_growth(check, row, change);
    objection->growth_pct = percent(growth.amount, growth.before);
    if (is_in_doubt(check, growth))
        objection->kind =
            is_too_much(check, growth) ? OBJECTION_FUNCTION_UNCLEAR : OBJECTION_FUNCTION_IMPRECISE;
    else if (!is_too_much(check, growth) || !growth.is_confirmed)
        return false;
    else if (row != check->move.to && could_be_inlining(check, row, change))
        objection->kind = OBJECTION_FUNCTION_MOVED;
    return true;
}

/* Tells whether a function over the floor has a name in the run `with`, and none in `without`. */
static bool loses_a_name(const struct check *check, size_t with, size_t without)
{
    const struct evidence *e = check->e;
    VEC_EACH (row, check->watched) {
        struct cell named = cell_at(e, *row, with);
        if (cell_cost(e, named) >= check->floor && !cell_at(e, *row, without).count &&
            name_may_be_lost(e, *row, without, named))
            return true;
    }
    return false;
}

static bool program_is_unnamed(const unnamed_list *list)
{
    VEC_EACH (unnamed, *list)
        if (unnamed->module->kind == MODULE_EXECUTABLE && unnamed->share_pct >= much_unnamed_pct)
            return true;
    return false;
}

bool functions_are_precise(struct pool *pool, const struct evidence *e,
                           const struct table *functions, size_t run, const ovdiff_options *options)
{
    struct check check = check_new(pool, e, functions, run, options);
    VEC_EACH (row, check.watched) {
        struct change change = row_change(e, *row, run, e->basis.cost);
        /*
         * A run may be hiding the function, in a truncated list or without a symbol. More rounds
         * would not reveal its cost, so they are not asked for.
         */
        if (change.presence == PRESENT_UNKNOWN)
            continue;
        struct growth growth = net_growth(&check, *row, change);
        double wanted = fmax(growth_that_matters(&check, growth) / 2, fabs(growth.amount) / 4);
        if (growth.half_width > wanted || is_in_doubt(&check, growth))
            return false;
    }
    return true;
}

static void object(struct pool *pool, struct gate *gate, enum objection_kind kind, const char *run)
{
    VEC_PUSH(pool, gate->objections, (struct objection){.kind = kind, .run = run});
}

static void check_functions(struct gate *gate, const struct check *check, double floor_pct)
{
    const struct evidence *e = check->e;
    struct pool *pool = check->pool;
    size_t run = check->run, baseline = check->baseline;
    const char *name = e->plan.runs[run].name;
    bool parts_differ = e->totals[baseline].parts != e->totals[run].parts,
         names_were_lost = loses_a_name(check, baseline, run) || loses_a_name(check, run, baseline);
    if (parts_differ || total_lost_many(&e->totals[run]))
        object(pool, gate, OBJECTION_COUNTS_DIFFER, name);
    if (e->plan.entries[run].is_truncated && most_unlisted_pct(e, run) > floor_pct)
        object(pool, gate, OBJECTION_LIST_TRUNCATED, name);
    if (names_were_lost || program_is_unnamed(&e->unnamed[run]))
        object(pool, gate, OBJECTION_UNNAMED, name);
    VEC_EACH (row, check->watched) {
        struct objection objection = {OBJECTION_FUNCTION_GREW, name, .row = *row};
        if (((*row)->about->is_unresolved && names_were_lost) ||
            !objects_to_function(check, &objection))
            continue;
        /* A baseline that counted too little makes every function seem to grow. */
        if (objection.kind == OBJECTION_FUNCTION_GREW &&
            (parts_differ || total_lost_many(&e->totals[baseline])))
            objection.kind = OBJECTION_FUNCTION_UNCLEAR;
        VEC_PUSH(pool, gate->objections, objection);
    }
}

static void check_total(struct pool *pool, struct gate *gate, const struct outcome *outcome)
{
    const struct judgement *change = &outcome->change;
    /*
     * Among many runs, one may look slower by chance. Such a run passes if its interval rules out a
     * slowdown larger than a tie would allow.
     */
    bool is_wide = change->interval_pct.high > larger(SMALL_CHANGE_PCT, change->tie_pct);
    if (change->verdict == VERDICT_SLOWER && !change->may_be_chance)
        object(pool, gate, OBJECTION_SLOWER, outcome->name);
    else if (change->may_be_slower || (change->may_be_chance && is_wide))
        object(pool, gate, OBJECTION_UNCLEAR, outcome->name);
}

struct gate gate_check(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       const struct table *functions, const ovdiff_options *options)
{
    struct gate gate = {.result = OVDIFF_GATE_PASSED};
    bool by_function = is_known(options->function_threshold);
    if (!options_have_gate(options))
        return gate;
    if (e->plan.has_unrelated_campaigns) {
        object(pool, &gate, OBJECTION_NO_COUNTERPART, e->plan.runs[e->plan.baseline].campaign);
        gate.result = OVDIFF_GATE_UNDECIDED;
        return gate;
    }
    /* A build that works where its baseline failed needs no comparison to be an improvement. */
    bool any_compared = e->failed_baseline;
    for (size_t run = 0; run < e->plan.count; run++)
        any_compared |= is_compared(e, run);
    if (!any_compared)
        object(pool, &gate, e->plan.count == 1 ? OBJECTION_ONE_RUN : OBJECTION_NO_PAIR, NULL);
    else if (!is_ranked(e))
        object(pool, &gate, OBJECTION_NOT_RANKED, NULL);
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct outcome *outcome = &ranking->outcomes[run];
        if (has_newly_failed(e, run))
            object(pool, &gate, OBJECTION_FAILED, outcome->name);
        else if (any_compared && baseline_of(e, run) == run && !e->plan.entries[run].is_baseline)
            object(pool, &gate, OBJECTION_NO_BASELINE, outcome->name);
        if (run_left_out(outcome->run))
            object(pool, &gate, OBJECTION_LEFT_OUT, run_left_out(outcome->run));
        if (!is_compared(e, run) || !is_ranked(e))
            continue;
        if (options->fail_on_regression)
            check_total(pool, &gate, outcome);
        if (by_function && e->plan.entries[run].has_rows &&
            e->plan.entries[baseline_of(e, run)].has_rows) {
            struct check check = check_new(pool, e, functions, run, options);
            check_functions(&gate, &check, options->function_floor);
        } else if (by_function) {
            object(pool, &gate, OBJECTION_NO_FUNCTIONS, outcome->name);
        }
    }
    VEC_EACH (objection, gate.objections)
        if (gate.result != OVDIFF_GATE_FAILED)
            gate.result =
                objection->kind < FIRST_UNDECIDED ? OVDIFF_GATE_FAILED : OVDIFF_GATE_UNDECIDED;
    return gate;
}
