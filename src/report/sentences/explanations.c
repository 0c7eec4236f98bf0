/* Says where each run's change lies, and words the reasons that compare/why/ has found for it. */
#include "report/sentences/phrases.h"
#include "report/wording.h"

/*
 * If more runs than this have changed, a ranking explains only its fastest and its slowest run.
 * Campaigns and histories explain this many of their largest changes, unless --all is given.
 */
static const size_t most_explained = 3;

static const char *const place_phrases[] = {
    [IN_LOOP] = "its loop[ at {location}]",
    [IN_LINE] = "[{location}][{!location}one line]",
    [OUTSIDE_LOOPS] = "the code outside its [{!has_lines}innermost ]loops",
    [WITH_PARTNER] = "[together with {partner_function}, ]it",
};

/*
 * Each cause of a loop's change gives one clause, and the clauses are joined into a sentence such
 * as "It now uses FMA, and no longer divides."
 */
static const struct phrase cause_clauses[] = {
    {"vectorization",
     "was {old_vectors} and is now {new_vectors}[{?is_gain}, {per_pass} {pass_unit} a pass]"},
    {"scalar_version", "{?is_gain}ran as scalar code and now runs in {after}-bit vectors"},
    {"scalar_version", "ran in {before}-bit vectors and now runs as scalar code"},
    {"reduction_order",
     "{?is_gain}added the lanes of its vectors one by one and now adds them at once"},
    {"reduction_order", "added whole vectors and now adds their lanes one by one"},
    {"vector_width", "{?is_decoded}now uses {after}-bit vectors, against {before}"},
    {"vector_width", "now uses {after}% of the vector width, against {before}%"},
    {"full_unrolling", "{?is_gain}now has its inner loop fully unrolled"},
    {"full_unrolling", "no longer has its inner loop fully unrolled"},
    {"instructions", "now has {after} instructions against {before}"},
    {"stack_accesses",
     "[{!follows_count}now has ]{after} stack reference[{!after=1}s] against {before}"},
    {"division", "{?is_gain}no longer divides"},
    {"division", "now divides"},
    {"gather", "{?is_gain}no longer uses vector gathers or scatters"},
    {"gather", "now uses vector gathers or scatters, which can be slower than scalar code"},
    {"fma", "{?is_gain}now uses FMA"},
    {"fma", "no longer uses FMA"},
    {"unrolling", "went from {before} to {after} {pass_unit} a pass"},
    {"call", "{?lanes}{?is_gain}was called for each element, and is now called for {lanes} "
             "elements at a time[ at {source}]"},
    {"call", "{?lanes}was called for {lanes} elements at a time[ at {source}], and is now called "
             "for each element"},
    {"call", "{?caller}{?is_gain}was called, and is now {inlined}"},
    {"call", "{?caller}was {inlined}, and is now called"},
    {0},
};

static const char inlined_phrase[] =
    "inlined[{?vector_bits=0} in a loop][{?vector_bits} in a loop with {vector_bits}-bit vectors]"
    "[ at {source}]";

/* Some causes add a whole sentence, after the one that joins the clauses. */
static const struct phrase cause_sentences[] = {
    {"vectorization", "{?expected}The profiler expected a factor of {expected} from vectorising, "
                      "not {factor}."},
    {"scalar_version", "In {slower} its {idle_bits}-bit version hardly runs: the arrays may "
                       "overlap, or the loop may be too short for it."},
    {"call", "{?how=replaces_loop}A call seems to take its place, as {faster} spends {callee_cost} "
             "more in {partner_function}."},
    {"same_code", "{?is_decoded}Its instructions are the same in both builds ({new_vectors})"
                  "[{!is_other_setting}, so look to memory, the amount of work, alignment, or "
                  "noise]."},
    {"same_code", "Its code is alike in both builds ({new_vectors})[{!is_other_setting}, so look "
                  "to memory, the amount of work, or noise]."},
    {"threads", "{!has_imbalance}It runs on {after} thread[{!after=1}s], against {before}."},
    {"compilation_score", "The compilation score {verb} from {before}% to {after}%."},
    {0},
};

/* Rounds a factor to one decimal, or to a whole number from 10 up. */
static double round_factor(double factor)
{
    return round_places(factor, factor < 10);
}

static bool is_fully_vectorised(const struct loop *loop)
{
    return vectorised_pct(loop) >= 99.5;
}

