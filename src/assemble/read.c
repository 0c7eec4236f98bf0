#include "assemble/read.h"

#include "assemble/run_names.h"
#include "base/limits.h"
#include "base/secrets.h"
#include "base/threads.h"
#include "io/opened_files.h"
#include "model/sum.h"
#include "read/readers.h"

#include <libxml/parser.h>

/*
 * A history drops symbols under this share of a profile, as they are too small to explain a change.
 * At most 2,000 symbols per profile remain.
 */
static const double least_share_pct = 0.05;

/* A job reads one input on a thread. Pools are not thread-safe, so the job has its own tree. */
struct job {
    const struct argument *argument;
    struct reading reading;
    struct pool *tree; /* The job's root pool is NULL if reading failed. */
    struct opened_files *files;
    ovdiff_error error;
};

/* A draft holds what must be remembered about a run until all inputs are read. */
struct draft {
    /* For a run without a NAME=, this is the index of its input in `unnamed_paths`. */
    size_t unnamed_input;
    struct sum *sum; /* A run that --sum adds up collects its parts here. Others have NULL. */
    size_t parts, processes;
};

struct assembly {
    const struct argument *arguments;
    size_t count;
    const ovdiff_options *options;
    struct pool *scratch;
    ovdiff_profiles *profiles;
    VEC(struct draft) drafts; /* drafts.at[i] belongs to profiles->runs.at[i]. */
    /* Runs that were given a NAME= are indexed here, so that later inputs can join them. */
    struct map runs_by_label;
    /* This map finds an earlier input with the same NAME= and the same files. */
    struct map inputs_by_files;
    string_list paths, unnamed_paths;
    const char *first_fragment;
};

static void read_in_tree(struct pool *tree, void *context)
{
    struct job *job = context;
    struct reading *reading = &job->reading;
    pool_limit(tree, reading->path, 1);
    job->files = opened_files_start(tree);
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

static int by_identity(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct file_id));
}

/*
 * Records the files that an input read. Fails if an earlier input with the same NAME= read exactly
 * those files.
 */
static void add_files(struct assembly *assembly, const struct job *job)
{
    struct opened_files *all = opened_files_of(assembly->profiles->pool);
    size_t first = all->ids.count, input = assembly->paths.count - 1;
    VEC_SORT(job->files->ids, by_identity);
    VEC_EACH (id, job->files->ids)
        if (id == job->files->ids.at || by_identity(id, id - 1))
            VEC_PUSH(all->pool, all->ids, *id);
    const char *name = job->argument->name, *path = assembly->paths.at[input];
    if (!name || first == all->ids.count)
        return;
    struct span ids = {(const char *)&all->ids.at[first],
                       (all->ids.count - first) * sizeof(struct file_id)};
    uint32_t earlier = *map_insert(assembly->scratch, &assembly->inputs_by_files,
                                   key_texts(span_of(name), ids), input);
    const char *other = assembly->paths.at[earlier];
    if (earlier != input)
        pool_fail(assembly->scratch, OVDIFF_ERROR_INPUT,
                  "%s: it is given twice for %s%s, and would count as two %s", path, name,
                  strcmp(path, other) ? pool_printf(assembly->scratch, ", first as %s", other) : "",
                  assembly->options->sum ? "parts" : "repeats");
}

/* Renumbers the reading's symbols into the one table that all runs share. */
static void share_symbols(ovdiff_profiles *profiles, struct reading *reading)
{
    if (!profiles->symbols) {
        pool_adopt(profiles->pool, reading->symbols->pool);
        profiles->symbols = reading->symbols;
        return;
    }
    const uint32_t *shared = symbols_import(profiles->symbols, reading->symbols, reading->scratch);
    VEC_EACH (run, reading->runs) {
        VEC_EACH (profile, run->repeats) {
            VEC_EACH (symbol, (*profile)->symbols)
                *symbol = shared[*symbol];
            VEC_EACH (frame, (*profile)->calls.frames)
                *frame = shared[*frame];
        }
    }
}

/*
 * Names the runs of one input, and their campaign, after masking secret parameters. `name` is the
 * input's NAME=. If it is NULL, the campaign is named later, after the input's path.
 */
