/*
 * Finds which parameter of a sweep matters. A value's effect is measured against the baseline's
 * value, between runs that agree in every other parameter.
 */
#include "compare/findings/finders.h"

/* One parameter matters most if its effect is this many times that of the next parameter. */
static const double dominant_factor = 1.5;
/* A numeric parameter sets the size of the problem if the total rises with it by this factor. */
static const double least_growth = 2;

/* A contrast is the change between two runs that differ in only one parameter. */
struct contrast {
    /* The context spells the other parameters' values, as in "gcc size=100". */
    const char *context;
    struct judgement change;
};

/*
 * A setting gathers the contrasts between one value of a parameter and the baseline's value. `sum`
 * adds the logarithms of their ratios of totals, so that it gives a geometric mean.
 */
struct setting {
    const char *value;
    size_t contrasts;
    struct contrast lowest, highest;
    double sum;
    /*
     * `clear_sum` adds the logarithms of only the contrasts that are clearly faster or slower, and
     * `clear_size` adds their absolute values.
     */
    double clear_sum, clear_size;
};

struct effect {
    const char *parameter, *against;
    VEC(struct setting) settings;
    bool has_gain, has_non_tie;
    /* `reported` is the setting that a note names, or NULL if none makes a clear change. */
    const struct setting *reported;
    /*
     * A parameter's size, by which it is ranked, is its settings' largest `clear_size` per
     * contrast.
     */
    double size;
    size_t order;
};

static bool is_change(const struct judgement *change)
{
    return verdict_is_change(change->verdict) && !change->may_be_chance;
}

static void add_contrast(struct setting *setting, struct contrast contrast)
{
    double pct = contrast.change.delta_pct, logarithm = log1p(pct / 100);
    if (!setting->contrasts || pct < setting->lowest.change.delta_pct)
        setting->lowest = contrast;
    if (!setting->contrasts || pct >= setting->highest.change.delta_pct)
        setting->highest = contrast;
    setting->contrasts++;
    setting->sum += logarithm;
    if (is_change(&contrast.change)) {
        setting->clear_sum += logarithm;
        setting->clear_size += fabs(logarithm);
    }
}

static void measure_settings(struct search s, const string_list *names, struct effect *effect)
{
    const struct evidence *e = s.e;
    string_list others = {0};
    VEC_EACH (name, *names)
        if (*name != effect->parameter)
            VEC_PUSH(s.pool, others, *name);
    id_list varied = {0};
    struct map references = {0}, by_value = {0};
    for (uint32_t run = 0; run < e->plan.count; run++) {
        const char *value = parameters_get(&e->plan.runs[run].parameters, effect->parameter);
        if (!value || e->plan.entries[run].failed || e->totals[run].value <= 0)
            continue;
        if (!strcmp(value, effect->against))
            map_insert(s.pool, &references,
                       key_string(parameters_title(s.pool, &e->plan.runs[run], &others)), run);
        else
            VEC_PUSH(s.pool, varied, run);
    }
    VEC_EACH (run, varied) {
        const char *value = parameters_get(&e->plan.runs[*run].parameters, effect->parameter);
        const char *context = parameters_title(s.pool, &e->plan.runs[*run], &others);
        uint32_t reference = map_get(&references, key_string(context));
        if (reference == NO_INDEX)
            continue;
        struct judgement change = pair_judge(s.pool, &e->totals[reference], &e->totals[*run],
                                             e->threshold_pct, varied.count);
        size_t at = *map_insert(s.pool, &by_value, key_string(value), by_value.count);
        VEC_EXTEND(s.pool, effect->settings, at + 1);
        effect->settings.at[at].value = value;
        add_contrast(&effect->settings.at[at], (struct contrast){context, change});
        effect->has_gain |= change.verdict == VERDICT_FASTER;
        effect->has_non_tie |= change.verdict != VERDICT_TIE;
    }
}

/* People sweep to find a gain, so the value that gains most is reported before any that loses. */
static void choose_setting(struct effect *effect)
{
    double best_gain = 0;
    VEC_EACH (setting, effect->settings) {
        double gain = -setting->clear_sum / (double)setting->contrasts;
        double size = setting->clear_size / (double)setting->contrasts;
        if (gain > best_gain || (best_gain == 0 && size > effect->size))
            effect->reported = setting;
        best_gain = fmax(best_gain, gain);
        effect->size = fmax(effect->size, size);
    }
}

