#include "compare/function_gate.h"

#include "base/limits.h"
#include "compare/moves.h"

/* With this share of the program itself unnamed, its functions have not been checked. */
static const double much_unnamed_pct = 10;

struct check {
    struct pool *pool;
    const struct evidence *e;
    const struct table *functions;
    size_t run, baseline;
    double allowed; /* the factor by which a function may grow */
    double floor;   /* the cost under which it is let be */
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

/* The largest share that a function missing from a cut list can have. */
static double most_unlisted_pct(const struct evidence *e, size_t run)
{
    return fmin(run_figure(&e->plan.runs[run], FIGURE_CUT_BELOW),
                fmax(0, 100 - or_zero(e->totals[run].listed_pct)));
}

/* Whether its repeats, or with none its size, show that it really grew from `before`. */
static bool is_confirmed(const struct check *check, const struct row *row, struct change change,
                         double before)
{
    const struct evidence *e = check->e;
    if (change.significant)
        return true;
    double room[LIMIT_REPEATS];
    struct sample sample =
        cell_typical_values(cell_at(e, row, check->baseline), e->basis.cost, room);
    double most_before = sample.count ? sample.values[sample.count - 1] : before;
    sample = cell_typical_values(cell_at(e, row, check->run), e->basis.cost, room);
    double least_after = sample.count ? sample.values[0] : change.value;
    return least_after > check->allowed * most_before &&
           least_after - most_before > row_noise(e, least_after, most_before, check->run);
}

/* Whether some function that shrank could have handed it all that it has too much. */
static bool could_be_inlining(const struct check *check, const struct row *row,
                              struct change change)
{
    const struct evidence *e = check->e;
    bool appeared = turnover_of(e, change, check->run) == APPEARED;
    VEC_EACH (other, check->functions->hot) {
        struct change from = row_change(e, *other, check->run, e->basis.cost);
        if ((appeared || turnover_of(e, from, check->run) == VANISHED) &&
            change.value <= check->allowed * (or_zero(change.baseline) - from.delta) &&
            could_have_moved(e, (struct move){*other, row}, check->run))
            return true;
    }
    return false;
}

/* The baseline's list lacks the function, but says how large it can have been. */
static void check_against_limit(const struct check *check, const struct row *row,
                                struct change change)
{
    const struct evidence *e = check->e;
    double most =
        e->plan.entries[check->baseline].is_truncated
            ? e->totals[check->baseline].value * most_unlisted_pct(e, check->baseline) / 100
            : 0;
    most = fmax(most, unnamed_cost(&e->unnamed[check->baseline], row->about->module));
    bool grew = change.value > check->allowed * most && is_confirmed(check, row, change, most);
    object(check,
           (struct objection){.kind = grew ? OBJECTION_FUNCTION_GREW : OBJECTION_FUNCTION_UNSEEN,
                              .row = row,
                              .growth_pct = percent(change.value - most, most),
                              .is_least_growth = true});
}

static void check_function(const struct check *check, const struct row *row)
{
    const struct evidence *e = check->e;
    struct change change = row_change(e, row, check->run, e->basis.cost);
    if (!(change.value >= check->floor && change.value > 0) ||
        (row->about->is_unresolved && check->names_were_lost))
        return;
    if (change.presence == PRESENT_UNKNOWN) {
        check_against_limit(check, row, change);
        return;
    }
    double pct = change_pct(change), allowed_pct = round_ratio(100 * (check->allowed - 1));
    if (!(change.delta > 0) || pct <= allowed_pct)
        return;
    if (row == check->move.to) {
        /* Inlining moved time here, so the two are judged together. */
        struct change from = row_change(e, check->move.from, check->run, e->basis.cost);
        pct = percent(change.delta + from.delta, or_zero(change.baseline) + from.baseline);
        if (pct <= allowed_pct)
            return;
    }
    enum objection_kind kind =
        !is_confirmed(check, row, change, or_zero(change.baseline)) ? OBJECTION_FUNCTION_UNCLEAR
        : row != check->move.to && could_be_inlining(check, row, change) ? OBJECTION_FUNCTION_MOVED
                                                                         : OBJECTION_FUNCTION_GREW;
    object(check, (struct objection){.kind = kind, .row = row, .growth_pct = pct});
}

/* Whether a function over the floor has its name in `with`, and has lost it in `without`. */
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

void check_functions(struct pool *pool, const struct evidence *e, const struct table *functions,
                     size_t run, const ovdiff_options *options, objection_list *objections)
{
    size_t baseline = baseline_of(e, run);
    const struct total *before = &e->totals[baseline], *after = &e->totals[run];
    struct check check = {.pool = pool,
                          .e = e,
                          .functions = functions,
                          .run = run,
                          .baseline = baseline,
                          .allowed = 1 + options->function_threshold / 100,
                          .floor = before->value * options->function_floor / 100,
                          .move = find_move(e, functions, run),
                          .baseline_is_doubtful =
                              before->parts != after->parts || total_lost_many(before),
                          .objections = objections};
    check.names_were_lost =
        loses_a_name(&check, baseline, run) || loses_a_name(&check, run, baseline);
    if (before->parts != after->parts || total_lost_many(after))
        object(&check, (struct objection){.kind = OBJECTION_COUNTS_DIFFER});
    if (e->plan.entries[run].is_truncated && most_unlisted_pct(e, run) > options->function_floor)
        object(&check, (struct objection){.kind = OBJECTION_LIST_CUT});
    if (check.names_were_lost || program_is_unnamed(&e->unnamed[run]))
        object(&check, (struct objection){.kind = OBJECTION_UNNAMED});
    VEC_EACH (row, functions->contributors)
        if ((*row)->weight >= check.floor)
            check_function(&check, *row);
}
