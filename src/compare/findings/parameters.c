/*
 * Finds which parameter of a sweep matters. A value's effect is measured against the baseline's
 * value, between runs that agree in every other parameter.
 */
#include "base/text.h"
#include "compare/findings/findings.h"
#include "compare/plan.h"

/* One parameter matters most if its effect is this many times the next one's. */
static const double clear_lead = 1.5;
/* A numeric parameter sets the size of the problem if the total rises with it by this factor. */
static const double least_growth = 2;

/* Two runs that differ in one parameter. */
struct contrast {
    const char *value, *context; /* The context is the other parameters' values. */
    uint32_t from, to;
    struct judgement change;
};

typedef VEC(struct contrast) contrast_list;

struct effect {
    const char *parameter, *against;
    contrast_list contrasts;
    /* The report tells of this value. It is NULL if no value changes anything. */
    const char *value;
    double size; /* This is the largest mean effect of a value on the logarithm of the total. */
    size_t order;
};

static contrast_list list_contrasts(struct pool *pool, const struct diff *d,
                                    const string_list *names, const struct effect *effect)
{
    const struct evidence *e = d->evidence;
    string_list others = {0};
    VEC_EACH (name, *names)
        if (*name != effect->parameter)
            VEC_PUSH(pool, others, *name);
    contrast_list all = {0}, contrasts = {0};
    struct map references = {0};
    for (uint32_t run = 0; run < e->plan.count; run++) {
        struct contrast contrast = {
            parameters_get(&e->plan.runs[run].parameters, effect->parameter),
            parameters_title(pool, &e->plan.runs[run], &others), .to = run};
        if (!contrast.value || e->plan.entries[run].failed || e->totals[run].value <= 0)
            continue;
        if (!strcmp(contrast.value, effect->against))
            map_insert(pool, &references, key_string(contrast.context), run);
        else
            VEC_PUSH(pool, all, contrast);
    }
    VEC_EACH (contrast, all) {
        contrast->from = map_get(&references, key_string(contrast->context));
        if (contrast->from == NO_INDEX)
            continue;
        contrast->change = pair_judge(pool, &e->totals[contrast->from], &e->totals[contrast->to],
                                      d->evidence->threshold_pct, all.count);
        VEC_PUSH(pool, contrasts, *contrast);
    }
    return contrasts;
}

static bool is_change(const struct judgement *change)
{
    return verdict_is_change(change->verdict) && !change->may_be_chance;
}

/* People sweep to find a gain, so the value that gains most is chosen before any that loses. */
static void choose_value(struct pool *pool, struct effect *effect)
{
    struct tally {
        const char *value;
        double sum, size, count;
    };
    VEC(struct tally) tallies = {0};
    struct map by_value = {0};
    VEC_EACH (contrast, effect->contrasts) {
        size_t at = *map_insert(pool, &by_value, key_string(contrast->value), tallies.count);
        VEC_EXTEND(pool, tallies, at + 1);
        double step = is_change(&contrast->change) ? log1p(contrast->change.delta_pct / 100) : 0;
        tallies.at[at] = (struct tally){contrast->value, tallies.at[at].sum + step,
                                        tallies.at[at].size + fabs(step), tallies.at[at].count + 1};
    }
    const struct tally *best = NULL, *largest = NULL;
    VEC_EACH (tally, tallies) {
        if (tally->sum < 0 && (!best || tally->sum / tally->count < best->sum / best->count))
            best = tally;
        if (tally->size / tally->count > effect->size) {
            effect->size = tally->size / tally->count;
            largest = tally;
        }
    }
    if (largest)
        effect->value = (best ? best : largest)->value;
}

/* One change being clear and another not is no evidence that they differ. */
static bool clearly_differ(const struct diff *d, const struct judgement *low,
                           const struct judgement *high)
{
    double gap = high->delta_pct - low->delta_pct;
    if (is_known(low->interval_pct.high) && is_known(high->interval_pct.low))
        return low->interval_pct.high < high->interval_pct.low &&
               !(is_change(low) && is_change(high) && low->verdict == high->verdict &&
                 changes_are_alike(fmin(fabs(low->delta_pct), fabs(high->delta_pct)),
                                   fmax(fabs(low->delta_pct), fabs(high->delta_pct))));
    return gap >= d->ranking.threshold && low->verdict != VERDICT_UNCLEAR &&
           high->verdict != VERDICT_UNCLEAR;
}

