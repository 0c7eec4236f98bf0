/* Executes the builds: alone to warm up, and then in rounds under perf, in turns or in lockstep. */
#include "base/text.h"
#include "record/lockstep.h"
#include "record/programs.h"
#include "record/session.h"

#include <unistd.h>

/*
 * Each perf takes a tenth of a second to read the kernel's symbols, so several start side by side.
 * They share a fixed amount of buffer space, which limits how many can run at once.
 */
enum {
    PERFS_IN_TURNS = 3,
    PERFS_IN_LOCKSTEP = 24
};

/* One execution of a build under perf. */
struct turn {
    struct build *build;
    struct child *child;
    const char *path;
    double slice_seconds;
    bool counts; /* It ended well, so its recording is a repeat. */
};

/* The cause goes into the report, and what the program said only to the terminal. */
static void fail_build(struct session *session, struct build *build, const char *kind,
                       const char *cause, const char *said)
{
    struct pool *pool = session->pool;
    build->failed = true;
    BUILD_REMARK(pool, build, kind, text_value("cause", cause),
                 number_value("round", session->round ? (double)session->round : ABSENT));
    const char *subject = strcmp(kind, "check_failed") != 0 ? "" : "the check of ";
    const char *headline = pool_printf(pool, "%s%s %s", subject, build->name, cause);
    session_tell_error(session, pool_printf(pool, "%s%s", text_printable(pool, headline), said));
}

static void check_output(struct session *session, struct build *build, const struct child *child)
{
    struct pool *pool = child->pool;
    const struct child *check = child_run(
        pool, &(struct launch){.command = build->check, .input = child, .watcher = child->watcher});
    if (check->status)
        fail_build(session, build, "check_failed", status_text(pool, check->status),
                   pool_printf(pool, "%s%s", output_tail(pool, check->output),
                               output_tail(pool, check->errors)));
}

/* Takes in what an execution has shown, and tells whether it counts. */
static bool judge_execution(struct session *session, struct build *build, const struct child *child)
{
    struct pool *pool = child->pool;
    if (drop_pipefail(&build->shell, child))
        return false;
    if (child->status)
        fail_build(session, build, "command_failed", status_text(pool, child->status),
                   output_tail(pool, child->errors));
    else if (child->leftover)
        fail_build(session, build, "left_running",
                   pool_printf(pool, "left %s running in the background", child->leftover), "");
    else if (build->check)
        check_output(session, build, child);
    if (build->failed || !build->output.executions)
        store_keep_output(session->store, (size_t)(build - session->builds.at), child->output);
    if (build->failed)
        return false;
    output_learn(session->pool, &build->output, child);
    build->seconds = child->seconds;
    build->cpu_seconds = child->cpu_seconds;
    return true;
}

static struct launch launch_of(struct session *session, const struct build *build)
{
    return (struct launch){
        .shell = build->shell, .command = build->command, .watcher = session_watcher(session)};
}

/* This ends whatever the builds have left behind. */
static void free_running(struct session *session)
{
    pool_free(session->running);
    session->running = NULL;
}

void warm_up(struct session *session, struct build *build)
{
    session->status.name = build->name;
    for (bool counts = false; !counts && !build->failed;) {
        struct launch launch = launch_of(session, build);
        session->running = pool_child(session->pool);
        struct child *child = child_start(session->running, &launch);
        if (child_await_gate(child))
            child_resume(child);
        build->lockstep_obstacle = lockstep_watch(session->pool, child);
        counts = judge_execution(session, build, child);
        build->cpu_seconds_alone = child->cpu_seconds;
        free_running(session);
    }
}

static void divide_into_slices(struct turn *turns, size_t count, bool in_lockstep)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += turns[i].build->seconds;
    for (size_t i = 0; i < count; i++)
        turns[i].slice_seconds =
            in_lockstep ? lockstep_slice(turns[i].build->seconds, sum / (double)count) : INFINITY;
}

static void take_turns(struct session *session, struct turn *turns, size_t count)
{
    for (size_t left = count, i = 0; left; i = (i + 1) % count) {
        struct turn *turn = &turns[i];
        if (turn->child->has_ended)
            continue;
        session->status.name = turn->build->name;
        if (!lockstep_run_slice(turn->child, left > 1 ? turn->slice_seconds : INFINITY))
            continue;
        left--;
        if (turn->child->lost_gate)
            perf_finish(turn->child, turn->path);
        turn->counts = judge_execution(session, turn->build, turn->child);
    }
}

static void accept_turn(struct session *session, const struct turn *turn)
{
    const struct stamp stamp = {session->id, session->round, turn->child->seconds};
    stamp_append(session->pool, turn->path, &stamp);
    VEC_PUSH(session->pool, turn->build->repeats, (struct repeat){turn->path, stamp});
    store_accept(session->store, turn->path);
}

static void reload_programs(struct pool *pool, const struct turn *turns, size_t count)
{
    string_list all = {0};
    for (const struct turn *turn = turns; turn < turns + count; turn++) {
        string_list own = programs_of(pool, turn->build->command);
        VEC_EACH (path, own)
            VEC_PUSH(pool, all, *path);
    }
    programs_reload(pool, &all);
}

/* All the perfs start before the first command, and finish after the last. */
static void record_together(struct session *session, struct turn *turns, size_t count)
{
    struct pool *pool = session->running = pool_child(session->pool);
    double start = seconds_now(), timed = 0;
    for (struct turn *turn = turns; turn < turns + count; turn++) {
        turn->path = store_begin(session->store, (size_t)(turn->build - session->builds.at),
                                 turn->build->repeats.count + 1);
        struct launch launch = launch_of(session, turn->build);
        launch.wrapper = perf_arguments(pool, &session->perf, turn->path, count);
        turn->child = child_start(pool, &launch);
    }
    reload_programs(pool, turns, count);
    for (struct turn *turn = turns; turn < turns + count; turn++)
        if (!child_await_gate(turn->child))
            perf_finish(turn->child, turn->path);
    divide_into_slices(turns, count, session->options->lockstep);
    take_turns(session, turns, count);
    for (struct turn *turn = turns; turn < turns + count; turn++)
        child_dismiss(turn->child);
    for (struct turn *turn = turns; turn < turns + count; turn++) {
        perf_finish(turn->child, turn->path);
        timed += turn->child->seconds;
        if (turn->counts)
            accept_turn(session, turn);
        else
            unlink(turn->path);
    }
    session->overhead_seconds = (seconds_now() - start - timed) / (double)count;
    free_running(session);
}

void run_round(struct session *session)
{
    VEC(struct turn) turns = {0};
    VEC_EACH (build, session->builds) {
        if (build->failed || build->is_settled)
            continue;
        /* The order is shuffled afresh, so that no build always follows the same one. */
        VEC_PUSH(session->pool, turns, (struct turn){0});
        size_t place = (size_t)nrand48(session->random) % turns.count;
        VEC_LAST(turns) = turns.at[place];
        turns.at[place] = (struct turn){.build = build};
    }
    size_t at_once = session->options->lockstep ? PERFS_IN_LOCKSTEP : PERFS_IN_TURNS;
    for (size_t first = 0; first < turns.count; first += at_once) {
        record_together(session, turns.at + first, at_most(turns.count - first, at_once));
    }
    pool_resize(session->pool, turns.at, 0, 0);
}
