#include "compare/gates.h"

#include "base/limits.h"
#include "compare/ranking.h"
#include "compare/table.h"

/* With this share of the program itself unnamed, its functions have not been checked. */
static const double much_unnamed_pct = 10;

struct check {
    struct pool *pool;
    const struct evidence *e;
    const struct table *functions;
    size_t run, baseline;
    double allowed;   /* A function may grow by this fraction of its cost. */
    double floor;     /* A function that costs less is not judged. */
    row_list watched; /* These functions reach the floor on either side. */
    struct move move;
    bool names_were_lost, baseline_is_doubtful;
    objection_list *objections;
};

static void object(const struct check *check, struct objection objection)
{
    objection.run = check->e->plan.runs[check->run].name;
    if (objection.kind == OBJECTION_FUNCTION_GREW && check->baseline_is_doubtful)
        objection.kind = OBJECTION_FUNCTION_UNCLEAR;
    VEC_PUSH(check->pool, *check->objections, objection);
}

/* Returns the largest share that a function missing from a truncated list can have. */
static double most_unlisted_pct(const struct evidence *e, size_t run)
{
    return fmin(run_figure(&e->plan.runs[run], FIGURE_TRUNCATED_BELOW),
                fmax(0, 100 - or_zero(e->totals[run].listed_pct)));
}

struct growth {
    double before, amount;
    double most;       /* No larger growth fits the measurements. */
    double half_width; /* It is NaN where there are too few repeats for an interval. */
    bool is_confirmed;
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

/* `before` is the function's cost in the baseline, or the most that it can have been. */
static struct growth growth_of(const struct check *check, const struct row *row, double before)
{
    const struct evidence *e = check->e;
    struct cell base = cell_at(e, row, check->baseline), cell = cell_at(e, row, check->run);
    struct estimate estimate = estimate_cost_change(check->pool, e, base, cell);
    /* An estimate knows nothing of a cost that may be hidden in the baseline. */
    if (is_known(estimate.difference) && (base.count || before == 0)) {
        double half_width = estimate_half_width(&estimate);
        /* Any of the functions could seem to grow by chance, so they share the level. */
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

static bool is_too_much(const struct check *check, struct growth growth)
{
    return growth.amount > 0 &&
           round_ratio(growth.amount) > round_ratio(check->allowed * growth.before);
}

/* Doubt stops a gate only if the function may have passed its allowance by as much as the floor. */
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

/* Tells whether a function that shrank could account for all of the excess growth. */
static bool could_be_inlining(const struct check *check, const struct row *row,
                              struct change change)
{
    const struct evidence *e = check->e;
    bool appeared = turnover_of(e, change, check->run) == APPEARED;
    VEC_EACH (other, check->functions->hot) {
        struct change from = row_change(e, *other, check->run, e->basis.cost);
        if ((appeared || turnover_of(e, from, check->run) == VANISHED) &&
            change.value <= (1 + check->allowed) * (or_zero(change.baseline) - from.delta) &&
            could_have_moved(e, (struct move){*other, row}, check->run))
            return true;
    }
    return false;
}

/*
 * Judges a function that the baseline does not list, against the most that it can have cost there.
 */
static void check_against_limit(const struct check *check, const struct row *row,
                                struct change change)
{
    const struct evidence *e = check->e;
    double most =
        e->plan.entries[check->baseline].is_truncated
            ? e->totals[check->baseline].value * most_unlisted_pct(e, check->baseline) / 100
            : 0;
    most = fmax(most, unnamed_cost(&e->unnamed[check->baseline], row->about->module));
    struct growth growth = growth_of(check, row, most);
    bool grew = is_too_much(check, growth) && growth.is_confirmed;
    object(check,
           (struct objection){.kind = grew ? OBJECTION_FUNCTION_GREW : OBJECTION_FUNCTION_UNSEEN,
                              .row = row,
                              .growth_pct = percent(change.value - most, most),
                              .is_least_growth = true});
}

/* Where inlining moved time to the function, the two are judged together. */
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

static void check_function(const struct check *check, const struct row *row)
{
    const struct evidence *e = check->e;
    struct change change = row_change(e, row, check->run, e->basis.cost);
    if (or_zero(change.value) == 0 || change.value < check->floor ||
        (row->about->is_unresolved && check->names_were_lost))
        return;
    if (change.presence == PRESENT_UNKNOWN) {
        check_against_limit(check, row, change);
        return;
    }
    struct growth growth = net_growth(check, row, change);
    struct objection objection = {.kind = OBJECTION_FUNCTION_GREW,
                                  .row = row,
                                  .growth_pct = percent(growth.amount, growth.before)};
    if (is_in_doubt(check, growth)) {
        objection.kind =
            is_too_much(check, growth) ? OBJECTION_FUNCTION_UNCLEAR : OBJECTION_FUNCTION_IMPRECISE;
    } else if (!is_too_much(check, growth) || !growth.is_confirmed) {
        return;
    } else if (row != check->move.to && could_be_inlining(check, row, change)) {
        objection.kind = OBJECTION_FUNCTION_MOVED;
    }
    object(check, objection);
}

/* Tells whether a function over the floor has its name in `with`, and has lost it in `without`. */
static bool loses_a_name(const struct check *check, size_t with, size_t without)
{
    const struct evidence *e = check->e;
    for (size_t i = 0; e->unnamed[without].count && i < check->functions->contributors.count; i++) {
        const struct row *row = check->functions->contributors.at[i];
        struct cell named = cell_at(e, row, with);
        if (cell_cost(e, named) >= check->floor && !cell_at(e, row, without).count &&
            name_may_be_lost(e, row, without, named))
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

bool functions_are_precise(struct pool *pool, const struct evidence *e,
                           const struct table *functions, size_t run, const ovdiff_options *options)
{
    struct check check = check_new(pool, e, functions, run, options);
    VEC_EACH (row, check.watched) {
        struct change change = row_change(e, *row, run, e->basis.cost);
        /* More rounds would not bring back a name or a row that is missing. */
        if (change.presence == PRESENT_UNKNOWN)
            continue;
        struct growth growth = net_growth(&check, *row, change);
        double wanted = fmax(growth_that_matters(&check, growth) / 2, fabs(growth.amount) / 4);
        if (growth.half_width > wanted || is_in_doubt(&check, growth))
            return false;
    }
    return true;
}

void check_functions(struct pool *pool, const struct evidence *e, const struct table *functions,
                     size_t run, const ovdiff_options *options, objection_list *objections)
{
    size_t baseline = baseline_of(e, run);
    const struct total *before = &e->totals[baseline], *after = &e->totals[run];
    struct check check = check_new(pool, e, functions, run, options);
    check.objections = objections;
    check.baseline_is_doubtful = before->parts != after->parts || total_lost_many(before);
    check.names_were_lost =
        loses_a_name(&check, baseline, run) || loses_a_name(&check, run, baseline);
    if (before->parts != after->parts || total_lost_many(after))
        object(&check, (struct objection){.kind = OBJECTION_COUNTS_DIFFER});
    if (e->plan.entries[run].is_truncated && most_unlisted_pct(e, run) > options->function_floor)
        object(&check, (struct objection){.kind = OBJECTION_LIST_TRUNCATED});
    if (check.names_were_lost || program_is_unnamed(&e->unnamed[run]))
        object(&check, (struct objection){.kind = OBJECTION_UNNAMED});
    VEC_EACH (row, check.watched)
        check_function(&check, *row);
}
