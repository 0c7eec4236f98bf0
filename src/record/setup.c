/*
 * Runs --setup, which makes all builds before any is timed, and checks that each still has its own
 * program.
 */
#include "base/text.h"
#include "record/session.h"

/*
 * Remembers an executable that a build's command names, as it was right after the build's set-up.
 */
struct program {
    struct build *build;
    const char *path;
    uint64_t hash;
};

typedef VEC(struct program) program_list;

static uint64_t hash_program(struct pool *pool, const char *path)
{
    struct pool *scratch = pool_child(pool);
    uint64_t hash = file_hash(file_open(scratch, path), 0);
    pool_free(scratch);
    return hash;
}

static void check_programs(struct pool *pool, const program_list *programs)
{
    struct map by_content = {0};
    for (size_t i = 0; i < programs->count; i++) {
        const struct program *program = &programs->at[i];
        /*
         * Different commands, such as those from "./app {cc}", can run the same program file, which
         * a later set-up may have overwritten.
         */
        if (hash_program(pool, program->path) != program->hash)
            pool_fail(pool, OVDIFF_ERROR_OPTION,
                      "--setup: a later set-up overwrote %s, which %s runs; all are built before "
                      "any is timed, so put the parameters in the program's name",
                      program->path, program->build->name);
        /*
         * Different set-ups that made identical programs get a remark, because make often takes one
         * build's objects as up to date for the next.
         */
        const struct program *first =
            &programs->at[*map_insert(pool, &by_content, key_number(program->hash), i)];
        if (strcmp(first->path, program->path) != 0 &&
            strcmp(first->build->setup, program->build->setup) != 0)
            BUILD_REMARK(pool, program->build, "same_program",
                         text_value("other_run", first->build->name));
    }
}

static int run_setup(struct session *session, const struct build *build)
{
    struct pool *pool = pool_child(session->pool);
    struct launch launch = {.ticker = session->ticker,
                            .shell = shell_for(session, build->setup),
                            .command = build->setup};
    session->status.name = build->name;
    const struct child *child = child_run(pool, &launch);
    if (drop_pipefail(&launch.shell, child))
        child = child_run(pool, &launch);
    int status = child->status;
    if (status) {
        const char *errors = output_tail(pool, child->errors);
        session_show(session,
                     pool_printf(pool, "the set-up of %s %s%s", text_printable(pool, build->name),
                                 status_text(pool, status),
                                 *errors ? errors : output_tail(pool, child->output)),
                     true);
    }
    pool_free(pool);
    return status;
}

void run_setups(struct session *session)
{
    struct pool *pool = session->pool;
    struct map done = {0};
    program_list programs = {0};
    session->status.is_setting_up = true;
    VEC_EACH (first, session->builds) {
        if (!first->setup || !map_add(pool, &done, key_string(first->setup)))
            continue;
        int status = run_setup(session, first);
        VEC_EACH (build, session->builds) {
            if (strcmp(build->setup, first->setup) != 0)
                continue;
            string_list paths = {0};
            build->failed = status;
            if (status)
                BUILD_REMARK(pool, build, "setup_failed",
                             text_value("cause", status_text(pool, status)));
            else
                command_add_programs(pool, build->command, &paths);
            VEC_EACH (path, paths)
                VEC_PUSH(pool, programs, (struct program){build, *path, hash_program(pool, *path)});
        }
    }
    session->status.is_setting_up = false;
    check_programs(pool, &programs);
}
