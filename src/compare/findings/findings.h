/* Looks through a finished diff for the causes of its changes, and for what deserves a note. */
#pragma once

#include "compare/ranking.h"
#include "compare/table.h"

/* A group's winner is its fastest run. The members say how far it is ahead of the other runs. */
struct winner {
    /*
     * Every run has this struct. The runner-up is NO_INDEX unless the run is first in its group and
     * another ranked run follows it.
     */
    uint32_t runner_up;
    struct judgement margin; /* The margin compares the first run with the runner-up. */
    id_list rivals;          /* A rival is a run that the first run is not clearly faster than. */
};

/*
 * The main terms are the one or two terms of a table that account for most of a run's change in
 * total.
 */
struct main_terms {
    struct term at[2]; /* The larger term comes first. */
    /* A term has a caller here if most of its change comes through that one caller. */
    const struct row *callers[2];
    size_t count;    /* The count is 0 if no term stands out from the noise. */
    bool is_diffuse; /* Even the larger term is only a small part of the change. */
    /* One function's uneven spread over threads or ranks explains at least half of the change. */
    bool is_mostly_imbalance;
    bool has_functions; /* Both the run and its baseline list functions. */
};

enum reason_place {
    IN_LOOP,
    IN_LINE,
    OUTSIDE_LOOPS,
    /*
     * The change is that of the function and the reason's partner added together, because time
     * moved between the two, as when a call was inlined.
     */
    WITH_PARTNER
};

/* A reason traces a function's change to one loop or line, and to differences in that code. */
struct reason {
    const struct row *function, *hotspot;
    struct change of_function, of_hotspot;
    enum reason_place place;
    struct hotspot_view before, after;
    /*
     * The partner is a function that time moved to or from: the caller that inlined the function, a
     * vector form of the function, or memset or the like in place of a loop.
     */
    const struct row *partner;
    finding_list causes;
    bool has_alike_vectors; /* The builds vectorise the loop alike, which rules that cause out. */
    bool is_partial;        /* The time changed more than the causes can explain. */
    /* Each build was measured once, no cause was found, and the hotspot's change could be noise. */
    bool is_near_noise;
    /*
     * The builds ran on different processors, or ran the function on different numbers of threads.
     */
    bool is_other_setting;
};

typedef VEC(struct reason) reason_list;

/* Returns the slower build's time in the reason's hotspot, divided by the faster build's. */
static inline double reason_factor(const struct reason *reason)
{
    struct change change = reason->of_hotspot;
    return change.delta < 0 ? change.baseline / change.value : change.value / change.baseline;
}

/* Returns the percentage of a loop that is vectorised, by ovdiff's measure or a profiler's. */
static inline double vectorised_pct(const struct loop *loop)
{
    return loop->features[loop->is_decoded ? LOOP_PACKED : LOOP_VECTORIZATION];
}

#define MOSTLY_SCALAR_PCT 30

/*
 * The headroom is the gain that a profiler expects from fully vectorising the hottest loop of the
 * fastest run.
 */
struct vector_headroom {
    struct source_range source;
    double cost, speedup; /* The speed-up is 0 if it is small or not known. */
};

struct diff;

/* Fills in the diff's winners, main terms, reasons, headroom, causes and notes. */
void find_causes_and_notes(struct pool *pool, struct diff *d);
