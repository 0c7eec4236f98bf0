/* --fail-on-regression and --fail-on-function. */
#include "base/text.h"
#include "diff/steps.h"
#include "diff/wording.h"

static bool function_regressed(const comparison *c, const struct row *row, size_t run,
                               const ovdiff_options *options)
{
    struct change change = row_change(c, row, run, c->cost);
    double smaller_total = fmin(c->outcomes[run].total, c->outcomes[c->baseline].total);
    if (!(change.delta > 0) || change.value < smaller_total * options->function_floor / 100 ||
        change_pct(change) <= options->function_threshold)
        return false;
    if (row->tests && is_known(row->tests[run].p_value))
        return change.significant;
    return change.delta > row_noise(c, change.value, or_zero(change.baseline), run);
}

static void check_functions(const comparison *c, size_t run, const ovdiff_options *options,
                            string_list *reasons)
{
    struct move move = find_move(c, run);
    VEC_EACH (row, c->contributors) {
        if (!function_regressed(c, *row, run, options))
            continue;
        struct change change = row_change(c, *row, run, c->cost);
        double pct = change_pct(change);
        if (*row == move.to) {
            /* Inlining moved time here, so the two are judged together. */
            struct change from = row_change(c, move.from, run, c->cost);
            pct = percent(change.delta + from.delta, or_zero(change.baseline) + from.baseline);
        }
        if (!(pct <= options->function_threshold))
            VEC_PUSH(
                c->pool, *reasons,
                pool_printf(c->pool, "%s %s in %s", brief_name(c->pool, (*row)->label),
                            is_known(pct) ? pool_printf(c->pool, "grew by %.1f%%", pct) : "is new",
                            c->runs[run].name));
    }
}

void check_gates(comparison *c, const ovdiff_options *options)
{
    bool by_function = is_known(options->function_threshold);
    if (!options->fail_on_regression && !by_function)
        return;
    if (c->basis == BASIS_SHARE || c->run_count == 1 || (by_function && !c->contributors.count)) {
        c->gate = OVDIFF_GATE_UNDECIDED;
        c->gate_reason = c->run_count == 1         ? "there is only one run"
                         : c->basis == BASIS_SHARE ? "the runs cannot be ranked"
                                                   : "the runs list no functions";
        return;
    }
    string_list reasons = {0};
    for (size_t run = 0; run < c->run_count; run++) {
        const struct outcome *outcome = &c->outcomes[run];
        if (outcome->failed || (options->fail_on_regression && outcome->verdict == VERDICT_SLOWER))
            VEC_PUSH(c->pool, reasons,
                     pool_printf(c->pool, "%s %s", outcome->name,
                                 outcome->failed ? "failed" : "is slower"));
        if (by_function && is_compared(c, run))
            check_functions(c, run, options, &reasons);
    }
    c->gate = reasons.count ? OVDIFF_GATE_FAILED : OVDIFF_GATE_PASSED;
    c->gate_reason =
        reasons.count ? text_printable(c->pool, text_list(c->pool, &reasons, 6)) : NULL;
}
