/* --setup: makes all builds before any is timed, and checks that each still has its own program. */
#include "base/text.h"
#include "record/programs.h"
#include "record/session.h"

/* An executable file that a build's command names, as it was right after the build's set-up. */
struct program {
    struct build *build;
    const char *path;
    uint64_t hash;
};

typedef VEC(struct program) program_list;

static void note_programs(struct pool *pool, program_list *programs, struct build *build)
{
    string_list paths = programs_of(pool, build->command);
    VEC_EACH (path, paths)
        VEC_PUSH(pool, *programs, (struct program){build, *path, program_hash(pool, *path)});
}

/* Different commands, such as "./app {cc}", can still name one file that each set-up writes. */
static void refuse_overwritten(struct pool *pool, const program_list *programs)
{
    VEC_EACH (program, *programs)
        if (program_hash(pool, program->path) != program->hash)
            pool_fail(pool, OVDIFF_ERROR_OPTION,
                      "--setup: a later set-up overwrote %s, which %s runs; all are built before "
                      "any is timed, so put the parameters in the program's name",
                      program->path, program->build->name);
}

/* make often takes the objects of one build as up to date for the next. */
static void remark_on_copies(struct pool *pool, const program_list *programs)
{
    struct map by_content = {0};
    for (size_t i = 0; i < programs->count; i++) {
        const struct program *program = &programs->at[i];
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
    struct launch launch = {.shell = session_shell_for(session, build->setup),
                            .command = build->setup,
                            .watcher = session_watcher(session)};
    session->status.name = build->name;
    struct child *child;
    do
        child = child_run(session->pool, &launch);
    while (drop_pipefail(&launch.shell, child));
    int status = child->status;
    if (status) {
        const char *errors = output_tail(child->pool, child->errors);
        session_tell_error(session,
                           pool_printf(child->pool, "the set-up of %s %s%s",
                                       text_printable(child->pool, build->name),
                                       status_text(child->pool, status),
                                       *errors ? errors : output_tail(child->pool, child->output)));
    }
    pool_free(child->pool);
    return status;
}

void run_setups(struct session *session)
{
    struct pool *pool = session->pool;
    struct map done = {0};
    program_list programs = {0};
    session->status.is_setting_up = true;
    VEC_EACH (build, session->builds) {
        if (!build->setup || !map_add(pool, &done, key_string(build->setup)))
            continue;
        int status = run_setup(session, build);
        VEC_EACH (sharer, session->builds) {
            if (strcmp(sharer->setup, build->setup) != 0)
                continue;
            sharer->failed = status;
            if (status)
                BUILD_REMARK(pool, sharer, "setup_failed",
                             text_value("cause", status_text(pool, status)));
            else
                note_programs(pool, &programs, sharer);
        }
    }
    session->status.is_setting_up = false;
    refuse_overwritten(pool, &programs);
    remark_on_copies(pool, &programs);
}
