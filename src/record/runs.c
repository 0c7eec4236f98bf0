#include "record/runs.h"

#include "assemble/read.h"
#include "base/text.h"
#include "read/readers.h"

static const char origin[] = "--record";

/* A run with no rows: one that failed, or a stand-in for one that is still to come. */
static void read_without_recording(struct reading *reading, const void *context)
{
    const struct recorded *recorded = context;
    struct profile *profile = reading_add_run(reading, span_of(recorded->name));
    profile->traits[TRAIT_FAILED] = recorded->failure;
    profile->figures[FIGURE_WALL_TIME] = recorded->failure ? ABSENT : 1;
    profile_set_fact(profile, FACT_REMARK, span_of(recorded->failure));
    profile_set_fact(profile, FACT_COMMAND, span_of(recorded->command));
}

static void read_recording(struct reading *reading, const void *context)
{
    const struct recorded *recorded = context;
    read_input(reading);
    struct run *run = &reading->runs.at[0];
    profile_set_fact(run->repeats.at[0], FACT_COMMAND, span_of(recorded->command));
    /* A report should name no file that is gone. */
    if (!reading->options->keep)
        run->origin = origin;
}

static ovdiff_profiles *read_runs(struct pool *pool, const struct recorded *commands, size_t count,
                                  const ovdiff_options *options, bool with_recordings)
{
    argument_list arguments = {0};
    for (const struct recorded *recorded = commands; recorded < commands + count; recorded++) {
        bool reads = with_recordings && !recorded->failure;
        for (size_t i = 0; i < (reads ? recorded->paths.count : 1); i++)
            VEC_PUSH(pool, arguments,
                     (struct argument){.name = recorded->name,
                                       .path = reads ? recorded->paths.at[i] : origin,
                                       .read = reads ? read_recording : read_without_recording,
                                       .context = recorded});
    }
    ovdiff_error error;
    ovdiff_profiles *profiles = read_arguments(arguments.at, arguments.count, options, &error);
    if (!profiles)
        pool_raise(pool, &error);
    return profiles;
}

ovdiff_profiles *recorded_read(struct pool *pool, const struct recorded *commands, size_t count,
                               const ovdiff_options *options)
{
    return read_runs(pool, commands, count, options, true);
}

void recorded_check(struct pool *pool, const struct recorded *commands, size_t count,
                    const ovdiff_options *options)
{
    ovdiff_options choice = *options_or_defaults(NULL);
    choice.baseline = options->baseline;
    choice.runs = options->runs;
    ovdiff_error error;
    ovdiff_profiles *profiles = read_runs(pool, commands, count, &choice, false);
    ovdiff_comparison *comparison = ovdiff_compare(profiles, &choice, &error);
    bool compared = comparison;
    ovdiff_comparison_free(comparison);
    ovdiff_profiles_free(profiles);
    if (compared)
        return;
    struct text message = {.pool = pool};
    text_printf(&message, "%s", error.message);
    for (size_t i = 0; i < count; i++)
        if (commands[i].failure)
            text_printf(&message, "%s %s", span_last(text_span(&message)) == '.' ? "" : ".",
                        commands[i].failure);
    pool_fail(pool, error.kind, "%s", text_string(&message));
}
