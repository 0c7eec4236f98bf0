/* The steps that build a comparison, in their order. Each has a file of its own. */
#pragma once

#include "diff/change.h"

void choose_runs(comparison *c, const ovdiff_profiles *profiles, const ovdiff_options *options);
void choose_basis(comparison *c);
void decide_verdicts(comparison *c, const ovdiff_options *options);
void compare_builds(comparison *c);
/* Returns every row: those of the grouping and those that exist only to contribute. */
row_list group_rows(comparison *c);
void attribute_changes(comparison *c, row_list rows);
void test_functions(comparison *c);
void select_rows(comparison *c, const ovdiff_options *options);
void write_summary(comparison *c);
void write_findings(comparison *c);
void write_caveats(comparison *c, const ovdiff_options *options);
void check_gates(comparison *c, const ovdiff_options *options);

/* Time that left one function for another, as inlining moves it. Both are NULL if none did. */
struct move {
    const struct row *from, *to;
};

struct move find_move(const comparison *c, size_t run);

#define DEFAULT_BASELINE "orig_default"
#define NOTE(c, ...) VEC_PUSH((c)->pool, (c)->notes, pool_printf((c)->pool, __VA_ARGS__))
