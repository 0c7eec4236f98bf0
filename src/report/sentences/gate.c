/* Words a gate's result and its objections. */
#include "report/sentences/phrases.h"

static const size_t most_reasons = 6;

static const char *const objection_phrases[] = {
    [OBJECTION_FAILED] = "{run} failed",
    [OBJECTION_SLOWER] = "{run} is slower",
    [OBJECTION_FUNCTION_GREW] = "{function} {growth} in {run}",
    [OBJECTION_ONE_RUN] = "there is only one build",
    [OBJECTION_NO_PAIR] = "no build has an earlier result to be compared with",
    [OBJECTION_NO_BASELINE] = "{run} is new, and has no baseline (--runs can leave it out)",
    [OBJECTION_NO_COUNTERPART] = ("no other input has a build of the same name as one in {run} "
                                  "(--baseline can name the build to compare with)"),
    [OBJECTION_LEFT_OUT] = "the timings of {run} are left out",
    [OBJECTION_NOT_RANKED] = "the builds cannot be ranked",
    [OBJECTION_NO_FUNCTIONS] = "{run} or its baseline lists no functions",
    [OBJECTION_UNCLEAR] = "it is unclear whether {run} is slower",
    [OBJECTION_COUNTS_DIFFER] = "the counts of {run} do not compare with its baseline's",
    [OBJECTION_LIST_TRUNCATED] = "{run} leaves out functions that may be large enough to matter",
    [OBJECTION_UNNAMED] = "some functions of {run} or its baseline have no name",
    [OBJECTION_FUNCTION_HIDDEN] = "the baseline of {run} does not show what {function} cost",
    [OBJECTION_FUNCTION_UNCLEAR] = "{function} {growth} in {run} (which is not confirmed)",
    [OBJECTION_FUNCTION_IMPRECISE] = "noise could hide growth of {function} in {run}",
    [OBJECTION_FUNCTION_MOVED] = "{function} {growth} in {run} (which may be inlining)",
};

static const char *describe(struct pool *pool, const struct diff *d,
                            const struct objection *objection)
{
    struct subject s = subject_of_run(pool, d, NO_INDEX);
    const char *growth = "has appeared";
    if (is_known(objection->growth_pct))
        growth = pool_printf(pool, "grew by %s%.1f%%",
                             objection->is_least_growth ? "at least " : "", objection->growth_pct);
    subject_text(&s, "run", objection->run);
    subject_text(&s, "function", objection->row ? objection->row->label : NULL);
    subject_text(&s, "growth", growth);
    return fill_phrase(objection_phrases[objection->kind], &s, 1);
}

struct gate_sentences word_gate(struct pool *pool, const struct diff *d, const struct gate *gate,
                                const ovdiff_options *options)
{
    struct gate_sentences words = {.was_asked = options_have_gate(options),
                                   .result = gate->result,
                                   .sentence = "The gate passed."};
    bool failed = gate->result == OVDIFF_GATE_FAILED;
    VEC_EACH (objection, gate->objections)
        if (!failed || objection->kind < FIRST_UNDECIDED)
            VEC_PUSH(pool, words.reasons, describe(pool, d, objection));
    if (!words.reasons.count)
        return words;
    size_t more = words.reasons.count - 1;
    words.reason = text_printable(pool, text_list(pool, &words.reasons, most_reasons));
    words.sentence = pool_printf(
        pool, "The gate %s: %s%s.", failed ? "failed" : "cannot decide", words.reasons.at[0],
        more ? pool_printf(pool, " (and %zu more reason%s)", more, more > 1 ? "s" : "") : "");
    return words;
}
