/* The public view of a comparison. */
#include "diff/change.h"

const char *ovdiff_summary(const ovdiff_comparison *c)
{
    return c->summary;
}

const char *ovdiff_basis(const ovdiff_comparison *c)
{
    return basis_names[c->basis];
}

const char *ovdiff_unit(const ovdiff_comparison *c)
{
    return c->unit;
}

size_t ovdiff_run_count(const ovdiff_comparison *c)
{
    return c->run_count;
}

const char *ovdiff_run_name(const ovdiff_comparison *c, size_t run)
{
    return c->outcomes[run].name;
}

const char *ovdiff_run_verdict(const ovdiff_comparison *c, size_t run)
{
    return verdict_names[c->outcomes[run].verdict];
}

size_t ovdiff_run_rank(const ovdiff_comparison *c, size_t run)
{
    return c->outcomes[run].rank;
}

double ovdiff_run_total(const ovdiff_comparison *c, size_t run)
{
    return c->basis == BASIS_SHARE ? ABSENT : c->outcomes[run].total;
}

double ovdiff_run_delta(const ovdiff_comparison *c, size_t run)
{
    return c->basis == BASIS_SHARE ? ABSENT : c->outcomes[run].delta;
}

size_t ovdiff_function_count(const ovdiff_comparison *c)
{
    return c->chosen.count;
}

const char *ovdiff_function_name(const ovdiff_comparison *c, size_t function)
{
    return c->chosen.at[function]->about->name;
}

const char *ovdiff_function_module(const ovdiff_comparison *c, size_t function)
{
    return row_module(c->chosen.at[function]);
}

const char *ovdiff_function_category(const ovdiff_comparison *c, size_t function)
{
    return c->chosen.at[function]->about->category;
}

double ovdiff_function_value(const ovdiff_comparison *c, size_t function, size_t run,
                             const char *metric)
{
    enum metric found = metric_find(metric);
    return found == NO_METRIC ? ABSENT : cell_value(cell_at(c, c->chosen.at[function], run), found);
}

size_t ovdiff_contribution_count(const ovdiff_comparison *c)
{
    return c->contributors.count + c->remainders.count;
}

const char *ovdiff_contribution_name(const ovdiff_comparison *c, size_t index)
{
    return index < c->contributors.count ? c->contributors.at[index]->label
                                         : c->remainders.at[index - c->contributors.count].name;
}

double ovdiff_contribution_delta(const ovdiff_comparison *c, size_t index, size_t run)
{
    struct line line = index < c->contributors.count
                           ? (struct line){.row = c->contributors.at[index]}
                           : (struct line){.sum = &c->remainders.at[index - c->contributors.count]};
    return line_change(c, &line, run, c->cost).delta;
}

size_t ovdiff_note_count(const ovdiff_comparison *c)
{
    return c->notes.count;
}

const char *ovdiff_note(const ovdiff_comparison *c, size_t index)
{
    return c->notes.at[index];
}

ovdiff_gate_result ovdiff_gate(const ovdiff_comparison *c, const char **reason)
{
    if (reason)
        *reason = c->gate_reason;
    return c->gate;
}
