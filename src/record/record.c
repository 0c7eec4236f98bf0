#include "record/record.h"

#include "base/limits.h"
#include "base/signals.h"
#include "base/text.h"
#include "compare/plan.h"
#include "compare/precision.h"
#include "record/runs.h"
#include "record/session.h"

#include <time.h>
#include <unistd.h>

/* This many rounds give an interval, so an interrupted recording still has a result. */
enum {
    ROUNDS_WORTH_REPORTING = 3
};

/* A build that uses less than this share of its CPU time in lockstep has advanced while paused. */
static const double least_cpu_in_lockstep = 0.67;
/* The kernel counts CPU time in hundredths of a second, so less than this says nothing. */
static const double measurable_cpu_seconds = 0.1;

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

static bool spins_less(const struct build *build, double cpu_seconds_in_lockstep)
{
    return build->cpu_seconds_alone >= measurable_cpu_seconds &&
           cpu_seconds_in_lockstep < least_cpu_in_lockstep * build->cpu_seconds_alone;
}

/*
 * A program that spins while it waits, for the clock or for a device, looks busy when it runs
 * alone. It gives itself away by spinning less in lockstep. Noise can do that once, so a suspect
 * runs alone again, and is refused only if the next round, where there is one, confirms it.
 */
static void check_lockstep(struct session *session)
{
    VEC_EACH (build, session->builds) {
        double cpu_seconds = build->cpu_seconds;
        bool was_suspect = build->is_suspect;
        build->is_suspect = (session->round == 1 || was_suspect) && !build->failed &&
                            spins_less(build, cpu_seconds);
        if (build->is_suspect && !was_suspect)
            warm_up(session, build);
        if (build->is_suspect && spins_less(build, cpu_seconds) &&
            (was_suspect || session->options->repeats == 1))
            refuse_lockstep(session->pool, build,
                            "does less work when it is paused, so it runs by the clock or waits "
                            "for something that is not paused");
    }
}

static void run_rounds(struct pool *pool, void *context)
{
    struct session *session = context;
    ovdiff_options *options = session->options;
    while (schedule_next_round(session)) {
        session->status.repeat = ++session->round;
        /* Commands may be so short that no wait lasts until a tick. */
        session_tick(session);
        run_round(session);
        if (options->lockstep)
            check_lockstep(session);
        session->rounds_done = session->round;
        /* If the chosen baseline has failed by now, the other builds are still worth comparing. */
        if (options->baseline && !pool_try(pool, check_plan, session, NULL))
            options->baseline = NULL;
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

/* Runs the rounds. If they are interrupted, those that are done are kept if there are enough. */
static void measure(struct session *session)
{
    ovdiff_error error;
    if (pool_try(session->pool, run_rounds, session, &error))
        return;
    pool_free(session->running);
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
