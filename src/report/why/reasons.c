#include "report/why/reasons.h"

#include "base/text.h"
#include "report/fit/labels.h"
#include "report/wording.h"

/* One cause while it is being worded. */
struct wording {
    struct pool *pool;
    const struct diff *d;
    const struct reason *reason;
    const finding *cause;
    double before, after; /* These are the cause's values of those names. */
    bool is_gain;
    const struct loop *faster, *slower;
    const char *faster_name, *slower_name;
};

/* Returns a factor with one decimal at most, such as "4", "6.7" or "108". */
static const char *factor_text(struct pool *pool, double factor)
{
    return pool_printf(pool, "%g", round_places(factor, factor < 10));
}

static double vectorised_pct(const struct loop *loop)
{
    return loop->features[loop->is_decoded ? LOOP_PACKED : LOOP_VECTORIZATION];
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

static const char *pass_unit(const struct loop *loop)
{
    return loop->is_decoded ? "elements" : "iterations";
}

static const char *partner_name(struct pool *pool, const struct diff *d,
                                const struct reason *reason)
{
    return brief_label(pool, d->functions, reason->partner->label);
}

static const char *word_vectorisation(const struct wording *w)
{
    const struct loop *now = w->reason->after.loop;
    double pass = now->features[now->is_decoded ? LOOP_ELEMENTS : LOOP_UNROLL_FACTOR];
    bool tells_pass = w->is_gain && pass >= 2 && pass == floor(pass);
    return pool_printf(
        w->pool, "was %s and is now %s%s", vectorisation_text(w->pool, w->reason->before.loop),
        vectorisation_text(w->pool, now),
        tells_pass ? pool_printf(w->pool, ", %.0f %s a pass", pass, pass_unit(now)) : "");
}

static const char *word_expectation(const struct wording *w)
{
    double expected = finding_number(w->cause, "expected_speedup");
    if (!is_known(expected))
        return NULL;
    return pool_printf(w->pool, "The profiler expected a factor of %s from vectorising, not %s.",
                       factor_text(w->pool, expected),
                       factor_text(w->pool, reason_factor(w->reason)));
}

static const char *word_scalar_version(const struct wording *w)
{
    return pool_printf(w->pool,
                       w->is_gain ? "ran as scalar code and now runs in %.0f-bit vectors"
                                  : "ran in %.0f-bit vectors and now runs as scalar code",
                       w->faster->features[LOOP_VECTOR_BITS]);
}

static const char *word_idle_version(const struct wording *w)
{
    return pool_printf(w->pool,
                       "In %s its %.0f-bit version hardly runs: the arrays may overlap, or the "
                       "loop may be too short for it.",
                       w->slower_name, w->slower->features[LOOP_VECTOR_VERSION_BITS]);
}

static const char *word_width(const struct wording *w)
{
    return pool_printf(w->pool,
                       w->faster->is_decoded
                           ? "now uses %.0f-bit vectors, against %.0f"
                           : "now uses %.0f%% of the vector width, against %.0f%%",
                       w->after, w->before);
}

static const char *word_instructions(const struct wording *w)
{
    return pool_printf(w->pool, "now has %.0f instructions against %.0f", w->after, w->before);
}

static const char *word_stack(const struct wording *w)
{
    bool follows_count =
        w->cause > w->reason->causes.at && finding_is(w->cause - 1, "instructions");
    return pool_printf(w->pool, "%s%.0f stack reference%s against %.0f",
                       follows_count ? "" : "now has ", w->after, w->after == 1 ? "" : "s",
                       w->before);
}

static const char *word_unrolling(const struct wording *w)
{
    return pool_printf(w->pool, "went from %.0f to %.0f %s a pass", w->before, w->after,
                       pass_unit(w->faster));
}

static const char *word_call(const struct wording *w)
{
    struct pool *pool = w->pool;
    const char *source = finding_text(w->cause, "source"), *slow = "called", *fast;
    double lanes = finding_number(w->cause, "lanes"),
           bits = finding_number(w->cause, "vector_bits");
    if (w->reason->place != WITH_PARTNER)
        return NULL;
    if (is_known(lanes)) {
        slow = "called for each element";
        fast = pool_printf(pool, "called for %.0f elements at a time", lanes);
    } else if (bits > 0) {
        fast = pool_printf(pool, "inlined in a loop with %.0f-bit vectors", bits);
    } else {
        fast = is_known(bits) ? "inlined in a loop" : "inlined";
    }
    fast = source ? pool_printf(pool, "%s at %s", fast, source) : fast;
    return pool_printf(pool, "was %s, and is now %s", w->is_gain ? slow : fast,
                       w->is_gain ? fast : slow);
}

static const char *word_call_in_place(const struct wording *w)
{
    double delta = finding_number(w->cause, "callee_delta");
    if (!is_known(delta))
        return NULL;
    return pool_printf(w->pool, "A call seems to take its place, as %s spends %s more in %s.",
                       w->faster_name, amount_text(w->pool, w->d->evidence, fabs(delta), PLAIN),
                       partner_name(w->pool, w->d, w->reason));
}

static const char *word_same_code(const struct wording *w)
{
    const char *suspects = w->faster->is_decoded
                               ? ", so look to memory, the amount of work, alignment, or noise"
                               : ", so look to memory, the amount of work, or noise";
    return pool_printf(w->pool, "Its %s in both builds (%s)%s.",
                       w->faster->is_decoded ? "instructions are the same" : "code is alike",
                       vectorisation_text(w->pool, w->reason->after.loop),
                       w->reason->is_other_setting ? "" : suspects);
}

static const char *word_threads(const struct wording *w)
{
    /* The sentence on an imbalance says this already. */
    VEC_EACH (cause, w->d->causes)
        if (cause->run == w->reason->run && finding_is(cause, "imbalance") &&
            !text_order(finding_text(cause, "function"), w->reason->function->label))
            return NULL;
    return pool_printf(w->pool, "It runs on %.0f thread%s, against %.0f.", w->after,
                       w->after == 1 ? "" : "s", w->before);
}

static const char *word_score(const struct wording *w)
{
    return pool_printf(w->pool, "The compilation score %s from %g%% to %g%%.",
                       w->after > w->before ? "rose" : "fell", round_places(w->before, 1),
                       round_places(w->after, 1));
}

/* The clauses of a reason's causes share one sentence, after "It". Their sentences follow that. */
static const struct cause_words {
    const char *kind;
    const char *(*clause)(const struct wording *), *(*sentence)(const struct wording *);
    const char *gain, *loss; /* These are the clause, where it holds no value. */
} cause_words[] = {
    {"vectorization", .clause = word_vectorisation, .sentence = word_expectation},
    {"scalar_version", .clause = word_scalar_version, .sentence = word_idle_version},
    {"reduction_order",
     .gain = "added the lanes of its vectors one by one and now adds them at once",
     .loss = "added whole vectors and now adds their lanes one by one"},
    {"vector_width", .clause = word_width},
    {"full_unrolling", .gain = "now has its inner loop fully unrolled",
     .loss = "no longer has its inner loop fully unrolled"},
    {"instructions", .clause = word_instructions},
    {"stack_accesses", .clause = word_stack},
    {"division", .gain = "no longer divides", .loss = "now divides"},
    {"gather", .gain = "no longer uses vector gathers or scatters",
     .loss = "now uses vector gathers or scatters, which can be slower than scalar code"},
    {"fma", .gain = "now uses FMA", .loss = "no longer uses FMA"},
    {"unrolling", .clause = word_unrolling},
    {"call", .clause = word_call, .sentence = word_call_in_place},
    {"same_code", .sentence = word_same_code},
    {"threads", .sentence = word_threads},
    {"compilation_score", .sentence = word_score},
};

static void word_cause(struct wording *w, string_list *clauses, struct text *sentences)
{
    w->before = finding_number(w->cause, "before");
    w->after = finding_number(w->cause, "after");
    for (size_t i = 0; i < COUNT_OF(cause_words); i++) {
        const struct cause_words *words = &cause_words[i];
        if (!finding_is(w->cause, words->kind))
            continue;
        const char *fixed = w->is_gain ? words->gain : words->loss;
        const char *clause = words->clause ? words->clause(w) : fixed;
        const char *sentence = words->sentence ? words->sentence(w) : NULL;
        if (clause)
            VEC_PUSH(w->pool, *clauses, clause);
        if (sentence)
            text_printf(sentences, " %s", sentence);
    }
}

static void say_alike_vectors(struct text *text, const struct loop *before,
                              const struct loop *after)
{
    const double mostly_scalar_pct = 30;
    if (vectorised_pct(before) < 1 && vectorised_pct(after) < 1)
        text_printf(text, " It is scalar in both builds.");
    else if (vectorised_pct(before) < mostly_scalar_pct &&
             vectorised_pct(after) < mostly_scalar_pct)
        text_printf(text, " It is mostly scalar in both builds (%.0f%% and %.0f%% vectorised).",
                    vectorised_pct(before), vectorised_pct(after));
    else
        text_printf(text, " Both builds vectorise it %s, so vectorisation is not the cause.",
                    is_fully_vectorised(before) && is_fully_vectorised(after) ? "fully" : "alike");
}

static void say_causes(struct text *text, const struct diff *d, const struct reason *reason)
{
    const struct evidence *e = d->evidence;
    const char *name = e->plan.runs[reason->run].name, *baseline = baseline_title(e, reason->run);
    bool is_gain = reason_is_gain(reason);
    struct wording w = {.pool = text->pool,
                        .d = d,
                        .reason = reason,
                        .is_gain = is_gain,
                        .faster = is_gain ? reason->after.loop : reason->before.loop,
                        .slower = is_gain ? reason->before.loop : reason->after.loop,
                        .faster_name = is_gain ? name : baseline,
                        .slower_name = is_gain ? baseline : name};
    string_list clauses = {0};
    struct text sentences = {.pool = text->pool};
    VEC_EACH (cause, reason->causes) {
        w.cause = cause;
        word_cause(&w, &clauses, &sentences);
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
        text_printf(text, " At %.0f%%, the change is close to the noise of one measurement.",
                    fabs(change_pct(reason->of_hotspot)));
    text_append(text, text_span(&sentences));
}

/* Gives "a.c:12-15", or both places if they do not overlap, so that a wrong match can be seen. */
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

static void say_function(struct text *text, const struct diff *d, const struct reason *reason)
{
    const struct evidence *e = d->evidence;
    double delta = reason->of_function.delta;
    const struct main_terms *told = &d->main_terms[reason->run];
    /* The sentence above has already given the change of a main term. */
    for (size_t i = 0; i < told->count; i++) {
        if (told->at[i].row == reason->function) {
            text_printf(text,
                        "%s: ", brief_label(text->pool, d->functions, reason->function->label));
            return;
        }
    }
    text_printf(text,
                "%s %s %s %s%s: ", brief_label(text->pool, d->functions, reason->function->label),
                metrics[e->basis.cost].unit == UNIT_SECONDS ? "takes" : "costs",
                amount_text(text->pool, e, fabs(delta), PLAIN), delta > 0 ? "more" : "less",
                !e->basis.costs_add_up ? " on its slowest thread" : "");
}

static void say_place(struct text *text, const struct diff *d, const struct reason *reason)
{
    const char *location = location_text(text->pool, reason->before.source, reason->after.source);
    if (reason->place == OUTSIDE_LOOPS) {
        text_printf(text, "the code outside its %sloops", d->has_lines ? "" : "innermost ");
    } else if (reason->place == IN_LINE) {
        text_printf(text, "%s", location ? location : "one line");
    } else if (reason->place == IN_LOOP) {
        text_printf(text, "its loop%s%s", location ? " at " : "", location ? location : "");
    } else if (reason->partner == reason->function) {
        text_printf(text, "it");
    } else {
        text_printf(text, "together with %s, it", partner_name(text->pool, d, reason));
    }
}

static void say_change(struct text *text, const struct evidence *e, const struct reason *reason)
{
    struct pool *pool = text->pool;
    struct change change = reason->of_hotspot;
    if (reason->place == IN_LOOP && change.presence != PRESENT_IN_BOTH)
        text_printf(
            text, " (%s) has no match in %s.", amount_text(pool, e, fabs(change.delta), PLAIN),
            e->plan.runs[change.delta > 0 ? baseline_of(e, reason->run) : reason->run].name);
    else
        text_printf(text, " %s from %s to %s.", change.delta > 0 ? "rose" : "fell",
                    amount_text(pool, e, or_zero(change.baseline), PLAIN),
                    amount_text(pool, e, or_zero(change.value), PLAIN));
}

string_list reasons_for_change(struct pool *pool, const struct diff *d, size_t run, size_t most)
{
    string_list paragraphs = {0};
    VEC_EACH (reason, d->reasons[run]) {
        if (paragraphs.count == most)
            break;
        struct text text = {.pool = pool};
        say_function(&text, d, reason);
        say_place(&text, d, reason);
        say_change(&text, d->evidence, reason);
        say_causes(&text, d, reason);
        VEC_PUSH(pool, paragraphs, text_string(&text));
    }
    return paragraphs;
}

const char *remaining_gain(struct pool *pool, const struct diff *d, size_t run)
{
    if (d->headroom.speedup == 0 || d->headroom.run != run)
        return NULL;
    const char *source = source_range_spelling(pool, d->headroom.source);
    return pool_printf(pool,
                       "Fully vectorised, the hottest loop of %s (%s%s%s) could be up to %s "
                       "times as fast, by the profiler's estimate.",
                       d->evidence->plan.runs[run].name, source ? source : "", source ? ", " : "",
                       amount_text(pool, d->evidence, d->headroom.cost, PLAIN),
                       factor_text(pool, d->headroom.speedup));
}
