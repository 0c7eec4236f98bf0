/* ovdiff_record: warms the commands up, runs them in turns under perf, and reads the recordings. */
#include "assemble/run_names.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/signals.h"
#include "base/text.h"
#include "record/perf.h"
#include "record/runs.h"
#include "record/store.h"

#include <time.h>

struct request {
    const char *const *commands;
    size_t count;
    const ovdiff_options *options;
    ovdiff_record_progress *progress;
    void *progress_context;
    ovdiff_profiles *profiles;
};

struct session {
    struct pool *pool;
    const struct request *request;
    const sigset_t *held;
    struct recorded *commands;
    struct store *store;
    struct perf perf;
    size_t repeats;
    size_t repeat, current; /* what runs now; repeat 0 is the warm-up */
    double started, current_started;
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* NaN until every command has run once. */
static double seconds_left(const struct session *session)
{
    double left = 0;
    for (size_t i = 0; i < session->request->count; i++) {
        const struct recorded *recorded = &session->commands[i];
        size_t turns = session->repeats - session->repeat + (i >= session->current);
        left += recorded->failure ? 0 : recorded->seconds * (double)turns;
    }
    double expected = session->commands[session->current].seconds;
    return left - fmin(now() - session->current_started, expected);
}

static void tick(void *context)
{
    const struct session *session = context;
    const struct request *request = session->request;
    ovdiff_record_status status = {.name = session->commands[session->current].name,
                                   .repeat = session->repeat,
                                   .repeats = session->repeats,
                                   .seconds_spent = now() - session->started,
                                   .seconds_left = seconds_left(session)};
    if (signals_arrived(session->held) ||
        (request->progress && !request->progress(&status, request->progress_context)))
        pool_fail(session->pool, OVDIFF_ERROR_STOPPED, "the recording was stopped");
}

static struct child watcher(struct session *session)
{
    return (struct child){.tick = tick, .context = session};
}

/* With no perf attached, the warm-up also tells how much CPU time there will be to sample. */
static struct ending warm_up(struct session *session, const struct recorded *recorded)
{
    const char *const arguments[] = {SHELL_PATH, "-c", recorded->command, NULL};
    struct child child = watcher(session);
    child.arguments = arguments;
    return child_run(session->pool, &child);
}

static struct ending record_repeat(struct session *session, struct recorded *recorded)
{
    const char *path = store_begin(session->store, session->current, session->repeat);
    struct ending ending =
        perf_record(session->pool, &session->perf, recorded->command, path, watcher(session));
    (ending.status ? store_discard : store_accept)(session->store);
    if (!ending.status)
        VEC_PUSH(session->pool, recorded->paths, path);
    return ending;
}

static void note_failure(struct session *session, struct recorded *recorded,
                         const struct ending *ending)
{
    struct pool *pool = session->pool;
    const char *words = ending_last_words(pool, ending);
    recorded->failure =
        pool_printf(pool, "%s %s%s%s.", recorded->name, ending_cause(pool, ending),
                    session->repeat ? pool_printf(pool, " in repeat %zu", session->repeat) : "",
                    *words ? pool_printf(pool, ", and said \"%s\"", words) : "");
    recorded_check(pool, session->commands, session->request->count, session->request->options);
}

/* Each command runs once, so that a drift in the machine's speed falls on all alike. */
static void take_turns(struct session *session)
{
    double shortest = INFINITY, longest = 0;
    for (session->current = 0; session->current < session->request->count; session->current++) {
        struct recorded *recorded = &session->commands[session->current];
        if (recorded->failure)
            continue;
        session->current_started = now();
        tick(session);
        struct ending ending =
            session->repeat ? record_repeat(session, recorded) : warm_up(session, recorded);
        recorded->seconds = now() - session->current_started;
        if (ending.start_error || ending.status) {
            note_failure(session, recorded, &ending);
        } else {
            shortest = fmin(shortest, ending.cpu_time);
            longest = fmax(longest, ending.cpu_time);
        }
    }
    if (!session->repeat)
        session->perf.frequency = perf_frequency(shortest, longest);
}

static void check_request(struct pool *pool, const struct request *request)
{
    const ovdiff_options *options = request->options;
    const char *misfit = options->sum            ? "sum"
                         : options->history      ? "history"
                         : options->input_format ? "input-format"
                                                 : NULL;
    if (misfit)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--%s is for files, and does not go with --record",
                  misfit);
    if (!request->count)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--record: no command was given");
    if (options->repeats > LIMIT_REPEATS)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--repeats: the limit is %d", LIMIT_REPEATS);
    for (size_t i = 0; i < request->count; i++)
        if (!span_trim(span_of(request->commands[i])).length)
            pool_fail(pool, OVDIFF_ERROR_OPTION, "--record: command %zu is empty", i + 1);
}

static void prepare(struct session *session)
{
    struct pool *pool = session->pool;
    const struct request *request = session->request;
    const ovdiff_options *options = request->options;
    const char **names =
        run_names_of_commands(pool, request->commands, request->count, options->names);
    session->commands = POOL_ARRAY(pool, struct recorded, request->count);
    for (size_t i = 0; i < request->count; i++)
        session->commands[i] =
            (struct recorded){.name = names[i], .command = request->commands[i], .seconds = ABSENT};
    recorded_check(pool, session->commands, request->count, options);
    session->repeats = options->repeats ? options->repeats : 5;
    session->held = signals_hold(pool);
    session->store = store_open(pool, options->keep, names, request->count);
    session->perf =
        perf_probe(pool, options->event, store_begin(session->store, 0, 0), watcher(session));
    store_discard(session->store);
    session->perf.records_stacks = options->keeps_paths;
    session->perf.fills_cache = options->keep;
}

static void record_all(struct pool *pool, void *context)
{
    struct request *request = context;
    check_request(pool, request);
    struct session session = {.pool = pool, .request = request, .started = now()};
    prepare(&session);
    for (session.repeat = 0; session.repeat <= session.repeats; session.repeat++) {
        /* What cannot be read, as when perf took another event, is better found out early. */
        if (session.repeat == 2)
            ovdiff_profiles_free(
                recorded_read(pool, session.commands, request->count, request->options));
        take_turns(&session);
    }
    request->profiles = recorded_read(pool, session.commands, request->count, request->options);
}

ovdiff_profiles *ovdiff_record(const char *const *commands, size_t count,
                               const ovdiff_options *options, ovdiff_record_progress *progress,
                               void *context, ovdiff_error *error)
{
    struct request request = {commands, count,   options_or_defaults(options),
                              progress, context, NULL};
    pool_run(record_all, &request, error);
    return request.profiles;
}
