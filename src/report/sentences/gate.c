/* A gate's objections in words. */
#include "base/text.h"
#include "report/fit/labels.h"
#include "report/sentences/story.h"

enum {
    MOST_REASONS = 6
};

static const char *describe_growth(struct pool *pool, const struct table *functions,
                                   const struct objection *objection)
{
    const char *function = brief_label(pool, functions, objection->row->label);
    if (objection->kind == OBJECTION_FUNCTION_UNSEEN)
        return pool_printf(pool, "the baseline of %s does not show what %s cost", objection->run,
                           function);
    if (objection->kind == OBJECTION_FUNCTION_IMPRECISE)
        return pool_printf(pool, "noise could hide growth of %s in %s", function, objection->run);
    const char *doubt = "";
    if (objection->kind == OBJECTION_FUNCTION_UNCLEAR)
        doubt = " (which is not confirmed)";
    else if (objection->kind == OBJECTION_FUNCTION_MOVED)
        doubt = " (which may be inlining)";
    return is_known(objection->growth_pct)
               ? pool_printf(pool, "%s grew by %s%.1f%% in %s%s", function,
                             objection->is_least_growth ? "at least " : "", objection->growth_pct,
                             objection->run, doubt)
               : pool_printf(pool, "%s has appeared in %s%s", function, objection->run, doubt);
}

static const char *describe(struct pool *pool, const struct table *functions,
                            const struct objection *objection)
{
    static const struct {
        const char *before, *after; /* These go around the run's name, if there is one. */
    } texts[] = {
        [OBJECTION_FAILED] = {"", " failed"},
        [OBJECTION_SLOWER] = {"", " is slower"},
        [OBJECTION_ONE_RUN] = {"there is only one build", ""},
        [OBJECTION_NO_PAIR] = {"no build has an earlier result to be compared with", ""},
        [OBJECTION_NO_COUNTERPART] = {"no other input has a build of the same name as one in ",
                                      " (--baseline can name the build to compare with)"},
        [OBJECTION_LEFT_OUT] = {"the timings of ", " are left out"},
        [OBJECTION_NOT_RANKED] = {"the builds cannot be ranked", ""},
        [OBJECTION_NO_FUNCTIONS] = {"", " or its baseline lists no functions"},
        [OBJECTION_NO_BASELINE] = {"", " is new, and has no baseline (--runs can leave it out)"},
        [OBJECTION_UNCLEAR] = {"it is unclear whether ", " is slower"},
        [OBJECTION_COUNTS_DIFFER] = {"the counts of ", " do not compare with its baseline's"},
        [OBJECTION_LIST_TRUNCATED] = {"",
                                      " leaves out functions that may be large enough to matter"},
        [OBJECTION_UNNAMED] = {"some functions of ", " or its baseline have no name"},
    };
    return objection->row
               ? describe_growth(pool, functions, objection)
               : pool_printf(pool, "%s%s%s", texts[objection->kind].before,
                             objection->run ? objection->run : "", texts[objection->kind].after);
}

static const char *more_reasons(struct pool *pool, size_t count)
{
    return count ? pool_printf(pool, " (and %zu more reason%s)", count, count > 1 ? "s" : "") : "";
}

struct gate_story gate_tell(struct pool *pool, const struct diff *d, const struct gate *gate,
                            const ovdiff_options *options)
{
    struct gate_story story = {.was_asked = options_have_gate(options),
                               .result = gate->result,
                               .sentence = "The gate passed."};
    bool failed = gate->result == OVDIFF_GATE_FAILED;
    VEC_EACH (objection, gate->objections)
        if (!failed || objection->kind < FIRST_UNDECIDED)
            VEC_PUSH(pool, story.reasons, describe(pool, d->functions, objection));
    if (story.reasons.count) {
        story.reason = text_printable(pool, text_list(pool, &story.reasons, MOST_REASONS));
        story.sentence =
            pool_printf(pool, "The gate %s: %s%s.", failed ? "failed" : "cannot decide",
                        story.reasons.at[0], more_reasons(pool, story.reasons.count - 1));
    }
    return story;
}
