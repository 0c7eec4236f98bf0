#include "record/record.h"

#include "base/limits.h"
#include "base/signals.h"
#include "base/text.h"
#include "compare/plan.h"
#include "compare/precision.h"
#include "record/lockstep.h"
#include "record/runs.h"
#include "record/session.h"

#include <time.h>
#include <unistd.h>

/* From this many rounds there is an interval, so a recording that is cut off still has a result. */
enum {
    ROUNDS_WORTH_REPORTING = 3
};

/* A build that uses less than this share of its CPU time in lockstep has advanced while paused. */
static const double least_cpu_in_lockstep = 0.67;
/* The kernel counts CPU time in hundredths of a second, so less than this says nothing. */
static const double measurable_cpu_seconds = 0.2;

static void check_options(struct pool *pool, const ovdiff_options *options)
{
    const struct {
        bool is_given;
        const char *name;
    } for_files[] = {{options->sum, "sum"},
                     {options->history, "history"},
                     {options->input_format, "input-format"}};
    for (size_t i = 0; i < COUNT_OF(for_files); i++)
        if (for_files[i].is_given)
            pool_fail(pool, OVDIFF_ERROR_OPTION, "--%s is for files, and does not go with --record",
                      for_files[i].name);
    if (options->repeats > LIMIT_REPEATS)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--repeats: the limit is %d", LIMIT_REPEATS);
}

/* Fails unless the builds can be compared as the options ask, before that costs an hour. */
static void check_plan(struct pool *pool, void *context)
{
    const struct session *session = context;
    struct pool *scratch = pool_child(pool);
    plan_choose(scratch, &runs_from_times(scratch, &session->builds)->runs, session->options);
    pool_free(scratch);
}

static void refuse_lockstep(struct pool *pool, const struct build *build, const char *obstacle)
{
    pool_fail(pool, OVDIFF_ERROR_OPTION, "--lockstep would mistime %s: it %s; leave the option out",
              build->name, obstacle);
}

static void warm_all_up(struct session *session)
{
    VEC_EACH (build, session->builds) {
        if (build->failed)
            continue;
        build->shell = session_shell_for(session, build->command);
        warm_up(session, build);
        /* A first execution may have waited only for files that are now in memory. */
        if (session->options->lockstep && build->lockstep_obstacle)
            warm_up(session, build);
        if (build->failed)
            check_plan(session->pool, session);
        else if (session->options->lockstep && build->lockstep_obstacle)
            refuse_lockstep(session->pool, build, build->lockstep_obstacle);
    }
}

/*
 * A program that spins while it waits, for the clock or for a device, looks busy when it runs
 * alone. It gives itself away by spinning less in lockstep. Noise can do that once, so a suspect
 * runs alone again, and must then be suspect in the next round too.
 */
