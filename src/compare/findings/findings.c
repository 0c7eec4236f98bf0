#include "compare/findings/findings.h"

void find_causes_and_notes(struct pool *pool, struct diff *d)
{
    static finder *const finders[] = {
        /* These look at the inputs. */
        find_remarks,
        find_different_settings,
        find_missing_names,
        find_short_lists,
        find_missing_hotspots,
        find_limits_of_basis,
        find_limits_of_paths,
        /* These look at the verdicts. */
        find_lost_samples,
        find_doubts,
        find_too_few_repeats,
        /* These look at the changes. */
        find_imbalance,
        find_time_off_cpu,
        find_reasons,
        find_vector_headroom,
        find_inlining,
        find_flipped_order,
        /* These look at the plan, and drop the findings above that do not suit it. */
        find_parameter_effects,
        find_scaling_limits,
        find_level_doubts,
    };
    d->leads = find_leads(pool, d->evidence, &d->ranking);
    d->main_terms = find_main_terms(pool, d->evidence, explained_table(d));
    for (size_t i = 0; i < COUNT_OF(finders); i++)
        finders[i](pool, d);
}
