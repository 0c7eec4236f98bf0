/* Executes the builds: alone to warm up, and then in rounds under perf, in turns or in lockstep. */
#include "base/limits.h"
#include "base/text.h"
#include "record/session.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * Each perf takes a tenth of a second to read the kernel's symbols, so several start side by side.
 * They share a fixed amount of buffer space, which limits how many can run at once.
 */
enum {
    PERFS_IN_TURNS = 3,
    PERFS_IN_LOCKSTEP = 24
};

/* Reading a larger program from disk before every round would take too long. */
static const off_t largest_reloaded = 128 * MEBIBYTE;

/* In lockstep, a build should use at least this share of the CPU time that it used alone. */
static const double least_cpu_in_lockstep = 0.67;
/*
 * The kernel counts CPU time in hundredths of a second, so times below this are too coarse to
 * compare.
 */
static const double measurable_cpu_seconds = 0.1;

/* Describes one execution of a build under perf. */
struct turn {
    struct build *build;
    struct child *child;
    const char *path;
    bool succeeded, is_saved;
};

/* The cause goes into the report, but what the program printed goes only to the terminal. */
static void fail_build(struct session *session, struct build *build, const char *kind,
                       const char *cause, const char *printed)
{
    struct pool *pool = session->pool;
    build->failed = true;
    BUILD_REMARK(pool, build, kind, text_value("cause", cause),
                 number_value("round", session->round ? (double)session->round : ABSENT));
    const char *subject = strcmp(kind, "check_failed") != 0 ? "" : "the check of ";
    const char *headline = pool_printf(pool, "%s%s %s", subject, build->name, cause);
    session_show(session, pool_printf(pool, "%s%s", text_printable(pool, headline), printed), true);
}

/*
 * Judges a command that has ended, runs --check on its output, and keeps its output and times.
 * Returns false if the build has failed, or if the command must run again without pipefail.
 */
static bool judge_execution(struct session *session, struct build *build, const struct child *child)
{
    struct pool *pool = child->pool;
    if (drop_pipefail(&build->shell, child))
        return false;
    if (child->status) {
        fail_build(session, build, "command_failed", status_text(pool, child->status),
                   output_tail(pool, child->errors));
    } else if (child->leftover) {
        fail_build(session, build, "left_running",
                   pool_printf(pool, "left %s running in the background", child->leftover), "");
    } else if (build->check) {
        struct launch launch = {.ticker = session->ticker, .command = build->check, .input = child};
        const struct child *check = child_run(pool, &launch);
        if (check->status)
            fail_build(session, build, "check_failed", status_text(pool, check->status),
                       pool_printf(pool, "%s%s", output_tail(pool, check->output),
                                   output_tail(pool, check->errors)));
    }
    if (session->options.keep && (build->failed || !build->output.executions))
        file_keep_copy(pool, child->output, pool_printf(pool, "%s.stdout", build->file_stem));
    if (build->failed)
        return false;
    output_add_execution(session->pool, &build->output, child);
    build->latest_seconds = child->seconds;
    build->latest_cpu_seconds = child->cpu_seconds;
    return true;
}

static struct child *start_build(struct pool *pool, const struct session *session,
                                 const struct build *build, string_list perf)
{
    return child_start(pool,
                       &(struct launch){session->ticker, perf, build->shell, build->command, NULL});
}

static void run_alone(struct pool *pool, struct session *session, struct build *build)
{
    session->status.name = build->name;
    for (bool succeeded = false; !succeeded && !build->failed;) {
        struct child *child = start_build(pool, session, build, (string_list){0});
        build->lockstep_obstacle = lockstep_find_obstacle(session->pool, child);
        succeeded = judge_execution(session, build, child);
        build->warm_up_cpu_seconds = child->cpu_seconds;
        pool_free(child->pool);
    }
}

static void refuse_lockstep(struct pool *pool, const struct build *build, const char *obstacle)
{
    pool_fail(pool, OVDIFF_ERROR_OPTION, "--lockstep would mistime %s: it %s; leave the option out",
              build->name, obstacle);
}

void warm_up(struct pool *pool, struct session *session, struct build *build)
{
    build->shell = shell_for(session, build->command);
    run_alone(pool, session, build);
    if (!session->options.lockstep || !build->lockstep_obstacle)
        return;
    /*
     * A cold disk cache can make the first execution sleep too much for lockstep, so the build gets
     * a second try.
     */
    run_alone(pool, session, build);
    if (!build->failed && build->lockstep_obstacle)
        refuse_lockstep(pool, build, build->lockstep_obstacle);
}

static bool uses_less_cpu(const struct build *build, double cpu_seconds_in_lockstep)
{
    return build->warm_up_cpu_seconds >= measurable_cpu_seconds &&
           cpu_seconds_in_lockstep < least_cpu_in_lockstep * build->warm_up_cpu_seconds;
}

/*
 * A program that spins while it waits, for the clock or for a device, looks busy when it runs
 * alone, but uses less CPU time in lockstep. Noise can look the same once, so such a build runs
 * alone again, and is refused only if the next round, where there is one, confirms the loss.
 */
