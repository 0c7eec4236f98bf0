#include "match/loops/editions.h"

enum {
    EDGE_SLACK = 4,         /* lines by which compilers differ on where a range starts or ends */
    MOST_EDITIONS_TRIED = 8 /* for each run, so that a long history takes linear time */
};

/* The part of the cost that two runs share which must lie at the same lines. */
static const double least_agreement = 0.95;

static struct outline *outline_of(struct pool *pool, struct edition *edition, uint32_t function)
{
    uint32_t at =
        *map_insert(pool, &edition->by_function, key_number(function), edition->outlines.count);
    if (at == edition->outlines.count)
        VEC_PUSH(pool, edition->outlines, (struct outline){.function = function});
    return &edition->outlines.at[at];
}

static struct edition edition_of_run(struct pool *pool, const struct symbols *symbols,
                                     const struct run *run, const struct functions *functions,
                                     struct map *files)
{
    struct edition edition = {0};
    struct map seen = {0};
    VEC_PUSH(pool, edition.runs, run);
    VEC_EACH (profile, run->repeats) {
        for (size_t row = 0; row < (*profile)->symbols.count; row++) {
            uint32_t index = (*profile)->symbols.at[row];
            if (!has_ranges(&symbols->list.at[index]))
                continue;
            struct outline *outline = outline_of(pool, &edition, functions->of_symbol[index]);
            outline->share += row_share(*profile, row) / (double)run->repeats.count;
            outline->is_whole |= !symbols->list.at[index].place->loop;
            if (map_add(pool, &seen, key_number(index)))
                line_set_add(pool, &outline->lines, files,
                             ranges_of(symbols->list.at[index].place));
        }
    }
    map_clear(pool, &seen);
    VEC_EACH (outline, edition.outlines)
        line_set_tidy(&outline->lines);
    return edition;
}

/* Most starts and ends must agree. Headers are left out: an edit does not move them. */
static bool agree(struct pool *parent, const struct outline *first, const struct outline *second)
{
    struct pool *pool = pool_child(parent);
    line_set a = line_set_without_headers(pool, &first->lines);
    line_set b = line_set_without_headers(pool, &second->lines);
    bool agreed = line_set_aligned(&a, &b, EDGE_SLACK) > a.count ||
                  line_set_aligned(&b, &a, EDGE_SLACK) > b.count;
    pool_free(pool);
    return agreed;
}

static bool share_a_file(struct pool *parent, const struct edition *first,
                         const struct edition *second)
{
    struct pool *pool = pool_child(parent);
    struct map files = {0};
    VEC_EACH (outline, first->outlines)
        VEC_EACH (run, outline->lines)
            if (!run->in_header)
                map_add(pool, &files, key_number(line_run_file(run)));
    bool shared = false;
    VEC_EACH (outline, second->outlines)
        VEC_EACH (run, outline->lines)
            shared |= map_get(&files, key_number(line_run_file(run))) != NO_INDEX;
    pool_free(pool);
    return shared;
}

/* Inlining can leave two runs with no function in common, and then nothing speaks of an edit. */
static bool have_one_source(struct pool *pool, const struct edition *edition,
                            const struct edition *other)
{
    double shared = 0, agreed = 0;
    VEC_EACH (outline, other->outlines) {
        uint32_t at = map_get(&edition->by_function, key_number(outline->function));
        if (at == NO_INDEX || !outline->is_whole || !edition->outlines.at[at].is_whole)
            continue;
        double share = fmin(outline->share, edition->outlines.at[at].share);
        shared += share;
        agreed += agree(pool, outline, &edition->outlines.at[at]) ? share : 0;
    }
    return shared > 0 ? agreed >= least_agreement * shared : share_a_file(pool, edition, other);
}

static void merge(struct pool *pool, struct edition *edition, const struct edition *other)
{
    VEC_PUSH(pool, edition->runs, other->runs.at[0]);
    VEC_EACH (added, other->outlines) {
        struct outline *outline = outline_of(pool, edition, added->function);
        outline->was_edited |= outline->is_whole && added->is_whole && !agree(pool, outline, added);
        outline->is_whole |= added->is_whole;
        outline->share = fmax(outline->share, added->share);
        VEC_EACH (run, added->lines)
            VEC_PUSH(pool, outline->lines, *run);
        line_set_tidy(&outline->lines);
    }
}

/* Adds the run to the first of the latest editions that it fits, or to a new one. Returns which. */
static size_t find_home(struct pool *pool, edition_list *editions, const struct edition *own)
{
    size_t at = editions->count > MOST_EDITIONS_TRIED ? editions->count - MOST_EDITIONS_TRIED : 0;
    while (at < editions->count && !have_one_source(pool, &editions->at[at], own))
        at++;
    VEC_EXTEND(pool, *editions, at + 1);
    merge(pool, &editions->at[at], own);
    return at;
}

edition_list editions_find(struct pool *pool, const struct run_set *set,
                           const struct functions *functions, struct map *files)
{
    edition_list editions = {0}, singles = {0};
    run_order order = runs_by_name(pool, set);
    VEC_EACH (run, order) {
        struct edition own = edition_of_run(pool, set->symbols, *run, functions, files);
        if (own.outlines.count)
            VEC_PUSH(pool, singles, own);
    }
    size_t *homes = POOL_ARRAY(pool, size_t, singles.count);
    for (size_t i = 0; i < singles.count; i++)
        homes[i] = find_home(pool, &editions, &singles.at[i]);
    /* A run that lacks the functions in which two editions differ could be of either. */
    for (size_t i = 0; i < singles.count; i++)
        for (size_t at = homes[i] + 1; at < editions.count && at <= homes[i] + MOST_EDITIONS_TRIED;
             at++)
            if (have_one_source(pool, &editions.at[at], &singles.at[i]))
                merge(pool, &editions.at[at], &singles.at[i]);
    return editions;
}
