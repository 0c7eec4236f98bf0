#include "assemble/collection.h"

#include "assemble/run_names.h"
#include "assemble/sum.h"
#include "assemble/timings.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/trim.h"

/* The runs of an input that has several and no NAME. Its own name waits for all the others'. */
struct unnamed_campaign {
    size_t first_run, run_count;
};

struct collection {
    ovdiff_profiles *profiles;
    struct pool *scratch;
    bool sum;
    const ovdiff_options *options; /* from the first reading */
    struct map by_name;            /* the runs of inputs with a NAME */
    struct map by_files;           /* those inputs, by their NAME and files */
    string_list paths;             /* what by_files points to */
    size_t inputs;
    VEC(struct unnamed_campaign) campaigns;
    string_list campaign_paths; /* beside those */
    VEC(struct sum *) sums;     /* beside the runs; NULL where a run is no sum */
};

struct collection *collection_new(ovdiff_profiles *profiles, struct pool *scratch, bool sum)
{
    struct collection *collection = POOL_NEW(scratch, struct collection);
    *collection = (struct collection){.profiles = profiles, .scratch = scratch, .sum = sum};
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
                                   key_texts(span_of(name), ids), collection->paths.count);
    if (earlier == collection->paths.count) {
        VEC_PUSH(collection->scratch, collection->paths, path);
        return;
    }
    const char *other = collection->paths.at[earlier];
    bool same_path = !strcmp(path, other);
    pool_fail(collection->scratch, OVDIFF_ERROR_INPUT,
              "%s: it is given twice for %s%s%s, and would count as two %s", path, name,
              same_path ? "" : ", first as ", same_path ? "" : other,
              collection->sum ? "parts" : "repeats");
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

/* The run that `incoming` belongs to, which is a new one unless it has a NAME seen before. */
static size_t place_run(struct collection *collection, const struct run *incoming,
                        const char *label, const char *name)
{
    struct pool *pool = collection->profiles->pool;
    run_list *runs = &collection->profiles->runs;
    size_t at = runs->count;
    if (name)
        at = *map_insert(collection->scratch, &collection->by_name,
                         key_numbered(span_of(label), incoming->is_timing), at);
    if (at < runs->count)
        return at;
    if (at == LIMIT_RUNS)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: there are more runs than the limit of %d; %s",
                  incoming->origin, LIMIT_RUNS,
                  collection->options->history ? "give fewer points"
                                               : "are these parts for --sum?");
    VEC_PUSH(
        pool, *runs,
        (struct run){.label = pool_printf(pool, "%s", label),
                     .origin = pool_printf(pool, "%s", incoming->origin),
                     .given = name ? pool_printf(pool, "%s", name) : NULL,
                     .name_is_final = name || incoming->name_is_final,
                     .is_timing = incoming->is_timing,
                     .baseline_claim = collection->inputs ? CLAIM_NONE : incoming->baseline_claim,
                     .campaign = text_keep(pool, span_of(incoming->campaign)),
                     .build = text_keep(pool, span_of(incoming->build))});
    VEC_EACH (parameter, incoming->parameters)
        parameters_set(pool, &VEC_LAST(*runs).parameters, span_of(parameter->name),
                       span_of(parameter->value));
    VEC_PUSH(collection->scratch, collection->sums,
             name && collection->sum ? sum_new(collection->scratch) : NULL);
    if (VEC_LAST(collection->sums))
        sum_configure(VEC_LAST(collection->sums), collection->profiles->symbols,
                      collection->options->keeps_paths);
    return at;
}

static void add_repeats(struct pool *pool, struct run *run, const struct run *incoming)
{
    VEC_EACH (profile, incoming->repeats) {
        if (run->repeats.count == LIMIT_REPEATS)
            pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: %s has more repeats than the limit of %d",
                      incoming->origin, run->label, LIMIT_REPEATS);
        /* A repeat with no rows may be a timing alone. */
        if (run->repeats.count &&
            ((*profile)->symbols.count || !run->repeats.at[0]->symbols.count) && !run_failed(run) &&
            !(*profile)->traits[TRAIT_FAILED]) {
            const char *unit = profile_unit((*profile)->pool, *profile);
            const char *first = profile_unit((*profile)->pool, run->repeats.at[0]);
            if (strcmp(unit, first) != 0)
                pool_fail(pool, OVDIFF_ERROR_INPUT,
                          "%s: it counts %s, but the other repeats of %s count %s",
                          incoming->origin, unit, run->label, first);
        }
        if (run->given && !(*profile)->facts[FACT_INPUT])
            profile_set_fact(*profile, FACT_INPUT, span_of(incoming->origin));
        VEC_PUSH(pool, run->repeats, *profile);
    }
}