static void check_for_spinning(struct pool *pool, struct session *session, struct build *build)
{
    double cpu_seconds = build->latest_cpu_seconds;
    bool was_suspected = build->may_run_while_paused;
    build->may_run_while_paused = (session->round == 1 || was_suspected) && !build->failed &&
                                  uses_less_cpu(build, cpu_seconds);
    if (!build->may_run_while_paused)
        return;
    if (!was_suspected)
        run_alone(pool, session, build);
    if (uses_less_cpu(build, cpu_seconds) && (was_suspected || session->options.repeats == 1))
        refuse_lockstep(pool, build,
                        "does less work when it is paused, so it runs by the clock or waits for "
                        "something that is not paused");
}

/*
 * Where a program lies in physical memory changes its speed: one of two equal copies can be several
 * percent slower for as long as it stays in the page cache. Reading the programs from disk again
 * turns that bias into noise, which the rounds measure.
 */
static void reload_programs(struct pool *pool, const struct turn *turns, size_t count)
{
    string_list paths = {0};
    for (const struct turn *turn = turns; turn < turns + count; turn++)
        command_add_programs(pool, turn->build->command, &paths);
    VEC(int) evicted = {0};
    VEC_EACH (path, paths) {
        int file = file_open(pool, *path);
        struct stat status;
        if (file < 0 || fstat(file, &status) || status.st_size > largest_reloaded)
            continue;
        /* The kernel evicts only pages that are on disk, and a new build's may not be yet. */
        fdatasync(file);
        posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
        VEC_PUSH(pool, evicted, file);
    }
    /*
     * The hash is unused. Computing it reads the program back into the page cache, so that no
     * command waits for the disk while it is timed.
     */
    VEC_EACH (file, evicted)
        file_hash(*file, 0);
}

/* Runs the commands one at a time: each to its end, or under --lockstep for a slice at a time. */
static void take_turns(struct session *session, struct turn *turns, size_t count)
{
    double mean_seconds = 0;
    for (size_t i = 0; i < count; i++)
        mean_seconds += turns[i].build->latest_seconds / (double)count;
    for (size_t left = count, i = 0; left; i = (i + 1) % count) {
        struct turn *turn = &turns[i];
        if (turn->child->stage >= CHILD_ENDED)
            continue;
        session->status.name = turn->build->name;
        double slice = INFINITY;
        if (session->options.lockstep && left > 1)
            slice = lockstep_slice(turn->build->latest_seconds, mean_seconds);
        if (!lockstep_run_slice(turn->child, slice))
            continue;
        left--;
        if (turn->child->lost_starter)
            perf_finish(turn->child, turn->path);
        turn->succeeded = judge_execution(session, turn->build, turn->child);
    }
}

static void save_repeat(struct session *session, struct turn *turn)
{
    struct pool *pool = session->pool;
    struct repeat repeat = {turn->path, {session->id, session->round, turn->child->seconds}};
    stamp_append(pool, repeat.path, &repeat.stamp);
    if (!session->options.keep)
        file_remove_with_pool(pool, repeat.path);
    VEC_PUSH(pool, turn->build->repeats, repeat);
    turn->is_saved = true;
}

static void remove_unless_saved(void *resource)
{
    const struct turn *turn = resource;
    if (!turn->is_saved)
        unlink(turn->path);
}

/*
 * Records one repeat for each turn. All the turns' perfs start before the first command, and finish
 * after the last.
 */
static void record_together(struct pool *parent, struct session *session, struct turn *turns,
                            size_t count)
{
    struct pool *pool = pool_child(parent);
    double start = seconds_now(), timed = 0;
    for (struct turn *turn = turns; turn < turns + count; turn++) {
        turn->path = pool_printf(session->pool, "%s.%zu.data", turn->build->file_stem,
                                 turn->build->repeats.count + 1);
        pool_defer(pool, remove_unless_saved, turn);
        turn->child = start_build(pool, session, turn->build,
                                  perf_arguments(pool, session, turn->path, count));
    }
    reload_programs(pool, turns, count);
    for (struct turn *turn = turns; turn < turns + count; turn++) {
        child_advance(turn->child, CHILD_READY);
        if (turn->child->lost_starter)
            perf_finish(turn->child, turn->path);
    }
    take_turns(session, turns, count);
    for (struct turn *turn = turns; turn < turns + count; turn++)
        child_dismiss(turn->child);
    for (struct turn *turn = turns; turn < turns + count; turn++) {
        perf_finish(turn->child, turn->path);
        timed += turn->child->seconds;
        if (turn->succeeded)
            save_repeat(session, turn);
    }
    session->overhead_seconds = (seconds_now() - start - timed) / (double)count;
    pool_free(pool);
}

void run_round(struct pool *pool, struct session *session)
{
    struct turn *turns = POOL_ARRAY(pool, struct turn, session->builds.count);
    size_t count = 0;
    VEC_EACH (build, session->builds) {
        if (!is_active(build))
            continue;
        /* The order is shuffled in every round, so that no build always follows the same one. */
        size_t place = (size_t)nrand48(session->random_state) % (count + 1);
        turns[count++] = turns[place];
        turns[place].build = build;
    }
    size_t at_once = session->options.lockstep ? PERFS_IN_LOCKSTEP : PERFS_IN_TURNS;
    for (size_t first = 0; first < count; first += at_once)
        record_together(pool, session, turns + first, at_most(count - first, at_once));
    if (session->options.lockstep)
        VEC_EACH (build, session->builds)
            check_for_spinning(pool, session, build);
}
