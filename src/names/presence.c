/* Which runs have which symbols. Only doubtful names ask, so it is built on first use. */
#include "names/matcher.h"

struct presence {
    uint32_t *starts, *runs; /* a symbol's runs lie between its start and the next */
    size_t *marks, mark;
};

/* Without `runs` it counts. */
static void visit(const struct matcher *matcher, struct presence *presence)
{
    for (uint32_t run = 0; run < matcher->run_count; run++) {
        VEC_EACH (profile, matcher->runs[run].repeats) {
            VEC_EACH (symbol, (*profile)->symbols) {
                if (presence->runs)
                    presence->runs[--presence->starts[*symbol]] = run;
                else
                    presence->starts[*symbol]++;
            }
        }
    }
}

static struct presence *build(const struct matcher *matcher)
{
    size_t count = matcher->symbols->list.count;
    struct presence *presence = POOL_NEW(matcher->scratch, struct presence);
    presence->starts = POOL_ARRAY(matcher->scratch, uint32_t, count + 1);
    presence->marks = POOL_ARRAY(matcher->scratch, size_t, matcher->run_count);
    visit(matcher, presence);
    for (size_t i = 0; i < count; i++)
        presence->starts[i + 1] += presence->starts[i];
    presence->runs = POOL_ARRAY(matcher->scratch, uint32_t, presence->starts[count]);
    visit(matcher, presence);
    return presence;
}

bool share_a_run(struct matcher *matcher, const id_list *first, const id_list *second)
{
    if (!first->count || !second->count)
        return false;
    if (!matcher->presence)
        matcher->presence = build(matcher);
    struct presence *presence = matcher->presence;
    presence->mark++;
    VEC_EACH (symbol, *first)
        for (uint32_t i = presence->starts[*symbol]; i < presence->starts[*symbol + 1]; i++)
            presence->marks[presence->runs[i]] = presence->mark;
    VEC_EACH (symbol, *second)
        for (uint32_t i = presence->starts[*symbol]; i < presence->starts[*symbol + 1]; i++)
            if (presence->marks[presence->runs[i]] == presence->mark)
                return true;
    return false;
}
