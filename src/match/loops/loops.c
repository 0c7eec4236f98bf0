#include "match/loops/loops.h"

#include "match/loops/loop_pairs.h"

/* A run is paired with this many of those before it, so that many runs take linear time. */
enum {
    MOST_RUNS_PAIRED = 8
};

struct loop_matcher {
    struct pool *pool, *scratch;
    struct spots *spots;
    VEC(source_loop_list) runs; /* those that have loops; the last is being matched */
    VEC(size_t) last_run;       /* by spot: how many runs there were when it last got a loop */
};

/* A spot takes one loop from each run. */
static void try_spot(struct loop_matcher *matcher, struct source_loop *loop, uint32_t spot)
{
    if (loop->spot != NO_INDEX || spot == NO_INDEX ||
        matcher->last_run.at[spot] == matcher->runs.count)
        return;
    loop->spot = spot;
    matcher->last_run.at[spot] = matcher->runs.count;
}

static void pair_with(struct loop_matcher *matcher, const source_loop_list *earlier)
{
    source_loop_list *loops = &VEC_LAST(matcher->runs);
    struct pool *pool = pool_child(matcher->scratch);
    const uint32_t *partners = pair_loops(pool, earlier, loops);
    for (size_t i = 0; i < loops->count; i++)
        if (partners[i] != NO_INDEX)
            try_spot(matcher, &loops->at[i], earlier->at[partners[i]].spot);
    pool_free(pool);
}

/* Gives the loop's places their spot, which is a new one if the loop found no partner. */
static void settle(struct loop_matcher *matcher, struct source_loop *loop)
{
    struct spots *spots = matcher->spots;
    VEC_EACH (place, loop->places) {
        if (spots->of_symbol[*place] != NO_INDEX)
            continue;
        if (loop->spot == NO_INDEX) {
            loop->spot = (uint32_t)spots->list.count;
            VEC_PUSH(matcher->pool, spots->list, (struct spot){.function = loop->function});
            VEC_PUSH(matcher->scratch, matcher->last_run, matcher->runs.count);
        }
        spots->of_symbol[*place] = loop->spot;
        spots->source_of[*place] = loop->lines;
    }
}

static void match_last_run(struct loop_matcher *matcher)
{
    size_t earlier = matcher->runs.count - 1;
    /* Runs of one binary have the very same places. */
    VEC_EACH (loop, VEC_LAST(matcher->runs))
        VEC_EACH (place, loop->places)
            try_spot(matcher, loop, matcher->spots->of_symbol[*place]);
    for (size_t back = 1; back <= earlier && back <= MOST_RUNS_PAIRED; back++)
        pair_with(matcher, &matcher->runs.at[earlier - back]);
    VEC_EACH (loop, VEC_LAST(matcher->runs))
        settle(matcher, loop);
}

void match_loops(struct pool *pool, struct pool *scratch, const struct run_set *set,
                 const struct functions *functions, struct spots *spots)
{
    struct loop_matcher matcher = {.pool = pool, .scratch = scratch, .spots = spots};
    run_order order = runs_by_name(scratch, set);
    VEC_RESERVE(scratch, matcher.last_run, 1);
    VEC_EACH (run, order) {
        source_loop_list loops = source_loops_of(scratch, set->symbols, functions, *run);
        if (!loops.count)
            continue;
        VEC_PUSH(scratch, matcher.runs, loops);
        match_last_run(&matcher);
    }
}