static void name_runs(struct reading *reading, const char *name)
{
    struct pool *pool = reading->scratch;
    VEC_EACH (run, reading->runs)
        VEC_EACH (parameter, run->parameters)
            parameter->value = name_suggests_secret(span_of(parameter->name))
                                   ? SECRET_MASK
                                   : secrets_mask(pool, span_of(parameter->value));
    run_names_within_input(pool, &reading->runs);
    bool has_several = reading->runs.count > 1;
    VEC_EACH (run, reading->runs) {
        run->is_alone = !has_several && !run->campaign;
        /*
         * Runs from saved JSON keep their saved campaign. In a history, though, each input is one
         * point in time, so all its runs form one campaign.
         */
        if (!run->campaign || reading->options->history) {
            run->campaign = name;
            run->build = has_several || run->naming != NAMED_BY_PATH ? run->name : NULL;
        } else if (name && has_several) {
            run->campaign = pool_printf(pool, "%s/%s", name, run->campaign);
        }
        if (name) {
            run->label =
                has_several || run->is_timing ? pool_printf(pool, "%s/%s", name, run->name) : name;
            run->naming = NAMED_BY_USER;
        }
    }
}

/*
 * Returns the index of the run that `incoming` adds its profiles to. A run from an input with a
 * NAME= joins an earlier such run with the same label. Every other run is new.
 */
static size_t find_or_add_run(struct assembly *assembly, const struct run *incoming)
{
    const ovdiff_options *options = assembly->options;
    struct pool *pool = assembly->profiles->pool;
    run_list *runs = &assembly->profiles->runs;
    size_t at = runs->count, limit = options->history ? LIMIT_HISTORY_RUNS : LIMIT_RUNS;
    bool has_name = incoming->naming == NAMED_BY_USER;
    if (has_name)
        at = *map_insert(assembly->scratch, &assembly->runs_by_label,
                         key_numbered(span_of(incoming->label), incoming->is_timing), at);
    if (at < runs->count)
        return at;
    if (at == limit)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: there are more runs than the limit of %zu; %s",
                  incoming->origin, limit,
                  options->history ? "give fewer points" : "are these parts for --sum?");
    VEC_PUSH(pool, *runs,
             (struct run){.origin = pool_printf(pool, "%s", incoming->origin),
                          .campaign = text_keep(pool, span_of(incoming->campaign)),
                          .build = text_keep(pool, span_of(incoming->build)),
                          .is_alone = incoming->is_alone,
                          .label = pool_printf(pool, "%s", incoming->label),
                          .naming = incoming->naming,
                          .saved_by = text_keep(pool, span_of(incoming->saved_by)),
                          .saved_scale = text_keep(pool, span_of(incoming->saved_scale)),
                          .is_timing = incoming->is_timing});
    /* Several saved results may each mark a baseline, so only the first input's mark is kept. */
    if (assembly->paths.count == 1)
        VEC_LAST(*runs).baseline_claim = incoming->baseline_claim;
    parameters_copy(pool, &VEC_LAST(*runs).parameters, &incoming->parameters);
    struct draft draft = {.unnamed_input = assembly->unnamed_paths.count - 1};
    if (has_name && options->sum)
        draft.sum = sum_new(assembly->scratch, assembly->profiles->symbols, options->keeps_paths);
    VEC_PUSH(assembly->scratch, assembly->drafts, draft);
    return at;
}

/* A long history must fit in memory, so its points lose the call tree and the cheapest symbols. */
static struct profile *trim_for_history(const ovdiff_profiles *profiles,
                                        const struct profile *profile)
{
    struct profile *copy = profile_new(profiles->pool);
    profile_copy_totals(copy, profile);
    struct map by_symbol = {0};
    double *shares = POOL_ARRAY(profile->pool, double, profile->symbols.count);
    uint32_t *first_row = POOL_ARRAY(profile->pool, uint32_t, profile->symbols.count);
    for (size_t row = 0; row < profile->symbols.count; row++) {
        uint32_t symbol = symbols_whole(profiles->symbols, profile->symbols.at[row]);
        first_row[row] = *map_insert(profile->pool, &by_symbol, key_number(symbol), row);
        shares[first_row[row]] += profile_value(profile, row, METRIC_COVERAGE);
    }
    for (size_t row = 0; row < profile->symbols.count; row++) {
        struct values values = profile_row(profile, row);
        if (!is_known(shares[first_row[row]]) || shares[first_row[row]] >= least_share_pct)
            profile_add_row(copy, profile->symbols.at[row], &values);
    }
    return copy;
}

