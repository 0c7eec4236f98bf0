#include "record/runs.h"

#include "assemble/read.h"
#include "assemble/run_names.h"
#include "read/readers.h"

static const char origin[] = "--record";

const ovdiff_profiles *runs_from_times(struct pool *pool, const build_list *builds)
{
    ovdiff_profiles *profiles = POOL_NEW(pool, ovdiff_profiles);
    *profiles = (ovdiff_profiles){.pool = pool, .symbols = symbols_new(pool)};
    symbols_seal(profiles->symbols);
    VEC_EACH (build, *builds) {
        struct run run = {.name = build->name,
                          .label = build->name,
                          .origin = origin,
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
    run_names_settle(pool, &profiles->runs);
    return profiles;
}

static void read_build(struct reading *reading, const void *context)
{
    const struct build *build = context;
    if (build->failed)
        reading_add_run(reading, span_of(build->name))->traits[TRAIT_FAILED] = true;
    else
        read_input(reading);
    struct run *run = &reading->runs.at[0];
    struct profile *profile = run->repeats.at[0];
    profile_set_fact(profile, FACT_COMMAND, span_of(build->shown_command));
    VEC_EACH (parameter, build->parameters)
        parameters_set(reading->kept, &run->parameters, span_of(parameter->name),
                       span_of(parameter->value));
    if (build->failed || reading->path == build->repeats.at[0].path)
        VEC_EACH (remark, build->remarks)
            findings_add(profile->pool, &profile->remarks, remark);
}

/* A report should name no file that is gone. */
static void forget_files(ovdiff_profiles *profiles)
{
    VEC_EACH (run, profiles->runs) {
        run->origin = origin;
        VEC_EACH (profile, run->repeats)
            (*profile)->facts[FACT_INPUT] = NULL;
    }
}

ovdiff_profiles *runs_from_recordings(struct pool *pool, const build_list *builds,
                                      const ovdiff_options *options)
{
    argument_list arguments = {0};
    VEC_EACH (build, *builds)
        for (size_t i = 0; i < (build->failed ? 1 : build->repeats.count); i++)
            VEC_PUSH(pool, arguments,
                     (struct argument){.name = build->name,
                                       .path = build->failed ? origin : build->repeats.at[i].path,
                                       .read = read_build,
                                       .context = build});
    /* The progress of reading would overwrite that of the recording. */
    ovdiff_options quiet = *options;
    quiet.progress = NULL;
    ovdiff_error error;
    ovdiff_profiles *profiles = read_arguments(arguments.at, arguments.count, &quiet, &error);
    if (!profiles)
        pool_raise(pool, &error);
    if (!options->keep)
        forget_files(profiles);
    return profiles;
}
