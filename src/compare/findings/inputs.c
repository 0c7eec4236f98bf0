/* Finds what limits a comparison of these inputs. */
#include "compare/findings/findings.h"

/* Repeats tend to have the same remarks, so a run keeps the first of each kind. */
void find_remarks(struct pool *pool, struct diff *d)
{
    const struct plan *plan = &d->evidence->plan;
    for (size_t run = 0; run < plan->count; run++) {
        VEC_EACH (profile, plan->runs[run].repeats) {
            VEC_EACH (remark, (*profile)->remarks) {
                if (findings_have(&d->notes, remark->kind, run))
                    continue;
                findings_add(pool, &d->notes, remark);
                VEC_LAST(d->notes).run = run;
            }
        }
    }
}