static const char *vectorisation_text(struct pool *pool, const struct loop *loop)
{
    if (vectorised_pct(loop) < 1)
        return "scalar";
    double bits = loop->features[LOOP_VECTOR_BITS];
    return pool_printf(
        pool, "%s vectorised%s",
        is_fully_vectorised(loop) ? "fully" : pool_printf(pool, "%.0f%%", vectorised_pct(loop)),
        bits > 0 ? pool_printf(pool, " at %.0f bits", bits) : "");
}

static const finding *imbalance_of(const struct diff *d, size_t run)
{
    VEC_EACH (cause, d->causes)
        if (cause->run == run && finding_is(cause, "imbalance"))
            return cause;
    return NULL;
}

static void describe_loops(struct subject *s, const struct reason *reason)
{
    const struct loop *old = reason->before.loop, *now = reason->after.loop;
    bool is_gain = reason->of_hotspot.delta < 0, is_decoded = (is_gain ? now : old)->is_decoded;
    double pass = now->features[now->is_decoded ? LOOP_ELEMENTS : LOOP_UNROLL_FACTOR];
    subject_number(s, "is_decoded", is_decoded);
    subject_text(s, "old_vectors", vectorisation_text(s->pool, old));
    subject_text(s, "new_vectors", vectorisation_text(s->pool, now));
    subject_number(s, "per_pass", pass >= 2 && pass == floor(pass) ? pass : ABSENT);
    subject_text(s, "pass_unit", is_decoded ? "elements" : "iterations");
    subject_number(s, "idle_bits", (is_gain ? old : now)->features[LOOP_VECTOR_VERSION_BITS]);
}

static struct subject describe_cause(struct pool *pool, const struct diff *d,
                                     const struct reason *reason, const finding *cause)
{
    struct subject s = subject_of_finding(pool, d, cause);
    bool is_gain = reason->of_hotspot.delta < 0;
    int places = finding_is(cause, "compilation_score");
    double before = finding_number(cause, "before"), after = finding_number(cause, "after");
    const finding *imbalance = imbalance_of(d, cause->run);
    subject_number(&s, "before", round_places(before, places));
    subject_number(&s, "after", round_places(after, places));
    subject_text(&s, "verb", after > before ? "rose" : "fell");
    subject_number(&s, "is_gain", is_gain);
    subject_text(&s, "faster", fill_phrase(is_gain ? "{run}" : "{baseline}", &s, 1));
    subject_text(&s, "slower", fill_phrase(is_gain ? "{baseline}" : "{run}", &s, 1));
    subject_number(&s, "factor", round_factor(reason_factor(reason)));
    subject_number(&s, "expected", round_factor(finding_number(cause, "expected_speedup")));
    subject_text(&s, "inlined", fill_phrase(inlined_phrase, &s, 1));
    subject_text(&s, "partner_function", reason->partner ? reason->partner->label : NULL);
    subject_number(&s, "callee_cost", fabs(finding_number(cause, "callee_delta")));
    subject_number(&s, "is_other_setting", reason->is_other_setting);
    subject_number(&s, "follows_count",
                   cause > reason->causes.at && finding_is(cause - 1, "instructions"));
    subject_number(&s, "has_imbalance",
                   imbalance &&
                       !text_order(finding_text(imbalance, "function"), reason->function->label));
    if (reason->before.loop && reason->after.loop)
        describe_loops(&s, reason);
    return s;
}

static void say_alike_vectors(struct text *text, const struct loop *old, const struct loop *now)
{
    double before = vectorised_pct(old), after = vectorised_pct(now);
    if (before < 1 && after < 1)
        SAY(text, "It is scalar in both builds.");
    else if (before < MOSTLY_SCALAR_PCT && after < MOSTLY_SCALAR_PCT)
        SAY(text, "It is mostly scalar in both builds (%.0f%% and %.0f%% vectorised).", before,
            after);
    else
        SAY(text, "Both builds vectorise it %s, so vectorisation is not the cause.",
            is_fully_vectorised(old) && is_fully_vectorised(now) ? "fully" : "alike");
}

static void say_causes(struct text *text, const struct diff *d, const struct reason *reason)
{
    string_list clauses = {0};
    struct text sentences = {.pool = text->pool};
    VEC_EACH (cause, reason->causes) {
        struct subject s = describe_cause(text->pool, d, reason, cause);
        const char *clause = fill_from_table(cause_clauses, cause->kind, &s, 1);
        const char *sentence = fill_from_table(cause_sentences, cause->kind, &s, 1);
        if (clause)
            VEC_PUSH(text->pool, clauses, clause);
        if (sentence)
            text_printf(&sentences, " %s", sentence);
    }
    if (reason->has_alike_vectors)
        say_alike_vectors(text, reason->before.loop, reason->after.loop);
    VEC_EACH (clause, clauses) {
        const char *joint = clause == &VEC_LAST(clauses) ? ", and" : ",";
        text_printf(text, "%s %s", clause == clauses.at ? " It" : joint, *clause);
    }
    if (clauses.count)
        text_printf(text, reason->is_partial ? ", which cannot be the whole cause." : ".");
    if (reason->is_near_noise)
        SAY(text, "At %.0f%%, the change is close to the noise of one measurement.",
            fabs(change_pct(reason->of_hotspot)));
    text_append(text, text_span(&sentences));
}

