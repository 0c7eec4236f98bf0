#include "report/paths/caller_phrase.h"

#include "compare/paths/main_caller.h"
#include "report/fit/labels.h"

const char *with_main_caller(struct pool *pool, const struct evidence *e, const struct table *table,
                             const struct row *row, size_t run, const char *detail)
{
    const struct row *caller = find_main_caller(pool, e, table, row, run);
    if (!caller)
        return detail;
    return pool_printf(pool, "%s%smostly through %s", detail ? detail : "", detail ? ", " : "",
                       brief_label(pool, table, caller->label));
}
