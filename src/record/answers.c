/* Notices a build that prints a wrong answer, or that is fast only because it quit early. */
#include "base/text.h"
#include "compare/plan.h"
#include "record/session.h"

/* A build that takes under this share of another's time may have skipped its work. */
static const double most_share_of_time = 0.1;
/* A build whose numbers are this close to the baseline's has done the work, if less exactly. */
static const double close_numbers_pct = 1;

static double median_seconds(struct pool *pool, const struct build *build)
{
    double *seconds = POOL_ARRAY(pool, double, build->repeats.count);
    for (size_t i = 0; i < build->repeats.count; i++)
        seconds[i] = build->repeats.at[i].stamp.seconds;
    return median(seconds, build->repeats.count);
}

/*
 * Leaves a remark if `build` may have quit early: it is far faster than `other`, and it gives a
 * wrong answer, or it alone prints errors or nothing. Its CPU time must be far lower too, since a
 * build that merely uses more threads saves only wall time.
 */
static void check_for_skipped_work(struct pool *pool, struct build *build,
                                   const struct build *other, bool answer_is_wrong)
{
    bool seems_to_quit = (build->output.has_errors && !other->output.has_errors) ||
                         (!build->output.lines.count && other->output.lines.count);
    if ((answer_is_wrong || seems_to_quit) &&
        median_seconds(pool, build) < most_share_of_time * median_seconds(pool, other) &&
        build->latest_cpu_seconds <= most_share_of_time * other->latest_cpu_seconds)
        BUILD_REMARK(pool, build, "skipped_work", text_value("other_run", other->name));
}

static void compare_output(struct session *session, struct build *baseline, struct build *build)
{
    struct pool *pool = session->pool;
    struct output_difference difference = output_compare(pool, &baseline->output, &build->output);
    if (difference.lines) {
        BUILD_REMARK(pool, build, "output_differs", text_value("other_run", baseline->name),
                     number_value("difference_pct", difference.largest_pct));
        session_show(session,
                     pool_printf(pool, "the output differs between %s (-) and %s (+)%s",
                                 text_printable(pool, baseline->name),
                                 text_printable(pool, build->name), difference.lines),
                     false);
    }
    /* A build that has passed the user's --check is known to have done its work. */
    if (build->check)
        return;
    check_for_skipped_work(pool, build, baseline,
                           !is_known(difference.largest_pct) ||
                               difference.largest_pct > close_numbers_pct);
    /*
     * A baseline is suspect only for its errors or silence. If a different answer were enough, a
     * build that became ten times slower and wrong would cast the doubt on its baseline.
     */
    check_for_skipped_work(pool, baseline, build, false);
}

static struct build *build_named(const struct session *session, const char *name)
{
    struct build *build = session->builds.at;
    while (strcmp(build->name, name) != 0)
        build++;
    return build;
}

void compare_outputs(struct pool *pool, struct session *session)
{
    struct plan plan = plan_choose(pool, &runs_from_times(pool, session)->runs, &session->options);
    for (size_t run = 0; run < plan.count; run++) {
        struct build *build = build_named(session, plan.runs[run].label);
        struct build *baseline = build_named(session, plan.runs[plan.entries[run].baseline].label);
        if (build != baseline && !build->failed && !baseline->failed)
            compare_output(session, baseline, build);
    }
}
