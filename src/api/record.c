/* ovdiff_record checks where the report will go, records, and saves the result under --keep. */
#include "record/record.h"

#include "api/write.h"
#include "base/signals.h"
#include "io/paths.h"
#include "read/saved/saved.h"

struct job {
    struct record_request request;
    ovdiff_profiles *profiles;
};

static void check_outputs(struct pool *pool, const char *directory, const ovdiff_options *options)
{
    VEC_EACH (path, options->outputs) {
        const char *target = check_output_path(pool, *path);
        if (is_kept_file(pool, directory, target))
            pool_fail(pool, OVDIFF_ERROR_OUTPUT,
                      "%s: --keep uses such names for its own files; choose another", *path);
    }
}

/* Saves JSON beside the perf.data files, which lack the runs' names, parameters and failures. */
static void keep_result(struct pool *pool, const struct job *job)
{
    const struct record_request *request = &job->request;
    const char *path = path_join(pool, request->options->keep, KEPT_RESULT);
    ovdiff_options all_runs = *request->options;
    all_runs.runs.count = 0;
    ovdiff_error error;
    ovdiff_comparison *c = ovdiff_compare_whole(job->profiles, &all_runs, &error);
    const ovdiff_format *json = c ? ovdiff_format_find("json", NULL, &error) : NULL;
    bool is_written = json && ovdiff_write_file(c, json, path, NULL, &error);
    ovdiff_comparison_free(c);
    /* Failing here would lose the whole measurement, so the error is only reported as progress. */
    if (!is_written && request->progress)
        request->progress(
            &(ovdiff_record_status){.name = "", .message = error.message, .message_is_error = true},
            request->progress_context);
}

static void record(struct pool *pool, void *context)
{
    struct job *job = context;
    const ovdiff_options *options = job->request.options;
    const sigset_t *held = signals_hold(pool);
    const char *directory = directory_create(pool, options->keep);
    check_outputs(pool, directory, options);
    job->profiles = record_builds(pool, &job->request, directory, held);
    if (options->keep)
        keep_result(pool, job);
}

ovdiff_profiles *ovdiff_record(const char *const *commands, size_t count,
                               const ovdiff_options *options, ovdiff_record_progress *progress,
                               void *context, ovdiff_error *error)
{
    struct job job = {{commands, count, options_or_defaults(options), progress, context}, NULL};
    if (pool_run(record, &job, error))
        return job.profiles;
    ovdiff_profiles_free(job.profiles);
    return NULL;
}
