/* Reads a few inputs at a time, each on a thread and in a pool tree of its own. */
#include "assemble/read.h"

#include "assemble/collection.h"
#include "base/threads.h"
#include "io/opened_files.h"
#include "read/readers.h"

#include <libxml/parser.h>

struct job {
    const struct argument *argument;
    struct reading reading;
    struct pool *tree; /* It is NULL if reading failed. */
    ovdiff_error error;
};

struct request {
    const char *const *inputs; /* These are NULL if the caller has `arguments` already. */
    const struct argument *arguments;
    size_t count;
    const ovdiff_options *options;
    ovdiff_profiles *profiles;
    struct collection *collection;
    struct cache *cache;
};

static void read_in_tree(struct pool *tree, void *context)
{
    struct job *job = context;
    struct reading *reading = &job->reading;
    pool_limit(tree, reading->path);
    opened_files_start(tree);
    reading->scratch = pool_child(tree);
    reading->kept = pool_child(tree);
    reading->symbols = symbols_new(tree);
    if (job->argument->read)
        job->argument->read(reading, job->argument->context);
    else
        read_input(reading);
}

static void run_job(void *context)
{
    struct job *job = context;
    job->tree = pool_build(read_in_tree, job, &job->error);
}

static void read_side_by_side(const struct request *request, struct pool *scratch,
                              const struct argument *arguments, size_t count, size_t threads)
{
    struct job jobs[MOST_THREADS];
    for (size_t i = 0; i < count; i++)
        jobs[i] = (struct job){.argument = &arguments[i],
                               .reading = {.options = request->options,
                                           .path = arguments[i].path,
                                           .bytes = arguments[i].bytes,
                                           .cache = request->cache,
                                           .is_summed = request->options->sum && arguments[i].name,
                                           .threads = threads / count,
                                           .reports_progress = i == 0}};
    threads_run(run_job, jobs, count, sizeof *jobs);
    const struct opened_files *files[MOST_THREADS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].tree) {
            files[i] = opened_files_of(jobs[i].tree);
            pool_adopt(scratch, jobs[i].tree);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!jobs[i].tree)
            pool_raise(scratch, &jobs[i].error);
        collection_add_files(request->collection, files[i], jobs[i].reading.path,
                             arguments[i].name);
        collection_add(request->collection, &jobs[i].reading, arguments[i].name);
        pool_free(jobs[i].tree);
    }
}

static void read_all(struct pool *pool, void *context)
{
    struct request *request = context;
    struct pool *scratch = pool_child(pool);
    if (!request->count)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "no input was given");
    if (request->inputs) {
        argument_list expanded = arguments_expand(scratch, request->inputs, request->count);
        request->arguments = expanded.at;
        request->count = expanded.count;
    }
    opened_files_start(pool);
    request->profiles = POOL_NEW(pool, ovdiff_profiles);
    request->profiles->pool = pool;
    request->collection = collection_new(request->profiles, scratch, request->options);
    request->cache = cache_new(scratch);
    /* libxml2 must be set up before threads use it. */
    if (request->count > 1)
        xmlInitParser();
    size_t threads = threads_available();
    for (size_t first = 0; first < request->count; first += threads) {
        read_side_by_side(request, scratch, request->arguments + first,
                          at_most(request->count - first, threads), threads);
    }
    collection_finish(request->collection);
    pool_free(scratch);
}

ovdiff_profiles *ovdiff_read(const char *const *inputs, size_t count, const ovdiff_options *options,
                             ovdiff_error *error)
{
    struct request request = {
        .inputs = inputs, .count = count, .options = options_or_defaults(options)};
    return pool_build(read_all, &request, error) ? request.profiles : NULL;
}

ovdiff_profiles *read_arguments(const struct argument *arguments, size_t count,
                                const ovdiff_options *options, ovdiff_error *error)
{
    struct request request = {
        .arguments = arguments, .count = count, .options = options_or_defaults(options)};
    return pool_build(read_all, &request, error) ? request.profiles : NULL;
}