/* Returns whether the effect depends on the other parameters. */
static bool note_effect(struct pool *pool, struct diff *d, const struct effect *effect,
                        bool matters_most, bool needs_interaction)
{
    const struct contrast *low = NULL, *high = NULL;
    VEC_EACH (contrast, effect->contrasts) {
        if (strcmp(contrast->value, effect->value) != 0)
            continue;
        if (!low || contrast->change.delta_pct < low->change.delta_pct)
            low = contrast;
        if (!high || contrast->change.delta_pct >= high->change.delta_pct)
            high = contrast;
    }
    if (!low || !high)
        return false;
    bool differ = clearly_differ(d, &low->change, &high->change);
    /* Two parameters that interact tell the same story twice. */
    if (differ && !needs_interaction)
        return true;
    bool is_everywhere = is_change(&low->change) && low->change.verdict == high->change.verdict;
    bool names_contexts = differ || !is_everywhere || low == high;
    /* These two kinds have no phrase, as report/plans/sweep.c words them in the headline. */
    const char *kind = matters_most ? "main_parameter" : "parameter_effect";
    ADD_NOTE(pool, d, kind, NO_INDEX, text_value("parameter", effect->parameter),
             text_value("value", effect->value), text_value("against", effect->against),
             number_value("lowest_pct", low->change.delta_pct),
             number_value("highest_pct", high->change.delta_pct),
             text_value("lowest_with", names_contexts ? low->context : NULL),
             text_value("highest_with", names_contexts ? high->context : NULL),
             text_value("lowest_verdict", verdict_names[low->change.verdict]),
             text_value("highest_verdict", verdict_names[high->change.verdict]),
             number_value("interacts", differ));
    return differ;
}

static bool all_tie(const struct effect *effect)
{
    VEC_EACH (contrast, effect->contrasts)
        if (contrast->change.verdict != VERDICT_TIE)
            return false;
    return effect->contrasts.count;
}

/*
 * A parameter that sets the size of the problem makes every build slower as it rises, about as a
 * power of its value. That is no news, and would hide what the other parameters do.
 */
static bool note_size(struct pool *pool, struct diff *d, const struct effect *effect,
                      size_t parameters)
{
    double from = number_parse(span_of(effect->against)), to = from, logarithms = 0, count = 0;
    const char *last = NULL;
    VEC_EACH (contrast, effect->contrasts) {
        double value = number_parse(span_of(contrast->value));
        if (!is_known(value + from) || from == 0 || value < from ||
            contrast->change.verdict == VERDICT_FASTER)
            return false;
        if (value > to) {
            to = value;
            last = contrast->value;
            logarithms = count = 0;
        }
        logarithms += value == to ? log1p(contrast->change.delta_pct / 100) : 0;
        count += value == to;
    }
    bool is_scan = d->evidence->plan.count > 2;
    if (!last || !is_scan || logarithms / count < log(least_growth))
        return false;
    ADD_NOTE(pool, d, "grows_with", NO_INDEX, text_value("parameter", effect->parameter),
             text_value("value", last), text_value("against", effect->against),
             number_value("other_parameters", (double)parameters - 1),
             number_value("factor", round_ratio(exp(logarithms / count))),
             number_value("exponent", round_ratio(logarithms / count / log(to / from))));
    return true;
}

static int largest_first(const void *first, const void *second)
{
    const struct effect *a = first, *b = second;
    int order = ORDER(b->size, a->size);
    return order ? order : ORDER(a->order, b->order);
}

static bool counts_workers(const char *parameter)
{
    return span_in(span_of(parameter),
                   "threads nthreads num_threads OMP_NUM_THREADS processes ranks np cores jobs");
}

void find_parameter_effects(struct pool *pool, struct diff *d)
{
    const struct plan *plan = &d->evidence->plan;
    if (!plan_is_one_ranking(plan) || !is_ranked(d->evidence))
        return;
    string_list names = varying_parameters(pool, plan->runs, plan->count);
    VEC(struct effect) effects = {0};
    bool has_size = false;
    VEC_EACH (name, names) {
        struct effect effect = {*name,
                                parameters_get(&plan->runs[plan->baseline].parameters, *name),
                                .order = effects.count};
        /* That more threads are faster is no news, and --scale tells more. */
        if (counts_workers(*name) && plan->count > 2)
            ADD_NOTE(pool, d, "could_scale", NO_INDEX, text_value("parameter", *name));
        if (!effect.against || counts_workers(*name))
            continue;
        effect.contrasts = list_contrasts(pool, d, &names, &effect);
        choose_value(pool, &effect);
        if (!has_size && note_size(pool, d, &effect, names.count))
            has_size = true;
        else if (names.count > 1 && effect.contrasts.count)
            VEC_PUSH(pool, effects, effect);
    }
    VEC_SORT(effects, largest_first);
    bool interaction_is_told = false;
    VEC_EACH (effect, effects) {
        bool matters_most = effect == effects.at && effects.count > 1 && !has_size &&
                            effect->size > clear_lead * effect[1].size;
        if (effect->value)
            interaction_is_told |= note_effect(pool, d, effect, matters_most, !interaction_is_told);
        else if (all_tie(effect) && (has_size || effects.at[0].value))
            ADD_NOTE(pool, d, "parameter_without_effect", NO_INDEX,
                     text_value("parameter", effect->parameter));
    }
}
