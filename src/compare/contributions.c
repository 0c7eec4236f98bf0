#include "compare/contributions.h"

struct balance balance_open(const struct evidence *e, size_t run)
{
    double value = e->totals[run].value, baseline = e->totals[baseline_of(e, run)].value;
    return (struct balance){value, baseline, total_delta(e, run), larger(value, baseline)};
}

void balance_take(struct balance *balance, struct change term)
{
    balance->value -= or_zero(term.value);
    balance->baseline -= or_zero(term.baseline);
    balance->delta -= or_zero(term.delta);
}

struct change balance_left(const struct balance *balance)
{
    return (struct change){
        .presence = PRESENT_IN_BOTH,
        .value = cost_or_absent(round_noise((double)balance->value, balance->scale)),
        .baseline = cost_or_absent(round_noise((double)balance->baseline, balance->scale)),
        .delta = round_noise((double)balance->delta, balance->scale)};
}

const char *rest_name(const struct diff *d)
{
    const struct remainder *last = &VEC_LAST(d->table->remainders);
    return last->kind == REMAINDER_WAITING ? last->name : "everything else";
}

const struct remainder *rest_of_totals(struct pool *pool, const struct diff *d,
                                       const term_list *terms)
{
    const struct evidence *e = d->evidence;
    struct remainder *rest = POOL_NEW(pool, struct remainder);
    *rest = remainder_new(pool, e, rest_name(d),
                          d->table->remainders.at[0].kind == REMAINDER_WAITING ? REMAINDER_WAITING
                                                                               : REMAINDER_REST);
    for (size_t run = 0; run < e->plan.count; run++) {
        struct balance balance = balance_open(e, run);
        VEC_EACH (term, *terms)
            balance_take(&balance, term_change(e, *term, run, e->basis.cost));
        struct change left = balance_left(&balance);
        rest->baselines[run] = left.baseline;
        rest->deltas[run] = left.delta;
    }
    return rest;
}

static int largest_first(const void *first, const void *second)
{
    const struct contribution *a = first, *b = second;
    int order = ORDER(fabs(b->delta), fabs(a->delta));
    return order ? order : ORDER(a->position, b->position);
}

static void contribute(struct pool *pool, const struct evidence *e, contribution_list *list,
                       struct term term, size_t run)
{
    double delta = term_change(e, term, run, e->basis.cost).delta;
    if (or_zero(delta) != 0)
        VEC_PUSH(pool, *list, (struct contribution){term, delta, list->count});
}

contribution_list run_contributions(struct pool *pool, const struct diff *d, size_t run, size_t top)
{
    const struct evidence *e = d->evidence;
    contribution_list list = {0};
    if (!is_compared(e, run))
        return list;
    VEC_EACH (row, d->table->contributors)
        contribute(pool, e, &list, (struct term){.row = *row}, run);
    VEC_EACH (remainder, d->table->remainders)
        contribute(pool, e, &list, (struct term){.sum = remainder}, run);
    VEC_SORT(list, largest_first);
    if (!list.count || list.count - 1 <= top)
        return list;
    struct balance balance = balance_open(e, run);
    for (list.count = 0; list.count < top; list.count++)
        balance_take(&balance, term_change(e, list.at[list.count].term, run, e->basis.cost));
    struct remainder *rest = POOL_NEW(pool, struct remainder);
    *rest = remainder_new(pool, e, "everything else", REMAINDER_REST);
    rest->deltas[run] = balance_left(&balance).delta;
    VEC_PUSH(pool, list, (struct contribution){{.sum = rest}, rest->deltas[run], top});
    return list;
}