static void check_lockstep(struct session *session)
{
    VEC_EACH (build, session->builds) {
        if (build->failed || build->is_settled || (session->round > 1 && !build->is_suspect))
            continue;
        bool was_suspect = build->is_suspect;
        build->is_suspect = build->cpu_seconds_alone >= measurable_cpu_seconds &&
                            build->cpu_seconds < least_cpu_in_lockstep * build->cpu_seconds_alone;
        if (build->is_suspect && was_suspect)
            refuse_lockstep(session->pool, build,
                            "does less work when it is paused, so it runs by the clock or waits "
                            "for something that is not paused");
        if (build->is_suspect)
            warm_up(session, build);
    }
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

/* The wall times are known without reading. Functions and other totals are in the recordings. */
static bool needs_recordings(const ovdiff_options *options)
{
    return is_known(options->function_threshold) || options->rank_by == RANK_BY_CPU ||
           options->event;
}

/*
 * Marks the builds that need no more rounds, and tells whether all are such. Reading all recordings
 * after each round would take quadratic time, so it waits until the wall times are precise, and
 * then gets at most a fifth of the time. In between, the builds that it found wanting stay in.
 */
static bool settle_builds(struct session *session)
{
    const ovdiff_options *options = session->options;
    struct pool *scratch = pool_child(session->pool);
    ovdiff_options by_clock = *options;
    by_clock.rank_by = RANK_BY_WALL;
    by_clock.function_threshold = ABSENT;
    const struct progress *progress = precision_check(
        scratch, runs_from_times(scratch, &session->builds), &by_clock, options->precision);
    show_estimate(session, progress);
    bool times_are_precise = true, all_settled = true;
    for (size_t i = 0; i < session->builds.count; i++)
        times_are_precise &= progress[i].is_settled;
    double start = seconds_now();
    if (times_are_precise && needs_recordings(options) && !options->repeats &&
        start >= session->next_reading_at) {
        const struct progress *read =
            precision_check(scratch, read_so_far(scratch, session), options, options->precision);
        for (size_t i = 0; i < session->builds.count; i++)
            session->builds.at[i].rows_need_more = !read[i].is_settled;
        session->next_reading_at = start + 5 * (seconds_now() - start);
    }
    for (size_t i = 0; i < session->builds.count; i++) {
        struct build *build = &session->builds.at[i];
        build->is_settled = options->repeats ? build->repeats.count >= options->repeats
                                             : progress[i].is_settled && !build->rows_need_more;
        all_settled &= build->is_settled || build->failed;
    }
    pool_free(scratch);
    return all_settled;
}

static double seconds_of_next_round(const struct session *session)
{
    double seconds = session->overhead_seconds;
    VEC_EACH (build, session->builds)
        seconds += build->failed || build->is_settled ? 0 : build->seconds;
    return seconds;
}

/* An interval narrows with the square root of the number of rounds. */
static void estimate_end(struct session *session, double deadline)
{
    const ovdiff_options *options = session->options;
    const ovdiff_interval *interval = &session->status.interval_pct;
    double done = (double)session->round, now = seconds_now(),
           each = seconds_of_next_round(session);
    double target = larger(options->precision, fabs(session->status.delta_pct) / 4);
    double needed = done * pow((interval->high - interval->low) / 2 / target, 2);
    double certain = options->repeats ? (double)options->repeats : LEAST_ROUNDS;
    session->ends_at = now + each * fmax(1, certain - done);
    if (!options->repeats && is_known(needed))
        session->ends_at = fmax(session->ends_at, fmin(deadline, now + each * (needed - done)));
    session->status.repeats = (size_t)fmax(certain, done + 1);
}

static void remark_on_unsettled(struct session *session, const finding *remark)
{
    VEC_EACH (build, session->builds)
        if (!build->failed && !build->is_settled)
            findings_add(session->pool, &build->remarks, remark);
}

static void remark_on_time(struct session *session)
{
    bool suits_lockstep = !session->options->lockstep;
    size_t unsettled = 0;
    double seconds = 0;
    VEC_EACH (build, session->builds) {
        suits_lockstep &= build->failed || !build->lockstep_obstacle;
        unsettled += !build->failed && !build->is_settled;
        seconds += build->failed || build->is_settled ? 0 : build->seconds;
    }
    suits_lockstep &= lockstep_slices(seconds / (double)unsettled) > 1;
    remark_on_unsettled(session,
                        FINDING(suits_lockstep ? "try_lockstep" : "out_of_time", NO_INDEX,
                                number_value("rounds", (double)session->round),
                                number_value("precision_pct", session->options->precision)));
}

static void run_rounds(struct pool *pool, void *context)
{
    struct session *session = context;
    const ovdiff_options *options = session->options;
    double deadline = session->timing_started_at + options->max_seconds;
    for (bool is_done = false; !is_done;) {
        estimate_end(session, deadline);
        double start = seconds_now(), expected = seconds_of_next_round(session);
        if (!options->repeats && session->round >= LEAST_ROUNDS &&
            (start + expected > deadline || session->round == LIMIT_REPEATS)) {
            remark_on_time(session);
            return;
        }
        session->status.repeat = ++session->round;
        run_round(session);
        session->overhead_seconds = 0;
        session->overhead_seconds = fmax(0, seconds_now() - start - seconds_of_next_round(session));
        if (options->lockstep)
            check_lockstep(session);
        session->rounds_done = session->round;
        /* If the chosen baseline has failed by now, the other builds are still worth comparing. */
        if (options->baseline && !pool_try(pool, check_plan, session, NULL))
            session->options->baseline = NULL;
        is_done = settle_builds(session);
        /* What cannot be read, as when perf took another event, is better found out early. */
        if (session->round == 1 && !is_done) {
            struct pool *scratch = pool_child(pool);
            read_so_far(scratch, session);
            pool_free(scratch);
        }
    }
}

/* Takes a pending Ctrl-C, so that it does not end the process. Other signals still do. */
static bool take_interrupt(const struct session *session)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    if (sigismember(session->held, SIGINT))
        sigaddset(&interrupt, SIGINT);
    sigtimedwait(&interrupt, NULL, &(struct timespec){0});
    return !signals_arrived(session->held);
}

/* Whatever cuts the rounds off, those that are done are reported if there are enough of them. */
static void measure(struct session *session)
{
    ovdiff_error error;
    if (pool_try(session->pool, run_rounds, session, &error))
        return;
    pool_free(session->round_pool);
    if (session->rounds_done < ROUNDS_WORTH_REPORTING || error.kind == OVDIFF_ERROR_MEMORY ||
        !take_interrupt(session))
        pool_raise(session->pool, &error);
    if (error.kind != OVDIFF_ERROR_STOPPED)
        session_tell_error(session, error.message);
    remark_on_unsettled(session, FINDING("interrupted", NO_INDEX,
                                         number_value("rounds", (double)session->rounds_done)));
}

static void seed(struct session *session)
{
    struct {
        struct timespec time;
        long process;
    } unique = {.process = getpid()};
    clock_gettime(CLOCK_REALTIME, &unique.time);
    session->id = XXH3_64bits(&unique, sizeof unique);
    memcpy(session->random, &session->id, sizeof session->random);
}

ovdiff_profiles *record_builds(struct pool *pool, const struct record_request *request,
                               struct store *store, const sigset_t *held)
{
    ovdiff_options *options = POOL_NEW(pool, ovdiff_options);
    *options = *request->options;
    check_options(pool, options);
    struct session session = {.pool = pool,
                              .options = options,
                              .progress = request->progress,
                              .progress_context = request->progress_context,
                              .held = held,
                              .builds =
                                  builds_list(pool, request->commands, request->count, options),
                              .store = store,
                              .status = {.delta_pct = ABSENT, .interval_pct = {ABSENT, ABSENT}},
                              .started_at = seconds_now(),
                              .ends_at = ABSENT};
    session.status.name = session.builds.at[0].name;
    session.status.repeats = options->repeats ? options->repeats : LEAST_ROUNDS;
    seed(&session);
    check_plan(pool, &session);
    string_list names = {0};
    VEC_EACH (build, session.builds)
        VEC_PUSH(pool, names, build->name);
    store_name_builds(store, &names);
    session.perf = perf_probe(pool, options, store_begin(store, 0, 0), session_watcher(&session));
    run_setups(&session);
    check_plan(pool, &session);
    session.timing_started_at = seconds_now();
    warm_all_up(&session);
    measure(&session);
    compare_answers(&session);
    return runs_from_recordings(pool, &session.builds, options);
}
