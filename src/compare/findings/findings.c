#include "compare/findings/findings.h"

void find_causes_and_notes(struct pool *pool, struct diff *d)
{
    static finder *const finders[] = {
        find_remarks,
        find_inlining,
        find_flipped_order,
    };
    for (size_t i = 0; i < COUNT_OF(finders); i++)
        finders[i](pool, d);
}
