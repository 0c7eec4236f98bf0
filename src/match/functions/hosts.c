#include "match/functions/hosts.h"

#include "match/functions/guests.h"

enum {
    LINE_SLACK = 3,
    MOST_GUESTS = 1024 /* in one host; with more, its places are left alone */
};

/* The part of a function's cost that counts as next to nothing. */
static const double negligible = 0.02;
/* How far the shares of a guest and of its host may differ, if they are one cost. */
static const double share_factor = 4;

/* What the runs show about one guest in one host. */
struct guest_evidence {
    double guest_share, host_share; /* the largest in any profile */
    double host_beside_guest;       /* the host's largest share where the guest has one too */
};

struct charger {
    struct pool *pool;
    const struct symbols *symbols;
    struct functions *functions;
    struct map files;
    double *shares; /* by function, in the profile at hand */
    /* For the edition at hand. */
    guest_list guests;
    struct map first_guest; /* by host */
    struct guest_evidence *evidence;
};

static uint32_t compiled_function(const struct charger *charger, uint32_t symbol)
{
    return charger->functions->of_symbol[symbols_whole(charger->symbols, symbol)];
}

static void gather_evidence(struct charger *charger, const struct profile *profile)
{
    double *shares = charger->shares;
    for (size_t row = 0; row < profile->symbols.count; row++)
        shares[compiled_function(charger, profile->symbols.at[row])] += row_share(profile, row);
    for (size_t i = 0; i < charger->guests.count; i++) {
        struct guest_evidence *evidence = &charger->evidence[i];
        double guest = shares[charger->guests.at[i].function];
        double host = shares[charger->guests.at[i].host];
        evidence->guest_share = fmax(evidence->guest_share, guest);
        evidence->host_share = fmax(evidence->host_share, host);
        evidence->host_beside_guest = fmax(evidence->host_beside_guest, guest > 0 ? host : 0);
    }
    VEC_EACH (symbol, profile->symbols)
        shares[compiled_function(charger, *symbol)] = 0;
}

/* The smallest guest that has all of the place's lines, unless another is as small. */
static uint32_t find_holder(struct charger *charger, const struct place *place, size_t first,
                            size_t end)
{
    line_set all = {0};
    line_set_add(charger->pool, &all, &charger->files, ranges_of(place));
    line_set_tidy(&all);
    line_set own = line_set_without_headers(charger->pool, &all);
    const struct guest *holder = NULL;
    for (size_t i = first; own.count && i < end; i++) {
        const struct guest *guest = &charger->guests.at[i];
        if (line_set_outside(&own, guest->lines, LINE_SLACK) ||
            line_set_outside(&own, guest->lines, 0) == line_set_size(&own))
            continue;
        if (holder)
            return guest->size == holder->size ? NO_INDEX : holder->function;
        holder = guest;
    }
    return holder ? holder->function : NO_INDEX;
}

/* The guest that accounts for all of the host's cost, if there is exactly one. */
static uint32_t find_sole_guest(const struct charger *charger, size_t first, size_t end)
{
    uint32_t sole = NO_INDEX;
    for (size_t i = first; i < end; i++) {
        const struct guest_evidence *evidence = &charger->evidence[i];
        if (evidence->guest_share < negligible * evidence->host_share)
            continue;
        if (sole != NO_INDEX || evidence->host_beside_guest > negligible * evidence->guest_share ||
            evidence->guest_share * share_factor < evidence->host_share)
            return NO_INDEX;
        sole = charger->guests.at[i].function;
    }
    return sole;
}

static void charge_place(struct charger *charger, uint32_t index)
{
    uint32_t host = compiled_function(charger, index);
    size_t first = map_get(&charger->first_guest, key_number(host)), end = first;
    if (first == NO_INDEX || charger->functions->of_symbol[index] != host)
        return;
    while (end < charger->guests.count && charger->guests.at[end].host == host)
        if (++end - first > MOST_GUESTS)
            return;
    const struct place *place = charger->symbols->list.at[index].place;
    uint32_t guest = place->loop || charger->functions->list.at[host].is_orphan
                         ? find_holder(charger, place, first, end)
                         : find_sole_guest(charger, first, end);
    if (guest != NO_INDEX)
        charger->functions->of_symbol[index] = guest;
}

static void charge_edition(struct charger *charger, const struct edition *edition)
{
    struct pool *pool = charger->pool;
    charger->guests = guests_find(pool, edition, charger->functions);
    if (!charger->guests.count)
        return;
    charger->evidence = POOL_ARRAY(pool, struct guest_evidence, charger->guests.count);
    for (size_t i = 0; i < charger->guests.count; i++)
        map_insert(pool, &charger->first_guest, key_number(charger->guests.at[i].host), i);
    VEC_EACH (run, edition->runs)
        VEC_EACH (profile, (*run)->repeats)
            gather_evidence(charger, *profile);
    struct map seen = {0};
    VEC_EACH (run, edition->runs)
        VEC_EACH (profile, (*run)->repeats)
            VEC_EACH (symbol, (*profile)->symbols)
                if (has_ranges(&charger->symbols->list.at[*symbol]) &&
                    map_add(pool, &seen, key_number(*symbol)))
                    charge_place(charger, *symbol);
    map_clear(pool, &seen);
    map_clear(pool, &charger->first_guest);
}

void charge_hosted_ranges(struct pool *scratch, const struct run_set *set,
                          struct functions *functions)
{
    struct charger charger = {.pool = scratch,
                              .symbols = set->symbols,
                              .functions = functions,
                              .shares = POOL_ARRAY(scratch, double, functions->list.count)};
    edition_list editions = editions_find(scratch, set, functions, &charger.files);
    VEC_EACH (edition, editions)
        charge_edition(&charger, edition);
}
