/* Takes a recording through its steps, and turns what was measured into runs. */
#include "assemble/read.h"
#include "assemble/run_names.h"
#include "base/limits.h"
#include "base/signals.h"
#include "compare/plan.h"
#include "compare/precision.h"
#include "read/readers.h"
#include "record/session.h"

#include <time.h>
#include <unistd.h>

/* Reports give NO_FILE as the input of a run whose recordings were not kept, or that failed. */
#define NO_FILE "--record"

/* Three rounds give an interval, so an interrupted recording then still has a result. */
enum {
    ROUNDS_WORTH_REPORTING = 3
};

void session_show(struct session *session, const char *message, bool is_error)
{
    const struct record_request *request = session->request;
    ovdiff_record_status status = session->status;
    double now = seconds_now(), left = session->expected_end - now;
    status.seconds_spent = now - session->started_at;
    status.seconds_left = left < 0 ? 0 : left;
    status.message = message;
    status.message_is_error = is_error;
    if (request->progress && !request->progress(&status, request->progress_context))
        session->is_stopped = true;
}

/* Reports progress, and fails if the caller or a signal has asked to stop. */
static void tick(void *context)
{
    struct session *session = context;
    session_show(session, NULL, false);
    if (session->is_stopped || signals_arrived(session->held_signals))
        pool_fail(session->pool, OVDIFF_ERROR_STOPPED, "the recording was stopped");
}

const ovdiff_profiles *runs_from_times(struct pool *pool, const struct session *session)
{
    ovdiff_profiles *profiles = POOL_NEW(pool, ovdiff_profiles);
    *profiles = (ovdiff_profiles){.pool = pool, .symbols = symbols_new(pool)};
    VEC_EACH (build, session->builds) {
        struct run run = {.label = build->name,
                          .origin = NO_FILE,
                          .naming = NAMED_BY_USER,
                          .parameters = build->parameters};
        for (size_t i = 0; i < (build->failed ? 1 : build->repeats.count); i++) {
            struct profile *profile = profile_new(pool);
            profile->traits[TRAIT_FAILED] = build->failed;
            if (!build->failed)
                stamp_describe(&build->repeats.at[i].stamp, profile, true);
            VEC_PUSH(pool, run.repeats, profile);
        }
        VEC_PUSH(pool, profiles->runs, run);
    }
    run_names_across_inputs(pool, &profiles->runs);
    return profiles;
}

static void read_repeat(struct reading *reading, const void *context)
{
    const struct build *build = context;
    if (build->failed)
        reading_add_run(reading, span_of(build->name))->traits[TRAIT_FAILED] = true;
    else
        read_input(reading);
    struct run *run = &reading->runs.at[0];
    struct profile *profile = run->repeats.at[0];
    profile_set_fact(profile, FACT_COMMAND, span_of(build->shown_command));
    parameters_copy(reading->kept, &run->parameters, &build->parameters);
    if (build->failed || reading->path == build->repeats.at[0].path)
        VEC_EACH (remark, build->remarks)
            findings_add(profile->pool, &profile->remarks, remark);
}

ovdiff_profiles *runs_from_recordings(struct pool *pool, const struct session *session)
{
    argument_list arguments = {0};
    VEC_EACH (build, session->builds)
        for (size_t i = 0; i < (build->failed ? 1 : build->repeats.count); i++)
            VEC_PUSH(pool, arguments,
                     (struct argument){.name = build->name,
                                       .path = build->failed ? NO_FILE : build->repeats.at[i].path,
                                       .read = read_repeat,
                                       .context = build});
    ovdiff_error error;
    ovdiff_profiles *profiles =
        read_arguments(arguments.at, arguments.count, &session->options, &error);
    if (!profiles)
        pool_raise(pool, &error);
    if (session->options.keep)
        return profiles;
    /* The recordings are about to be removed, so a report must not name them. */
    VEC_EACH (run, profiles->runs) {
        run->origin = NO_FILE;
        VEC_EACH (profile, run->repeats)
            (*profile)->facts[FACT_INPUT] = NULL;
    }
    return profiles;
}

