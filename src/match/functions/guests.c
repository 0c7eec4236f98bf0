#include "match/functions/guests.h"

enum {
    NEAR_LINES = 3, /* compilers differ by this much on the line of one statement */
    FAR_LINES = 20, /* more than a function's head, which an inlined copy lacks */
    MOST_RUNS_SEARCHED = 1024
};

/* A run of lines in the index of all outlines. */
struct indexed_run {
    struct line_run lines;
    uint64_t reach; /* the last line of it or of any before it */
    uint32_t outline;
};

struct guest_search {
    struct pool *pool;
    const struct edition *edition;
    const struct functions *functions;
    line_set *own; /* beside the outlines: their lines outside headers */
    VEC(struct indexed_run) index;
    guest_list guests;
};

static int by_first_line(const void *a, const void *b)
{
    return ORDER(((const struct indexed_run *)a)->lines.first,
                 ((const struct indexed_run *)b)->lines.first);
}

static void build_index(struct guest_search *search)
{
    for (uint32_t i = 0; i < search->edition->outlines.count; i++) {
        const struct outline *outline = &search->edition->outlines.at[i];
        if (outline->was_edited || !outline->is_whole)
            continue;
        search->own[i] = line_set_without_headers(search->pool, &outline->lines);
        VEC_EACH (run, outline->lines)
            VEC_PUSH(search->pool, search->index, (struct indexed_run){*run, 0, i});
    }
    VEC_SORT(search->index, by_first_line);
    uint64_t reach = 0;
    VEC_EACH (run, search->index)
        run->reach = reach = run->lines.last > reach ? run->lines.last : reach;
}

static bool covers(const line_set *host, const line_set *guest)
{
    uint64_t size = line_set_size(guest);
    return 10 * line_set_outside(guest, host, NEAR_LINES) <= 4 * size &&
           20 * line_set_outside(guest, host, FAR_LINES) <= size;
}

/* Inlined code has its own place in the file. Lines in the midst of a function are its own. */
static bool surrounds(const line_set *host, const line_set *guest)
{
    size_t at = line_set_find(host, VEC_LAST(*guest).last + NEAR_LINES);
    return at < host->count && host->at[at].first + NEAR_LINES <= guest->at->first;
}

/* Both have the shared lines. The host is the one that clearly has more besides. */
static bool is_inlined(const struct guest_search *search, uint32_t guest, uint32_t host)
{
    const line_set *all_guest = &search->edition->outlines.at[guest].lines;
    const line_set *all_host = &search->edition->outlines.at[host].lines;
    const line_set *own_guest = &search->own[guest], *own_host = &search->own[host];
    return !surrounds(all_host, own_guest) &&
           (line_set_outside(own_host, all_guest, FAR_LINES) >
                4 * line_set_outside(own_guest, all_host, FAR_LINES) ||
            line_set_outside(own_host, all_guest, NEAR_LINES) >
                4 * line_set_outside(own_guest, all_host, NEAR_LINES) + 2);
}

static void try_pair(struct guest_search *search, uint32_t inner, uint32_t outer)
{
    const struct outline *small = &search->edition->outlines.at[inner];
    const struct outline *large = &search->edition->outlines.at[outer];
    const struct function *functions = search->functions->list.at;
    if (functions[large->function].is_orphan || !covers(&large->lines, &search->own[inner]))
        return;
    /* A region with no name belongs to the function that has its lines, not the other way round. */
    if (functions[small->function].is_orphan)
        VEC_PUSH(search->pool, search->guests,
                 (struct guest){large->function, small->function, &small->lines,
                                line_set_size(&large->lines)});
    else if (is_inlined(search, inner, outer))
        VEC_PUSH(search->pool, search->guests,
                 (struct guest){small->function, large->function, &small->lines,
                                line_set_size(&search->own[inner])});
}

/* A host must have some of the guest's longest run. `tried` is by outline. */
static void find_hosts(struct guest_search *search, uint32_t guest, uint32_t *tried)
{
    const struct line_run *longest = search->own[guest].at;
    VEC_EACH (run, search->own[guest])
        longest = run->last - run->first > longest->last - longest->first ? run : longest;
    const struct indexed_run *runs = search->index.at;
    size_t low = 0, high = search->index.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (runs[middle].reach < longest->first)
            low = middle + 1;
        else
            high = middle;
    }
    tried[guest] = guest + 1;
    for (size_t i = low; i < search->index.count && i < low + MOST_RUNS_SEARCHED &&
                         runs[i].lines.first <= longest->last;
         i++) {
        if (runs[i].lines.last >= longest->first && tried[runs[i].outline] != guest + 1) {
            tried[runs[i].outline] = guest + 1;
            try_pair(search, guest, runs[i].outline);
        }
    }
}

static int by_host_and_size(const void *first, const void *second)
{
    const struct guest *a = first, *b = second;
    return a->host != b->host ? ORDER(a->host, b->host) : ORDER(a->size, b->size);
}

guest_list guests_find(struct pool *pool, const struct edition *edition,
                       const struct functions *functions)
{
    size_t count = edition->outlines.count;
    struct guest_search search = {.pool = pool,
                                  .edition = edition,
                                  .functions = functions,
                                  .own = POOL_ARRAY(pool, line_set, count)};
    uint32_t *tried = POOL_ARRAY(pool, uint32_t, count);
    build_index(&search);
    for (uint32_t i = 0; i < count; i++)
        if (search.own[i].count)
            find_hosts(&search, i, tried);
    VEC_SORT(search.guests, by_host_and_size);
    return search.guests;
}
