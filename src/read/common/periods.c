#include "read/common/periods.h"

/* Absurd samples are rare, weigh much, and have 64 times the period of all the others or more. */
static const double rare_share = 0.01, heavy_share = 0.1, fewest_others = 10;
static const int gap_in_buckets = 7;

void periods_add(struct periods *periods, struct period_sample sample)
{
    int bucket = sample.period >= 1 ? ilogb(sample.period) : 0;
    periods->buckets[bucket].samples++;
    periods->buckets[bucket].weight += sample.period;
    if (sample.period > periods->largest.period)
        periods->largest = sample;
}

void periods_merge(struct periods *whole, const struct periods *part, struct period_sample largest)
{
    for (int i = 0; i < PERIOD_BUCKETS; i++) {
        whole->buckets[i].samples += part->buckets[i].samples;
        whole->buckets[i].weight += part->buckets[i].weight;
    }
    if (largest.period > whole->largest.period)
        whole->largest = largest;
}

void periods_remark(const struct periods *periods, const struct symbols *symbols,
                    struct profile *profile)
{
    double samples = 0, weight = 0, samples_below = 0, weight_below = 0;
    for (int i = 0; i < PERIOD_BUCKETS; i++) {
        samples += periods->buckets[i].samples;
        weight += periods->buckets[i].weight;
    }
    for (int i = 0, below = 0; i < PERIOD_BUCKETS; i++) {
        if (periods->buckets[i].samples == 0)
            continue;
        double count = samples - samples_below, share = 1 - weight_below / weight;
        if (i - below >= gap_in_buckets && samples_below >= fewest_others &&
            count <= fmax(1, rare_share * samples) && share >= heavy_share) {
            const struct period_sample *largest = &periods->largest;
            ADD_REMARK(profile, "absurd_periods", number_value("samples", count),
                       number_value("share_pct", 100 * share),
                       number_value("line", (double)largest->line),
                       text_value("function", symbols->list.at[largest->symbol].name),
                       number_value("period", largest->period),
                       number_value("usual_period", nearbyint(weight_below / samples_below)));
            return;
        }
        samples_below += periods->buckets[i].samples;
        weight_below += periods->buckets[i].weight;
        below = i;
    }
}
