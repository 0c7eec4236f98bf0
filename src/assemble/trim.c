#include "assemble/trim.h"

/* A symbol under this share cannot explain a step, and at most 2,000 are over it. */
static const double least_share_pct = 0.05;

struct profile *profile_trimmed(struct pool *pool, const struct symbols *symbols,
                                const struct profile *profile)
{
    struct profile *copy = profile_new(pool);
    profile_copy_totals(copy, profile);
    struct pool *scratch = pool_child(pool);
    struct map by_symbol = {0};
    double *shares = POOL_ARRAY(scratch, double, profile->symbols.count);
    uint32_t *first_row = POOL_ARRAY(scratch, uint32_t, profile->symbols.count);
    for (size_t row = 0; row < profile->symbols.count; row++) {
        first_row[row] = *map_insert(
            scratch, &by_symbol, key_number(symbols_whole(symbols, profile->symbols.at[row])), row);
        shares[first_row[row]] += profile_value(profile, row, METRIC_COVERAGE);
    }
    for (size_t row = 0; row < profile->symbols.count; row++) {
        struct values values = profile_row(profile, row);
        if (!is_known(shares[first_row[row]]) || shares[first_row[row]] >= least_share_pct)
            profile_add_row(copy, profile->symbols.at[row], &values);
    }
    pool_free(scratch);
    return copy;
}
