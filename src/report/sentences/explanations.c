/* Says where each change lies. */
#include "report/sentences/story.h"
#include "report/why/reasons.h"
#include "report/wording.h"

/* With more changed runs than this, only the best and the worst are explained. */
static const size_t most_explained = 3;

static const char *describe_function(struct pool *pool, const struct evidence *e,
                                     const struct table *table, size_t run, const struct row *row,
                                     const struct row *caller)
{
    struct change change = row_change(e, row, run, e->basis.cost),
                  rate = row_change(e, row, run, METRIC_GFLOPS);
    const char *detail = row->about->is_unresolved ? NULL : presence_names[change.presence];
    if (rate.value >= 10 && rate.baseline >= 10 && !row->is_runtime)
        detail = pool_printf(pool, "%.0f to %.0f GFLOP/s", rate.baseline, rate.value);
    if (cell_waiting_pct(e, cell_at(e, row, change.delta > 0 ? run : baseline_of(e, run))) > 50)
        detail = "mostly waiting";
    if (caller)
        detail = pool_printf(pool, "%s%smostly through %s", detail ? detail : "",
                             detail ? ", " : "", brief_label(pool, table, caller->label));
    return pool_printf(
        pool, "in %s%s (%s%s%s)", span_ends(span_of(row->label), " runtime") ? "the " : "",
        brief_label(pool, table, row->label), amount_text(pool, e, change.delta, SIGNED),
        detail ? ", " : "", detail ? detail : "");
}

static const char *describe_term(struct pool *pool, const struct diff *d, size_t run, size_t index)
{
    static const char *const places[] = {
        [REMAINDER_WAITING] = "in waiting",
        [REMAINDER_UNLISTED] = "in functions that a profile leaves out",
        [REMAINDER_KERNEL] = "in the OS kernel",
        [REMAINDER_REST] = "in functions that have no name in one build",
    };
    const struct evidence *e = d->evidence;
    struct term term = d->main_terms[run].at[index];
    if (term.row)
        return describe_function(pool, e, explained_table(d), run, term.row,
                                 d->main_terms[run].callers[index]);
    return pool_printf(pool, "%s (%s)",
                       places[term.sum->kind] ? places[term.sum->kind] : term.sum->name,
                       amount_text(pool, e, term.sum->deltas[run], SIGNED));
}

/* Returns NULL if the profiles do not list functions. */
static const char *locate_change(struct pool *pool, const struct diff *d, size_t run)
{
    const struct main_terms *terms = &d->main_terms[run];
    const char *name = d->evidence->plan.runs[run].name;
    const char *verb = total_delta(d->evidence, run) > 0 ? "loses" : "gains";
    if (!terms->has_functions)
        return NULL;
    if (!terms->count)
        return pool_printf(pool, "No single function explains the change in %s.", name);
    const char *first = describe_term(pool, d, run, 0);
    if (terms->is_diffuse)
        return pool_printf(pool, "%s %s a little in many places, and most %s.", name, verb, first);
    if (terms->count == 1)
        return pool_printf(pool, "%s %s most %s.", name, verb, first);
    return pool_printf(pool, "%s %s most %s and %s.", name, verb, first,
                       describe_term(pool, d, run, 1));
}

/* Waiting shows up in a runtime or off the CPU, but the function to mend is the uneven one. */
static const char *blame_imbalance(struct pool *pool, const struct diff *d, size_t run)
{
    const struct evidence *e = d->evidence;
    VEC_EACH (cause, d->causes) {
        double delta = finding_number(cause, "delta");
        if (cause->run == run && finding_is(cause, "imbalance") &&
            delta / total_delta(e, run) >= 0.5)
            return pool_printf(pool, "%s %s work in %s (%s).", e->plan.runs[run].name,
                               delta > 0 ? "loses most by uneven" : "gains most by more even",
                               brief_label(pool, d->functions, finding_text(cause, "function")),
                               amount_text(pool, e, delta, SIGNED));
    }
    return NULL;
}

static struct explanation explain(struct pool *pool, const struct diff *d, size_t run,
                                  size_t most_reasons)
{
    struct explanation explanation = {.run = run, .sentence = blame_imbalance(pool, d, run)};
    if (!explanation.sentence)
        explanation.sentence = locate_change(pool, d, run);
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
        if (verdict_is_change(verdict))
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