static void check_options(struct pool *pool, const ovdiff_options *options)
{
    const char *for_files = NULL;
    if (options->sum)
        for_files = "sum";
    else if (options->history)
        for_files = "history";
    else if (options->input_format)
        for_files = "input-format";
    if (for_files)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--%s is for files, and does not go with --record",
                  for_files);
    if (options->repeats > LIMIT_REPEATS)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--repeats: the limit is %d", LIMIT_REPEATS);
}

/* Fails unless the builds can be compared as the options ask, so that no time is spent in vain. */
static void check_plan(struct pool *pool, void *context)
{
    const struct session *session = context;
    struct pool *scratch = pool_child(pool);
    plan_choose(scratch, &runs_from_times(scratch, session)->runs, &session->options);
    pool_free(scratch);
}

static void run_rounds(struct pool *pool, void *context)
{
    struct session *session = context;
    while (schedule_next_round(session)) {
        session->status.repeat = ++session->round;
        /* A tick checks for Ctrl-C, and very short commands end before any wait has called one. */
        tick(session);
        struct pool *scratch = pool_child(pool);
        run_round(scratch, session);
        session->rounds_done = session->round;
        /* If the build that --baseline names has failed, the others get the default baseline. */
        if (session->options.baseline && !pool_try(scratch, check_plan, session, NULL))
            session->options.baseline = NULL;
        pool_free(scratch);
    }
}

/*
 * Discards a pending SIGINT, so that the process lives to report the finished rounds. Returns false
 * if another signal is pending, which will end the process anyway.
 */
static bool consume_interrupt(const sigset_t *held)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    if (sigismember(held, SIGINT))
        sigaddset(&interrupt, SIGINT);
    sigtimedwait(&interrupt, NULL, &(struct timespec){0});
    return !signals_arrived(held);
}

/* Runs the rounds. An error or Ctrl-C does not lose the finished rounds, if there are enough. */
static void measure(struct session *session)
{
    ovdiff_error error;
    struct pool *running = pool_child(session->pool);
    if (pool_try(running, run_rounds, session, &error))
        return;
    pool_free(running);
    if (session->rounds_done < ROUNDS_WORTH_REPORTING || error.kind == OVDIFF_ERROR_MEMORY ||
        !consume_interrupt(session->held_signals))
        pool_raise(session->pool, &error);
    if (error.kind != OVDIFF_ERROR_STOPPED)
        session_show(session, error.message, true);
    remark_on_active_builds(session, FINDING("interrupted", NO_INDEX,
                                             number_value("rounds", (double)session->rounds_done)));
}

static uint64_t random_id(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return XXH3_64bits_withSeed(&now, sizeof now, (uint64_t)getpid());
}

ovdiff_profiles *record_builds(struct pool *pool, const struct record_request *request,
                               const char *directory, const sigset_t *held)
{
    check_options(pool, request->options);
    struct session session = {.pool = pool,
                              .request = request,
                              .options = *request->options,
                              .held_signals = held,
                              .ticker = {tick, &session},
                              .builds = builds_list(pool, request),
                              .id = random_id(),
                              .started_at = seconds_now(),
                              .expected_end = ABSENT,
                              .status = {.delta_pct = ABSENT, .interval_pct = {ABSENT, ABSENT}}};
    /* The readers' progress is turned off, as it would overwrite the progress of the rounds. */
    session.options.progress = NULL;
    session.status.name = session.builds.at[0].name;
    session.status.repeats = session.options.repeats ? session.options.repeats : LEAST_ROUNDS;
    memcpy(session.random_state, &session.id, sizeof session.random_state);
    check_plan(pool, &session);
    builds_name_files(pool, &session.builds, directory);
    perf_probe(&session);
    run_setups(&session);
    check_plan(pool, &session);
    session.timing_started_at = seconds_now();
    VEC_EACH (build, session.builds) {
        if (build->failed)
            continue;
        warm_up(pool, &session, build);
        if (build->failed)
            check_plan(pool, &session);
    }
    measure(&session);
    compare_outputs(pool, &session);
    return runs_from_recordings(pool, &session);
}