/*
 * Returns a loop's lines, such as "a.c:12-15". If its lines in the two builds do not overlap, both
 * are given, so that the user can notice two loops that were wrongly matched.
 */
static const char *location_text(struct pool *pool, struct source_range old,
                                 struct source_range now)
{
    if (!old.first || !now.first)
        return source_range_spelling(pool, old.first ? old : now);
    if (source_ranges_overlap(old, now)) {
        now.first = old.first < now.first ? old.first : now.first;
        now.last = old.last > now.last ? old.last : now.last;
        return source_range_spelling(pool, now);
    }
    size_t repeated = span_equal(old.file, now.file) ? now.file.length + strlen(":") : 0;
    return pool_printf(pool, "%s (now %s)", source_range_spelling(pool, old),
                       source_range_spelling(pool, now) + repeated);
}

static const char *word_reason(struct pool *pool, const struct diff *d, size_t run,
                               const struct reason *reason)
{
    const struct evidence *e = d->evidence;
    struct text text = {.pool = pool};
    SAY(&text, "%s", brief_label(pool, d->functions, reason->function->label));
    /*
     * The explanation's first sentence gives the change of up to two functions, so a reason gives
     * its function's change only if that function is not one of them.
     */
    const struct term *named = d->main_terms[run].at;
    if (named[0].row != reason->function && named[1].row != reason->function)
        SAY(&text, "%s %s %s%s", metrics[e->basis.cost].unit == UNIT_SECONDS ? "takes" : "costs",
            amount_text(pool, e, fabs(reason->of_function.delta), PLAIN),
            reason->of_function.delta > 0 ? "more" : "less",
            !e->basis.costs_add_up ? " on its slowest thread" : "");

    struct subject s = subject_of_run(pool, d, run);
    subject_text(&s, "location", location_text(pool, reason->before.source, reason->after.source));
    subject_number(&s, "has_lines", d->has_lines);
    if (reason->partner && reason->partner != reason->function)
        subject_text(&s, "partner_function", reason->partner->label);
    text_printf(&text, ": %s", fill_phrase(place_phrases[reason->place], &s, 1));

    struct change change = reason->of_hotspot;
    if (reason->place == IN_LOOP && change.presence != PRESENT_IN_BOTH)
        SAY(&text, "(%s) has no match in %s.", amount_text(pool, e, fabs(change.delta), PLAIN),
            e->plan.runs[change.delta > 0 ? baseline_of(e, run) : run].name);
    else
        SAY(&text, "%s from %s to %s.", change.delta > 0 ? "rose" : "fell",
            amount_text(pool, e, or_zero(change.baseline), PLAIN),
            amount_text(pool, e, or_zero(change.value), PLAIN));
    say_causes(&text, d, reason);
    return text_string(&text);
}

/*
 * Returns a text such as "in solve (+1.20 s, new)", for one of the places where a run changed most.
 */
static const char *describe_term(struct pool *pool, const struct diff *d, size_t run, size_t index)
{
    static const char *const places[] = {
        [REMAINDER_WAITING] = "in waiting",
        [REMAINDER_UNLISTED] = "in functions that a profile leaves out",
        [REMAINDER_KERNEL] = "in the OS kernel",
        [REMAINDER_REST] = "in functions that have no name in one build",
    };
    const struct evidence *e = d->evidence;
    const struct remainder *sum = d->main_terms[run].at[index].sum;
    if (sum)
        return pool_printf(pool, "%s (%s)", places[sum->kind] ? places[sum->kind] : sum->name,
                           amount_text(pool, e, sum->deltas[run], SIGNED));
    const struct row *row = d->main_terms[run].at[index].row;
    const struct row *caller = d->main_terms[run].callers[index];
    struct change change = row_change(e, row, run, e->basis.cost);
    struct change rate = row_change(e, row, run, METRIC_GFLOPS);
    struct text text = {.pool = pool};
    text_printf(&text, "in %s%s (%s", span_ends(span_of(row->label), " runtime") ? "the " : "",
                brief_label(pool, explained_table(d), row->label),
                amount_text(pool, e, change.delta, SIGNED));
    if (cell_mostly_waits(e, cell_at(e, row, change.delta > 0 ? run : baseline_of(e, run))))
        text_printf(&text, ", mostly waiting");
    else if (rate.value >= 10 && rate.baseline >= 10 && !row->is_runtime)
        text_printf(&text, ", %.0f to %.0f GFLOP/s", rate.baseline, rate.value);
    else if (presence_names[change.presence] && !row->about->is_unresolved)
        text_printf(&text, ", %s", presence_names[change.presence]);
    if (caller)
        text_printf(&text, ", mostly through %s",
                    brief_label(pool, explained_table(d), caller->label));
    text_printf(&text, ")");
    return text_string(&text);
}

