/* Compares what each build printed with what its baseline did, so that a wrong answer is seen. */
#include "base/text.h"
#include "compare/plan.h"
#include "record/runs.h"
#include "record/session.h"

/* A build that does less than this share of another's work has skipped nearly all of it. */
static const double little_work = 0.1;

/* A build whose numbers are this close to the baseline's has done the work, if less exactly. */
static const double close_numbers_pct = 1;

static double median_seconds(struct pool *pool, const struct build *build)
{
    double *seconds = POOL_ARRAY(pool, double, build->repeats.count);
    for (size_t i = 0; i < build->repeats.count; i++)
        seconds[i] = build->repeats.at[i].stamp.seconds;
    return median(seconds, build->repeats.count);
}

/* More threads save time too, but they save no CPU time. */
static bool does_little_work(struct pool *pool, const struct build *build,
                             const struct build *other)
{
    return median_seconds(pool, build) < little_work * median_seconds(pool, other) &&
           build->cpu_seconds <= little_work * other->cpu_seconds;
}

/* Tells whether a build printed errors, or nothing at all, while the other build did not. */
static bool seems_to_quit(const struct program_output *own, const struct program_output *other)
{
    return (own->has_errors && !other->has_errors) || (!own->lines.count && other->lines.count);
}

static void compare_pair(struct session *session, struct build *baseline, struct build *build)
{
    struct pool *pool = session->pool;
    struct output_difference difference = output_compare(pool, &baseline->output, &build->output);
    if (difference.differs) {
        BUILD_REMARK(pool, build, "output_differs", text_value("other_run", baseline->name),
                     number_value("difference_pct", difference.largest_pct));
        session_tell_difference(session,
                                pool_printf(pool, "the output differs between %s (-) and %s (+)%s",
                                            text_printable(pool, baseline->name),
                                            text_printable(pool, build->name), difference.lines));
    }
    /* --check is the exact test, and every build that is compared here has passed it. */
    if (build->check)
        return;
    /* The size of the difference is NaN, and so not close, where words differ. */
    bool is_close = !difference.differs || difference.largest_pct <= close_numbers_pct;
    if ((!is_close || seems_to_quit(&build->output, &baseline->output)) &&
        does_little_work(pool, build, baseline))
        BUILD_REMARK(pool, build, "skipped_work", text_value("other_run", baseline->name));
    /* A baseline is trusted unless it shows signs of failure, or a large regression could pass. */
    if (seems_to_quit(&baseline->output, &build->output) && does_little_work(pool, baseline, build))
        BUILD_REMARK(pool, baseline, "skipped_work", text_value("other_run", build->name));
}

static struct build *build_named(const struct session *session, const char *name)
{
    struct build *build = session->builds.at;
    while (strcmp(build->name, name) != 0)
        build++;
    return build;
}

void compare_answers(struct session *session)
{
    struct pool *pool = session->pool;
    struct plan plan =
        plan_choose(pool, &runs_from_times(pool, &session->builds)->runs, session->options);
    for (size_t run = 0; run < plan.count; run++) {
        struct build *build = build_named(session, plan.runs[run].name);
        struct build *baseline = build_named(session, plan.runs[plan.entries[run].baseline].name);
        if (build != baseline && !build->failed && !baseline->failed)
            compare_pair(session, baseline, build);
    }
}