/* The run's own name within its input, or NULL if only the input's path names it. */
static const char *build_of(const struct reading *reading, const struct run *run)
{
    if (reading->runs.count > 1)
        return run->name;
    return run->name_is_final ? run->label : NULL;
}

static void mark_campaign(struct collection *collection, struct reading *reading, const char *name)
{
    VEC_EACH (run, reading->runs) {
        if (!run->campaign || reading->options->history) {
            run->campaign = name;
            run->build = build_of(reading, run);
        } else if (name) {
            run->campaign = pool_printf(reading->scratch, "%s/%s", name, run->campaign);
        }
    }
    if (name)
        return;
    struct pool *pool = collection->scratch;
    VEC_PUSH(pool, collection->campaigns,
             (struct unnamed_campaign){collection->profiles->runs.count, reading->runs.count});
    VEC_PUSH(pool, collection->campaign_paths, text_keep(pool, span_of(reading->path)));
}

static void name_campaigns(const struct collection *collection)
{
    ovdiff_profiles *profiles = collection->profiles;
    const char **names = run_names_of_inputs(collection->scratch, &collection->campaign_paths);
    VEC_EACH (campaign, collection->campaigns) {
        const char *name = text_keep(profiles->pool, span_of(*names++));
        struct run *first = &profiles->runs.at[campaign->first_run];
        for (struct run *run = first; run < first + campaign->run_count; run++)
            run->campaign = run->campaign ? run->campaign : name;
    }
}

void collection_add(struct collection *collection, struct reading *reading, const char *name)
{
    ovdiff_profiles *profiles = collection->profiles;
    collection->options = reading->options;
    bool is_point = reading->options->history;
    share_symbols(profiles, reading);
    bool prefixes = name && (reading->runs.count > 1 || reading->runs.at[0].is_timing);
    if (prefixes || reading->runs.count > 1)
        run_names_shorten(reading->scratch, reading->runs.at, reading->runs.count);
    if (reading->runs.count > 1 || is_point)
        mark_campaign(collection, reading, name);
    VEC_EACH (run, reading->runs) {
        const char *label = prefixes ? pool_printf(reading->scratch, "%s/%s", name, run->name)
                            : name   ? name
                                     : run->label;
        size_t at = place_run(collection, run, label, name);
        for (size_t i = 0; is_point && !collection->sums.at[at] && i < run->repeats.count; i++)
            run->repeats.at[i] =
                profile_trimmed(profiles->pool, profiles->symbols, run->repeats.at[i]);
        if (!collection->sums.at[at])
            add_repeats(profiles->pool, &profiles->runs.at[at], run);
        else if (run->repeats.count == 1)
            sum_add(collection->sums.at[at], run->repeats.at[0], run->origin);
        else
            pool_fail(profiles->pool, OVDIFF_ERROR_INPUT,
                      "%s: it holds repeats, which cannot be a part of a sum", run->origin);
    }
    if (!is_point && (!name || !collection->sum))
        pool_adopt(profiles->pool, reading->kept);
    collection->inputs++;
}

void collection_finish(struct collection *collection)
{
    ovdiff_profiles *profiles = collection->profiles;
    if (collection->sum && !collection->by_name.count)
        pool_fail(profiles->pool, OVDIFF_ERROR_OPTION,
                  "--sum adds inputs that have the same name, as in 'job=parts/*.json'");
    for (size_t i = 0; i < profiles->runs.count; i++) {
        if (collection->sums.at[i]) {
            struct profile *whole = profile_new(profiles->pool);
            sum_finish(collection->sums.at[i], whole);
            VEC_PUSH(profiles->pool, profiles->runs.at[i].repeats, whole);
        }
    }
    name_campaigns(collection);
    timings_join(collection->scratch, &profiles->runs);
    run_names_settle(profiles->pool, &profiles->runs);
    symbols_seal(profiles->symbols);
}
