/* A gate's objections in words. */
#include "base/text.h"
#include "report/fit/labels.h"
#include "report/sentences/story.h"

static const char *describe_growth(struct pool *pool, const struct table *functions,
                                   const struct objection *objection)
{
    const char *function = brief_label(pool, functions, objection->row->label);
    if (objection->kind == OBJECTION_FUNCTION_UNSEEN)
        return pool_printf(pool, "the baseline of %s does not show what %s cost", objection->run,
                           function);
    const char *doubt = objection->kind == OBJECTION_FUNCTION_UNCLEAR ? " (which is not confirmed)"
                        : objection->kind == OBJECTION_FUNCTION_MOVED ? " (which may be inlining)"
                                                                      : "";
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
        const char *before, *after; /* around the run's name, if it has one */
    } texts[] = {
        [OBJECTION_FAILED] = {"", " failed"},
        [OBJECTION_SLOWER] = {"", " is slower"},
        [OBJECTION_ONE_RUN] = {"there is only one run", ""},
        [OBJECTION_NO_PAIR] = {"no run has an earlier result to be compared with", ""},
        [OBJECTION_NOT_RANKED] = {"the runs cannot be ranked", ""},
        [OBJECTION_NO_FUNCTIONS] = {"the runs list no functions", ""},
        [OBJECTION_UNCLEAR] = {"it is unclear whether ", " is slower"},
        [OBJECTION_COUNTS_DIFFER] = {"the counts of ", " do not compare with its baseline's"},
        [OBJECTION_LIST_CUT] = {"", " does not list every function over the floor"},
        [OBJECTION_UNNAMED] = {"some functions of ", " or its baseline have no name"},
    };
    return objection->row
               ? describe_growth(pool, functions, objection)
               : pool_printf(pool, "%s%s%s", texts[objection->kind].before,
                             objection->run ? objection->run : "", texts[objection->kind].after);
}

const char *gate_reason(struct pool *pool, const struct table *functions, const struct gate *gate)
{
    string_list reasons = {0};
    VEC_EACH (objection, gate->objections)
        if (gate->result != OVDIFF_GATE_FAILED || objection->kind < FIRST_UNDECIDED)
            VEC_PUSH(pool, reasons, describe(pool, functions, objection));
    return reasons.count ? text_printable(pool, text_list(pool, &reasons, 6)) : NULL;
}
