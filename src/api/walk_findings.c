/* The public calls that give a comparison's causes and findings as values. */
#include "report/comparison.h"

size_t ovdiff_cause_count(const ovdiff_comparison *c)
{
    return c->diff.causes.count;
}

const ovdiff_finding *ovdiff_cause_at(const ovdiff_comparison *c, size_t index)
{
    return &c->diff.causes.at[index];
}

size_t ovdiff_finding_count(const ovdiff_comparison *c)
{
    return c->diff.notes.count;
}

const ovdiff_finding *ovdiff_finding_at(const ovdiff_comparison *c, size_t index)
{
    return &c->diff.notes.at[index];
}

const char *ovdiff_finding_kind(const ovdiff_finding *found)
{
    return found->kind;
}

size_t ovdiff_finding_run(const ovdiff_finding *found)
{
    return found->run == NO_INDEX ? SIZE_MAX : found->run;
}

const char *ovdiff_finding_text(const ovdiff_finding *found, const char *key)
{
    return finding_text(found, key);
}

double ovdiff_finding_number(const ovdiff_finding *found, const char *key)
{
    return finding_number(found, key);
}
