#include "assemble/collection.h"

#include "assemble/run_names.h"
#include "assemble/timings.h"
#include "assemble/trim.h"
#include "base/limits.h"
#include "base/secrets.h"
#include "base/text.h"
#include "model/sum.h"

/* A run that is still being put together. The collection has one for each of its runs. */
struct draft {
    uint32_t input;  /* This indexes `unnamed_inputs`, or is NO_INDEX if the input has a NAME. */
    struct sum *sum; /* It is NULL unless the run is a sum of parts. */
    size_t parts, processes; /* Several parts may come from one process. */
};

struct collection {
    ovdiff_profiles *profiles;
    struct pool *scratch;
    const ovdiff_options *options;
    struct map by_name;  /* It finds the runs of inputs that have a NAME. */
    struct map by_files; /* It finds those inputs in `named_inputs`, by NAME and files. */
    string_list named_inputs, unnamed_inputs;
    VEC(struct draft) drafts;
    const char *first_input, *first_fragment;
};

struct collection *collection_new(ovdiff_profiles *profiles, struct pool *scratch,
                                  const ovdiff_options *options)
{
    struct collection *collection = POOL_NEW(scratch, struct collection);
    *collection = (struct collection){.profiles = profiles, .scratch = scratch, .options = options};
    return collection;
}

static int by_identity(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct file_id));
}

void collection_add_files(struct collection *collection, const struct opened_files *files,
                          const char *path, const char *name)
{
    struct opened_files *all = opened_files_of(collection->profiles->pool);
    size_t first = all->ids.count;
    VEC_SORT(files->ids, by_identity);
    VEC_EACH (id, files->ids)
        if (id == files->ids.at || by_identity(id, id - 1))
            VEC_PUSH(all->pool, all->ids, *id);
    if (!name || first == all->ids.count)
        return;
    struct span ids = span_between((const char *)(all->ids.at + first),
                                   (const char *)(all->ids.at + all->ids.count));
    uint32_t earlier = *map_insert(collection->scratch, &collection->by_files,
                                   key_texts(span_of(name), ids), collection->named_inputs.count);
    if (earlier == collection->named_inputs.count) {
        VEC_PUSH(collection->scratch, collection->named_inputs, path);
        return;
    }
    const char *other = collection->named_inputs.at[earlier];
    bool same_path = !strcmp(path, other);
    pool_fail(collection->scratch, OVDIFF_ERROR_INPUT,
              "%s: it is given twice for %s%s%s, and would count as two %s", path, name,
              same_path ? "" : ", first as ", same_path ? "" : other,
              collection->options->sum ? "parts" : "repeats");
}

static void share_symbols(ovdiff_profiles *profiles, struct reading *reading)
{
    const struct symbols *own = reading->symbols;
    if (!profiles->symbols) {
        pool_adopt(profiles->pool, own->pool);
        profiles->symbols = reading->symbols;
        return;
    }
    const uint32_t *shared = symbols_import(profiles->symbols, own, reading->scratch);
    VEC_EACH (run, reading->runs) {
        VEC_EACH (profile, run->repeats) {
            VEC_EACH (symbol, (*profile)->symbols)
                *symbol = shared[*symbol];
            VEC_EACH (frame, (*profile)->calls.frames)
                *frame = shared[*frame];
        }
    }
}

/* Returns the index of the run that `incoming` belongs to. Only a NAME can make it an old one. */
static size_t place_run(struct collection *collection, const struct run *incoming, const char *name)
{
    const ovdiff_options *options = collection->options;
    struct pool *pool = collection->profiles->pool;
    run_list *runs = &collection->profiles->runs;
    size_t at = runs->count, limit = options->history ? LIMIT_HISTORY_RUNS : LIMIT_RUNS;
    if (name)
        at = *map_insert(collection->scratch, &collection->by_name,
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
                          .is_timing = incoming->is_timing,
                          .baseline_claim =
                              collection->first_input ? CLAIM_NONE : incoming->baseline_claim});
    parameters_copy(pool, &VEC_LAST(*runs).parameters, &incoming->parameters);
    struct draft draft = {.input =
                              name ? NO_INDEX : (uint32_t)collection->unnamed_inputs.count - 1};
    if (name && options->sum)
        draft.sum =
            sum_new(collection->scratch, collection->profiles->symbols, options->keeps_paths);
    VEC_PUSH(collection->scratch, collection->drafts, draft);
    return at;
}

/* A failed repeat counts nothing, and one with no rows is a wall time alone. */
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

