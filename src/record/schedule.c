/* Decides, between rounds, which builds are measured again and when the recording ends. */
#include "base/limits.h"
#include "compare/precision.h"
#include "record/lockstep.h"
#include "record/runs.h"
#include "record/session.h"

/* Reading all recordings after every round would take quadratic time, so it gets only this share.
 */
static const double most_time_reading = 0.2;

static bool is_active(const struct build *build)
{
    return !build->failed && !build->is_settled;
}

static double half_width(const struct progress *progress)
{
    return (progress->interval_pct.high - progress->interval_pct.low) / 2;
}

/* The progress line shows the build that is least certain among those that are still measured. */
static void show_estimate(struct session *session, const struct progress *progress)
{
    const struct progress *shown = NULL;
    for (const struct progress *own = progress; own < progress + session->builds.count; own++) {
        if (!is_known(half_width(own)))
            continue;
        if (!shown || (own->is_settled == shown->is_settled ? half_width(own) > half_width(shown)
                                                            : shown->is_settled))
            shown = own;
    }
    if (!shown)
        return;
    session->status.estimated = session->builds.at[shown - progress].name;
    session->status.delta_pct = shown->delta_pct;
    session->status.interval_pct =
        (ovdiff_interval){shown->interval_pct.low, shown->interval_pct.high};
}

static void free_profiles(void *profiles)
{
    ovdiff_profiles_free(*(ovdiff_profiles **)profiles);
}

static const ovdiff_profiles *read_so_far(struct pool *pool, const struct session *session)
{
    ovdiff_profiles **profiles = POOL_NEW(pool, ovdiff_profiles *);
    pool_defer(pool, free_profiles, profiles);
    return *profiles = runs_from_recordings(pool, &session->builds, session->options);
}

static bool ranks_by_clock(const ovdiff_options *options)
{
    return options->rank_by != RANK_BY_CPU && !options->event;
}

/* Judges by the wall times, which are known without reading. Tells whether all are precise. */
static bool check_times(struct pool *pool, struct session *session)
{
    ovdiff_options totals_only = *session->options;
    totals_only.function_threshold = ABSENT;
    const struct progress *progress = precision_check(pool, runs_from_times(pool, &session->builds),
                                                      &totals_only, totals_only.precision);
    show_estimate(session, progress);
    bool all_precise = true;
    for (size_t i = 0; i < session->builds.count; i++) {
        session->builds.at[i].is_settled = progress[i].is_settled;
        all_precise &= progress[i].is_settled;
    }
    return all_precise;
}

/* Judges by functions and counts. Its finding on each build holds until the next reading. */
static void check_recordings(struct pool *pool, struct session *session)
{
    double start = seconds_now();
    if (start < session->next_reading_at)
        return;
    const struct progress *progress = precision_check(
        pool, read_so_far(pool, session), session->options, session->options->precision);
    show_estimate(session, progress);
    for (size_t i = 0; i < session->builds.count; i++)
        session->builds.at[i].rows_need_more = !progress[i].is_settled;
    session->next_reading_at = start + (seconds_now() - start) / most_time_reading;
}

static void settle_builds(struct session *session)
{
    const ovdiff_options *options = session->options;
    struct pool *scratch = pool_child(session->pool);
    bool by_clock = ranks_by_clock(options);
    bool needs_rows = !by_clock || (check_times(scratch, session) && !options->repeats &&
                                    is_known(options->function_threshold));
    /* What cannot be read, as when perf took another event, is found out after the first round. */
    if (needs_rows)
        check_recordings(scratch, session);
    else if (session->round == 1 && options->repeats != 1)
        read_so_far(scratch, session);
    VEC_EACH (build, session->builds) {
        if (options->repeats)
            build->is_settled = build->repeats.count >= options->repeats;
        else
            build->is_settled = (build->is_settled || !by_clock) && !build->rows_need_more;
    }
    pool_free(scratch);
}

/* An interval narrows with the square root of the number of rounds. */
static void estimate_end(struct session *session, double seconds_a_round, double deadline)
{
    const ovdiff_options *options = session->options;
    const ovdiff_interval *interval = &session->status.interval_pct;
    double done = (double)session->round, now = seconds_now();
    double target = larger(options->precision, fabs(session->status.delta_pct) / 4);
    double needed = done * pow((interval->high - interval->low) / 2 / target, 2);
    double certain = options->repeats ? (double)options->repeats : LEAST_ROUNDS;
    session->ends_at = now + seconds_a_round * fmax(1, certain - done);
    if (!options->repeats && is_known(needed))
        session->ends_at =
            fmax(session->ends_at, fmin(deadline, now + seconds_a_round * (needed - done)));
    session->status.repeats = (size_t)fmax(certain, done + 1);
}

void remark_on_unsettled(struct session *session, const finding *remark)
{
    VEC_EACH (build, session->builds)
        if (is_active(build))
            findings_add(session->pool, &build->remarks, remark);
}

/* Lockstep cannot help builds that are shorter than two slices. */
static void remark_on_time(struct session *session, double mean_seconds)
{
    bool suits_lockstep =
        !session->options->lockstep && isfinite(lockstep_slice(mean_seconds, mean_seconds));
    VEC_EACH (build, session->builds)
        suits_lockstep &= build->failed || !build->lockstep_obstacle;
    remark_on_unsettled(session,
                        FINDING(suits_lockstep ? "try_lockstep" : "out_of_time", NO_INDEX,
                                number_value("rounds", (double)session->round),
                                number_value("precision_pct", session->options->precision)));
}

bool schedule_next_round(struct session *session)
{
    const ovdiff_options *options = session->options;
    if (session->round)
        settle_builds(session);
    double active = 0, seconds = 0;
    VEC_EACH (build, session->builds) {
        active += is_active(build);
        seconds += is_active(build) ? build->seconds : 0;
    }
    if (active == 0)
        return false;
    double expected = seconds + active * session->overhead_seconds;
    double deadline = session->timing_started_at + options->max_seconds;
    estimate_end(session, expected, deadline);
    bool is_optional = !options->repeats && session->round >= LEAST_ROUNDS;
    if (is_optional && (seconds_now() + expected > deadline || session->round == LIMIT_REPEATS)) {
        remark_on_time(session, seconds / active);
        return false;
    }
    return true;
}