/*
 * Fails if a profile has another unit than the run's first repeat, such as cycles against seconds.
 * Failed repeats, and repeats with only a wall time, are exempt.
 */
static void check_unit(const struct run *run, const struct profile *profile, const char *origin)
{
    if (!run->repeats.count || run_failed(run) || profile->traits[TRAIT_FAILED] ||
        (!profile->symbols.count && run->repeats.at[0]->symbols.count))
        return;
    const char *unit = profile_unit(profile->pool, profile);
    const char *first = profile_unit(profile->pool, run->repeats.at[0]);
    if (strcmp(unit, first) != 0)
        pool_fail(profile->pool, OVDIFF_ERROR_INPUT,
                  "%s: it counts %s, but the other repeats of %s count %s", origin, unit,
                  run->label, first);
}

static void add_repeats(const struct assembly *assembly, struct run *run,
                        const struct run *incoming)
{
    struct pool *pool = assembly->profiles->pool;
    VEC_EACH (repeat, incoming->repeats) {
        if (run->repeats.count == LIMIT_REPEATS)
            pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: %s has more repeats than the limit of %d",
                      incoming->origin, run->label, LIMIT_REPEATS);
        struct profile *profile =
            assembly->options->history ? trim_for_history(assembly->profiles, *repeat) : *repeat;
        check_unit(run, profile, incoming->origin);
        if (run->naming == NAMED_BY_USER && !profile->facts[FACT_INPUT])
            profile_set_fact(profile, FACT_INPUT, span_of(incoming->origin));
        VEC_PUSH(pool, run->repeats, profile);
    }
}

static void add_part(struct draft *draft, const struct reading *reading, const struct run *run)
{
    if (run->repeats.count > 1)
        pool_fail(reading->scratch, OVDIFF_ERROR_INPUT,
                  "%s: it holds repeats, which cannot be a part of a sum", run->origin);
    sum_add(draft->sum, run->repeats.at[0], run->origin);
    draft->parts++;
    draft->processes += !reading->continues_process;
}

/*
 * Callgrind can write a file for each thread or period of a process. Fails unless all inputs cover
 * the same one, since comparing thread 1 with thread 2 or with a whole process says nothing. A part
 * of a --sum counts as a whole process.
 */
static void check_fragment(struct assembly *assembly, const struct reading *reading)
{
    const char *fragment = reading->is_summed ? NULL : reading->fragment;
    const char *first_path = assembly->paths.at[0];
    if (assembly->paths.count == 1)
        assembly->first_fragment = text_keep(assembly->scratch, span_of(fragment));
    else if (text_order(fragment, assembly->first_fragment))
        pool_fail(assembly->scratch, OVDIFF_ERROR_INPUT,
                  "%s: it holds only %s of a run, unlike %s; add up all of the run's files, as in "
                  "--sum 'NAME=callgrind.out.1234*'",
                  fragment ? reading->path : first_path,
                  fragment ? fragment : assembly->first_fragment,
                  fragment ? first_path : reading->path);
}

static void add_input(struct assembly *assembly, struct job *job)
{
    ovdiff_profiles *profiles = assembly->profiles;
    struct reading *reading = &job->reading;
    const char *path = text_keep(assembly->scratch, span_of(reading->path));
    VEC_PUSH(assembly->scratch, assembly->paths, path);
    if (!job->argument->name)
        VEC_PUSH(assembly->scratch, assembly->unnamed_paths, path);
    add_files(assembly, job);
    share_symbols(profiles, reading);
    /* A QaaS directory holds both profiles and their timings. */
    timings_join(reading->scratch, &reading->runs);
    name_runs(reading, job->argument->name);
    VEC_EACH (run, reading->runs) {
        size_t at = find_or_add_run(assembly, run);
        if (reading->is_summed)
            add_part(&assembly->drafts.at[at], reading, run);
        else
            add_repeats(assembly, &profiles->runs.at[at], run);
    }
    check_fragment(assembly, reading);
    /*
     * The runs point to the input's profiles, so their pool must outlive the job. --sum and
     * --history have copied what they need, and let the pool be freed.
     */
    if (!reading->is_summed && !assembly->options->history)
        pool_adopt(profiles->pool, reading->kept);
    pool_free(job->tree);
}

