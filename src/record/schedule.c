/* Decides, between rounds, which builds are measured again and when the recording ends. */
#include "base/limits.h"
#include "compare/precision.h"
#include "record/session.h"

/*
 * Reading all recordings after every round would take quadratic time, so reading may take only this
 * share of the elapsed time.
 */
static const double most_time_reading = 0.2;

static double width_of(const struct progress *progress)
{
    return progress->interval_pct.high - progress->interval_pct.low;
}

/*
 * Returns whether each build's result is precise enough yet. Also chooses the build for the line of
 * progress: the one with the widest interval, preferring those that are still measured.
 */
static const struct progress *check_precision(struct pool *pool, struct session *session,
                                              const ovdiff_profiles *runs,
                                              const ovdiff_options *options)
{
    const struct progress *all = precision_check(pool, runs, options, options->precision);
    const struct progress *shown = NULL;
    for (size_t i = 0; i < session->builds.count; i++) {
        const struct progress *own = &all[i];
        if (!is_known(width_of(own)) ||
            (shown && (own->is_settled == shown->is_settled ? width_of(own) <= width_of(shown)
                                                            : own->is_settled)))
            continue;
        shown = own;
        session->status.estimated = session->builds.at[i].name;
        session->status.delta_pct = own->delta_pct;
        session->status.interval_pct =
            (ovdiff_interval){own->interval_pct.low, own->interval_pct.high};
    }
    return all;
}

static const ovdiff_profiles *read_so_far(struct pool *pool, const struct session *session)
{
    ovdiff_profiles *profiles = runs_from_recordings(pool, session);
    pool_adopt(pool, profiles->pool);
    return profiles;
}

/* Sets is_settled for the builds whose wall times are precise, and tells whether all are. */
static bool check_times(struct pool *pool, struct session *session)
{
    ovdiff_options totals_only = session->options;
    totals_only.function_threshold = ABSENT;
    const struct progress *progress =
        check_precision(pool, session, runs_from_times(pool, session), &totals_only);
    bool all_precise = true;
    for (size_t i = 0; i < session->builds.count; i++) {
        session->builds.at[i].is_settled = progress[i].is_settled;
        all_precise &= progress[i].is_settled;
    }
    return all_precise;
}

/*
 * Reads the recordings, and marks the builds whose profiled costs need more rounds. Does nothing if
 * the last reading was too recent.
 */
static void check_rows(struct pool *pool, struct session *session)
{
    double start = seconds_now();
    if (start < session->next_reading_at)
        return;
    const struct progress *progress =
        check_precision(pool, session, read_so_far(pool, session), &session->options);
    for (size_t i = 0; i < session->builds.count; i++)
        session->builds.at[i].rows_are_imprecise = !progress[i].is_settled;
    session->next_reading_at = start + (seconds_now() - start) / most_time_reading;
}

static void settle_builds(struct session *session)
{
    const ovdiff_options *options = &session->options;
    struct pool *scratch = pool_child(session->pool);
    bool by_clock = options->rank_by != RANK_BY_CPU && !options->event;
    bool needs_rows = !by_clock || (check_times(scratch, session) && !options->repeats &&
                                    is_known(options->function_threshold));
    /*
     * Even if no rows are needed, the first round is read, so that an unreadable recording is found
     * before more rounds are spent.
     */
    if (needs_rows)
        check_rows(scratch, session);
    else if (session->round == 1 && options->repeats != 1)
        read_so_far(scratch, session);
    VEC_EACH (build, session->builds) {
        if (options->repeats)
            build->is_settled = build->repeats.count >= options->repeats;
        else
            build->is_settled = (build->is_settled || !by_clock) && !build->rows_are_imprecise;
    }
    pool_free(scratch);
}

/* The estimate assumes that an interval narrows with the square root of the number of rounds. */
static void estimate_end(struct session *session, double seconds_a_round, double deadline)
{
    const ovdiff_options *options = &session->options;
    ovdiff_record_status *status = &session->status;
    double done = (double)session->round, now = seconds_now();
    double half_width = (status->interval_pct.high - status->interval_pct.low) / 2;
    double target = larger(options->precision, fabs(status->delta_pct) / 4);
    double needed = done * pow(half_width / target, 2);
    status->repeats = at_least(status->repeats, session->round + 1);
    session->expected_end = now + seconds_a_round * ((double)status->repeats - done);
    if (!options->repeats && is_known(needed))
        session->expected_end =
            fmax(session->expected_end, fmin(deadline, now + seconds_a_round * (needed - done)));
}

void remark_on_active_builds(struct session *session, const finding *remark)
{
    VEC_EACH (build, session->builds)
        if (is_active(build))
            findings_add(session->pool, &build->remarks, remark);
}

bool schedule_next_round(struct session *session)
{
    const ovdiff_options *options = &session->options;
    if (session->round)
        settle_builds(session);
    double active = 0, seconds = 0;
    bool lockstep_may_help = !options->lockstep;
    VEC_EACH (build, session->builds) {
        active += is_active(build);
        seconds += is_active(build) ? build->latest_seconds : 0;
        lockstep_may_help &= build->failed || !build->lockstep_obstacle;
    }
    if (active == 0)
        return false;
    double expected = seconds + active * session->overhead_seconds;
    double deadline = session->timing_started_at + options->max_seconds;
    estimate_end(session, expected, deadline);
    if (options->repeats || session->round < LEAST_ROUNDS ||
        (seconds_now() + expected <= deadline && session->round < LIMIT_REPEATS))
        return true;
    /* --lockstep is not suggested for builds that are too short to be divided into slices. */
    lockstep_may_help &= isfinite(lockstep_slice(seconds, seconds / active));
    remark_on_active_builds(session,
                            FINDING(lockstep_may_help ? "try_lockstep" : "out_of_time", NO_INDEX,
                                    number_value("rounds", (double)session->round),
                                    number_value("precision_pct", options->precision)));
    return false;
}
