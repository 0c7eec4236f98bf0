/* The sentences for the causes of a change, other than those in a loop's code. */
#include "report/sentences/phrases.h"

static bool is_plain_name(const char *name)
{
    return span_all(span_of(name), is_word) && strlen(name) < 40;
}

/* The option is spelt out only where it can be pasted into a shell. */
static const char *choose_inlining(struct pool *pool, const struct diff *d, const finding *found)
{
    (void)d;
    bool can_paste = is_plain_name(finding_text(found, "function")) &&
                     is_plain_name(finding_text(found, "from_function"));
    return pool_printf(pool,
                       "In {list}, time has moved from {from_function} to {function}. Inlining is "
                       "the likely cause; %s counts them as one.",
                       can_paste ? "--alias '^{function}$={from_function}'" : "an --alias");
}

static const char *spread_of_work(const finding *found)
{
    if (!is_known(finding_number(found, "max_time_s")))
        return "costs one {worker} {times_mean} times the mean";
    if (finding_number(found, "others_time_s") < finding_number(found, "max_time_s") / 100)
        return "runs on one {worker} alone, for {max_time_s}";
    if (finding_number(found, "workers") == 2)
        return "takes {max_time_s} on one {worker} and {others_time_s} on the other";
    return "takes {max_time_s} on one {worker} and {others_time_s} on average on the others";
}

const char *choose_imbalance(struct pool *pool, const struct diff *d, const finding *found)
{
    double delta = finding_number(found, "delta");
    const char *runtime = finding_text(found, "waiting_in"), *waiting = "The rest wait for it";
    const char *where = is_known(delta) || d->evidence->plan.count == 1 ? "" : "In {run}, ";
    if (runtime)
        waiting = !strcmp(runtime, "mpi")
                      ? "The time in MPI includes waiting for it"
                      : "The time in the OpenMP runtime includes waiting for it";
    if (delta < 0)
        return pool_printf(pool, "In {baseline}, {function} %s. {run} shares it out more evenly.",
                           spread_of_work(found));
    return pool_printf(pool, "%s{function} %s. %s[: an even split would save up to {waiting_s}].",
                       where, spread_of_work(found), waiting);
}

const struct phrase cause_phrases[] = {
    {.kind = "imbalance", .choose = choose_imbalance},
    {.kind = "inlining", .choose = choose_inlining},
    {0},
};