/* Reads as many inputs at a time as there are threads, and adds them in their order. */
static void add_inputs(struct assembly *assembly)
{
    const ovdiff_options *options = assembly->options;
    struct cache *cache = cache_new(assembly->scratch);
    size_t threads = threads_available();
    for (size_t first = 0; first < assembly->count; first += threads) {
        struct job jobs[MOST_THREADS];
        size_t count = at_most(assembly->count - first, threads);
        for (size_t i = 0; i < count; i++) {
            const struct argument *argument = &assembly->arguments[first + i];
            jobs[i] = (struct job){.argument = argument,
                                   .reading = {.options = options,
                                               .path = argument->path,
                                               .bytes = argument->bytes,
                                               .cache = cache,
                                               .is_summed = options->sum && argument->name,
                                               .threads = threads / count,
                                               .reports_progress = i == 0}};
        }
        threads_run(run_job, jobs, count, sizeof *jobs);
        /* All the jobs' pools are adopted before any job's error is raised, so that none leaks. */
        for (size_t i = 0; i < count; i++)
            if (jobs[i].tree)
                pool_adopt(assembly->scratch, jobs[i].tree);
        for (size_t i = 0; i < count; i++) {
            if (!jobs[i].tree)
                pool_raise(assembly->scratch, &jobs[i].error);
            add_input(assembly, &jobs[i]);
        }
    }
}

static struct profile *finish_sum(struct pool *pool, const struct draft *draft)
{
    struct profile *whole = profile_new(pool);
    sum_finish(draft->sum, whole);
    /*
     * The count of parts and their smallest, mean and largest totals describe processes, such as
     * MPI ranks. They are dropped if the parts are only threads or periods of one process.
     */
    if (draft->processes == 1 && draft->parts > 1)
        for (enum figure figure = FIGURE_PARTS; figure <= FIGURE_LARGEST_PART; figure++)
            whole->figures[figure] = ABSENT;
    return whole;
}

static void assemble(struct pool *pool, void *context)
{
    struct assembly *assembly = context;
    if (!assembly->count)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "no input was given");
    assembly->scratch = pool_child(pool);
    ovdiff_profiles *profiles = assembly->profiles = POOL_NEW(pool, ovdiff_profiles);
    profiles->pool = pool;
    opened_files_start(pool);
    /* libxml2 must be set up before threads use it. */
    if (assembly->count > 1)
        xmlInitParser();
    add_inputs(assembly);
    if (assembly->options->sum && !assembly->runs_by_label.count)
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--sum adds inputs that have the same name, as in 'job=parts/*.json'");
    const char **campaigns = run_names_of_inputs(pool, &assembly->unnamed_paths);
    for (size_t i = 0; i < profiles->runs.count; i++) {
        const struct draft *draft = &assembly->drafts.at[i];
        struct run *run = &profiles->runs.at[i];
        if (draft->sum)
            VEC_PUSH(pool, run->repeats, finish_sum(pool, draft));
        if (!run->campaign)
            run->campaign = campaigns[draft->unnamed_input];
    }
    timings_join(assembly->scratch, &profiles->runs);
    timings_relabel(assembly->scratch, &profiles->runs);
    run_names_across_inputs(pool, &profiles->runs);
    symbols_seal(profiles->symbols);
    pool_free(assembly->scratch);
}

ovdiff_profiles *read_arguments(const struct argument *arguments, size_t count,
                                const ovdiff_options *options, ovdiff_error *error)
{
    struct assembly assembly = {
        .arguments = arguments, .count = count, .options = options_or_defaults(options)};
    return pool_build(assemble, &assembly, error) ? assembly.profiles : NULL;
}