static void add_repeats(const struct collection *collection, struct run *run,
                        const struct run *incoming)
{
    struct pool *pool = collection->profiles->pool;
    VEC_EACH (repeat, incoming->repeats) {
        struct profile *profile = *repeat;
        if (run->repeats.count == LIMIT_REPEATS)
            pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: %s has more repeats than the limit of %d",
                      incoming->origin, run->label, LIMIT_REPEATS);
        if (collection->options->history)
            profile = profile_trimmed(pool, collection->profiles->symbols, profile);
        check_unit(run, profile, incoming->origin);
        if (run->naming == NAMED_BY_USER && !profile->facts[FACT_INPUT])
            profile_set_fact(profile, FACT_INPUT, span_of(incoming->origin));
        VEC_PUSH(pool, run->repeats, profile);
    }
}

static void mask_parameters(struct reading *reading)
{
    VEC_EACH (run, reading->runs)
        VEC_EACH (parameter, run->parameters)
            parameter->value = secret_is_named(span_of(parameter->name))
                                   ? SECRET_MASK
                                   : secrets_mask(reading->scratch, span_of(parameter->value));
}

/* Sets the names that one input decides. A campaign that has no name yet gets it at the end. */
static void name_runs(struct reading *reading, const char *name)
{
    struct pool *pool = reading->scratch;
    bool has_several = reading->runs.count > 1;
    run_names_within_input(pool, &reading->runs);
    VEC_EACH (run, reading->runs) {
        run->is_alone = !has_several && !run->campaign;
        /* A saved result keeps its campaigns, unless it is a point of a history. */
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
 * Refuses to compare the profile of one thread with that of another thread, or of a whole process.
 */
static void check_fragment(struct collection *collection, const struct reading *reading)
{
    const char *fragment = reading->is_summed ? NULL : reading->fragment;
    if (!collection->first_input) {
        collection->first_input = text_keep(collection->scratch, span_of(reading->path));
        collection->first_fragment = text_keep(collection->scratch, span_of(fragment));
    } else if (text_order(fragment, collection->first_fragment)) {
        pool_fail(collection->scratch, OVDIFF_ERROR_INPUT,
                  "%s: it holds only %s of a run, unlike %s; add up all of the run's files, as in "
                  "--sum 'NAME=callgrind.out.1234*'",
                  fragment ? reading->path : collection->first_input,
                  fragment ? fragment : collection->first_fragment,
                  fragment ? collection->first_input : reading->path);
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

void collection_add(struct collection *collection, struct reading *reading, const char *name)
{
    ovdiff_profiles *profiles = collection->profiles;
    share_symbols(profiles, reading);
    /* A QaaS directory holds both profiles and their timings. */
    timings_join(reading->scratch, &reading->runs);
    mask_parameters(reading);
    name_runs(reading, name);
    if (!name)
        VEC_PUSH(collection->scratch, collection->unnamed_inputs,
                 text_keep(collection->scratch, span_of(reading->path)));
    VEC_EACH (run, reading->runs) {
        size_t at = place_run(collection, run, name);
        if (reading->is_summed)
            add_part(&collection->drafts.at[at], reading, run);
        else
            add_repeats(collection, &profiles->runs.at[at], run);
    }
    check_fragment(collection, reading);
    /* Sums and the points of a history have copied all that they need. */
    if (!reading->is_summed && !collection->options->history)
        pool_adopt(profiles->pool, reading->kept);
}

static struct profile *finish_sum(struct pool *pool, const struct draft *draft)
{
    struct profile *whole = profile_new(pool);
    sum_finish(draft->sum, whole);
    /* The threads and dumps of one process add up to a plain profile of it. */
    if (draft->processes == 1 && draft->parts > 1)
        for (enum figure figure = FIGURE_PARTS; figure <= FIGURE_LARGEST_PART; figure++)
            whole->figures[figure] = ABSENT;
    return whole;
}

void collection_finish(struct collection *collection)
{
    ovdiff_profiles *profiles = collection->profiles;
    if (collection->options->sum && !collection->by_name.count)
        pool_fail(profiles->pool, OVDIFF_ERROR_OPTION,
                  "--sum adds inputs that have the same name, as in 'job=parts/*.json'");
    const char **campaigns = run_names_of_inputs(profiles->pool, &collection->unnamed_inputs);
    for (size_t i = 0; i < profiles->runs.count; i++) {
        const struct draft *draft = &collection->drafts.at[i];
        struct run *run = &profiles->runs.at[i];
        if (draft->sum)
            VEC_PUSH(profiles->pool, run->repeats, finish_sum(profiles->pool, draft));
        if (!run->campaign)
            run->campaign = campaigns[draft->input];
    }
    timings_join(collection->scratch, &profiles->runs);
    timings_name_lone(collection->scratch, &profiles->runs);
    run_names_settle(profiles->pool, &profiles->runs);
    symbols_seal(profiles->symbols);
}