/* Returns the sentence on where a run gains or loses most, or NULL if no functions are listed. */
static const char *locate_change(struct pool *pool, const struct diff *d, size_t run)
{
    double delta = total_delta(d->evidence, run);
    /*
     * Under load imbalance, the idle threads' time shows in the OpenMP runtime or off the CPU. The
     * sentence names the unevenly divided function instead, since that is the one to mend.
     */
    const finding *imbalance = imbalance_of(d, run);
    if (imbalance && d->main_terms[run].is_mostly_imbalance) {
        struct subject s = subject_of_finding(pool, d, imbalance);
        return fill_phrase(delta > 0
                               ? "{run} loses most by uneven work in {function} ({delta})."
                               : "{run} gains most by more even work in {function} ({delta}).",
                           &s, 1);
    }
    const struct main_terms *terms = &d->main_terms[run];
    const char *name = d->evidence->plan.runs[run].name, *verb = delta > 0 ? "loses" : "gains";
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

struct explanation explain_change(struct pool *pool, const struct diff *d, size_t run,
                                  size_t most_reasons)
{
    struct explanation explanation = {.run = run, .sentence = locate_change(pool, d, run)};
    if (explanation.sentence && !grouping_is_coarse(d->table->grouping))
        for (size_t i = 0; i < at_most(d->reasons[run].count, most_reasons); i++)
            VEC_PUSH(pool, explanation.reasons, word_reason(pool, d, run, &d->reasons[run].at[i]));
    return explanation;
}

static struct explanation explain_headroom(struct pool *pool, const struct diff *d, size_t run)
{
    struct subject s = subject_of_run(pool, d, run);
    subject_text(&s, "source", source_range_spelling(pool, d->headroom.source));
    subject_number(&s, "cost", d->headroom.cost);
    subject_number(&s, "factor", round_factor(d->headroom.speedup));
    const char *phrase = "Fully vectorised, the hottest loop of {run} ([{source}, ]{cost}) could "
                         "be up to {factor} times as fast, by the profiler's estimate.";
    return (struct explanation){.run = run, .sentence = fill_phrase(phrase, &s, 1)};
}

explanation_list explain_changes(struct pool *pool, const struct diff *d, bool shows_all)
{
    id_list changed = {0};
    VEC_EACH (run, d->ranking.order)
        if (verdict_is_change(d->ranking.outcomes[*run].change.verdict))
            VEC_PUSH(pool, changed, *run);
    bool are_many = changed.count > most_explained;
    bool only_extremes = are_many && plan_has_one_baseline(&d->evidence->plan);
    bool only_largest = are_many && !only_extremes && !shows_all;
    if (only_largest)
        sort_most_changed_first(d, &changed);
    /*
     * To keep the report on one screen, a run gets two reasons if it alone has changed, and
     * otherwise one. If many runs of campaigns or a history have changed, they get none.
     */
    size_t most_reasons = changed.count == 1 ? 2 : 1;
    if (are_many && !only_extremes)
        most_reasons = 0;
    explanation_list explanations = {0};
    VEC_EACH (run, changed) {
        const uint32_t *extreme =
            total_delta(d->evidence, *run) > 0 ? &VEC_LAST(changed) : changed.at;
        if ((only_extremes && run != extreme) ||
            (only_largest && explanations.count == most_explained))
            continue;
        struct explanation explanation = explain_change(pool, d, *run, most_reasons);
        if (explanation.sentence)
            VEC_PUSH(pool, explanations, explanation);
    }
    if (d->headroom.speedup > 0)
        VEC_PUSH(pool, explanations, explain_headroom(pool, d, d->ranking.order.at[0]));
    return explanations;
}