/* Tells whether two effects differ. One being significant and the other not is no proof. */
static bool clearly_differ(struct search s, const struct judgement *low,
                           const struct judgement *high)
{
    if (!is_known(low->interval_pct.high) || !is_known(high->interval_pct.low))
        return high->delta_pct - low->delta_pct >= s.d->ranking.threshold &&
               low->verdict != VERDICT_UNCLEAR && high->verdict != VERDICT_UNCLEAR;
    double first = fabs(low->delta_pct), second = fabs(high->delta_pct);
    bool are_alike = is_change(low) && is_change(high) && low->verdict == high->verdict &&
                     changes_are_alike(fmin(first, second), fmax(first, second));
    return low->interval_pct.high < high->interval_pct.low && !are_alike;
}

/*
 * A parameter interacts with another if its effect depends on the other's value. Only the first
 * interaction is noted, since the other parameter's note would repeat it.
 */
static void note_effect(struct search s, const struct effect *effect, const char *kind,
                        bool *has_interaction)
{
    const struct contrast *low = &effect->reported->lowest, *high = &effect->reported->highest;
    bool interacts = clearly_differ(s, &low->change, &high->change);
    if (interacts && *has_interaction)
        return;
    *has_interaction |= interacts;
    bool is_uniform = !interacts && effect->reported->contrasts > 1 && is_change(&low->change) &&
                      low->change.verdict == high->change.verdict;
    ADD_NOTE(s, kind, text_value("parameter", effect->parameter),
             text_value("value", effect->reported->value), text_value("against", effect->against),
             number_value("lowest_pct", low->change.delta_pct),
             number_value("highest_pct", high->change.delta_pct),
             text_value("lowest_with", is_uniform ? NULL : low->context),
             text_value("highest_with", is_uniform ? NULL : high->context),
             text_value("lowest_verdict", verdict_names[low->change.verdict]),
             text_value("highest_verdict", verdict_names[high->change.verdict]),
             number_value("interacts", interacts));
}

/*
 * A parameter that sets the size of the problem makes every build slower as it rises, about as a
 * power of its value. That is no news, and would hide what the other parameters do.
 */
static bool note_size(struct search s, const struct effect *effect, size_t parameters)
{
    double from = number_parse(span_of(effect->against)), to = from;
    const struct setting *last = NULL;
    VEC_EACH (setting, effect->settings) {
        double value = number_parse(span_of(setting->value));
        if (!is_known(value + from) || from == 0 || value < from)
            return false;
        last = value > to ? setting : last;
        to = fmax(to, value);
    }
    if (!last || effect->has_gain || s.e->plan.count <= 2)
        return false;
    double growth = last->sum / (double)last->contrasts;
    if (growth < log(least_growth))
        return false;
    ADD_NOTE(s, "grows_with", text_value("parameter", effect->parameter),
             text_value("value", last->value), text_value("against", effect->against),
             number_value("other_parameters", (double)parameters - 1),
             number_value("factor", round_ratio(exp(growth))),
             number_value("exponent", round_ratio(growth / log(to / from))));
    return true;
}

static int largest_first(const void *first, const void *second)
{
    const struct effect *a = first, *b = second;
    int order = ORDER(b->size, a->size);
    return order ? order : ORDER(a->order, b->order);
}

void find_parameter_effects(struct search s)
{
    const struct plan *plan = &s.e->plan;
    if (!is_ranked(s.e))
        return;
    string_list names = varying_parameters(s.pool, plan->runs, plan->count);
    VEC(struct effect) effects = {0};
    bool has_size = false, has_interaction = false;
    VEC_EACH (name, names) {
        const char *against = parameters_get(&plan->runs[plan->baseline].parameters, *name);
        /* More threads are expected to be faster, and --scale says more about them. */
        bool counts_workers = span_in(span_of(*name), "threads nthreads num_threads processes np "
                                                      "OMP_NUM_THREADS ranks cores jobs");
        if (counts_workers && plan->count > 2)
            ADD_NOTE(s, "could_scale", text_value("parameter", *name));
        if (!against || counts_workers)
            continue;
        struct effect effect = {*name, against, .order = effects.count};
        measure_settings(s, &names, &effect);
        choose_setting(&effect);
        if (!has_size && note_size(s, &effect, names.count))
            has_size = true;
        else if (names.count > 1 && effect.settings.count)
            VEC_PUSH(s.pool, effects, effect);
    }
    VEC_SORT(effects, largest_first);
    VEC_EACH (effect, effects) {
        bool matters_most = effect == effects.at && effects.count > 1 && !has_size &&
                            effect->size > dominant_factor * effect[1].size;
        if (effect->reported)
            note_effect(s, effect, matters_most ? "main_parameter" : "parameter_effect",
                        &has_interaction);
        else if (!effect->has_non_tie && (has_size || effects.at[0].reported))
            ADD_NOTE(s, "parameter_without_effect", text_value("parameter", effect->parameter));
    }
}
