#include "read/reading.h"

#include "base/limits.h"
#include "base/secrets.h"

struct profile *reading_add_repeat(struct reading *reading, struct run *run)
{
    if (run->repeats.count == LIMIT_REPEATS)
        pool_fail(reading->kept, OVDIFF_ERROR_INPUT, "%s: it has more repeats than the limit of %d",
                  reading->path, LIMIT_REPEATS);
    VEC_PUSH(reading->kept, run->repeats, profile_new(reading->kept));
    return VEC_LAST(run->repeats);
}

struct profile *reading_add_run(struct reading *reading, struct span label)
{
    if (reading->runs.count == LIMIT_RUNS)
        pool_fail(reading->kept, OVDIFF_ERROR_INPUT, "%s: it has more runs than the limit of %d",
                  reading->path, LIMIT_RUNS);
    const char *origin = text_keep(reading->kept, span_of(reading->path));
    VEC_PUSH(reading->kept, reading->runs,
             (struct run){.label = label.length ? text_keep(reading->kept, label) : origin,
                          .origin = origin});
    return reading_add_repeat(reading, &VEC_LAST(reading->runs));
}

struct profile *reading_add_timing(struct reading *reading, struct run *run, struct span command,
                                   double seconds)
{
    if (run) {
        reading_add_repeat(reading, run);
    } else {
        reading_add_run(reading, span_of(secrets_mask(reading->scratch, command)));
        run = &VEC_LAST(reading->runs);
        run->is_timing = true;
        run->naming = NAMED_BY_LABEL;
    }
    struct profile *profile = VEC_LAST(run->repeats);
    profile->figures[FIGURE_WALL_TIME] = round_places(seconds, 12);
    profile->traits[TRAIT_TRUNCATED] = true;
    return profile;
}

void reading_set_parameter(struct reading *reading, struct run *run, const char *name,
                           struct span value)
{
    if (value.length)
        parameters_set(reading->kept, &run->parameters, span_of(name), value);
}

static uint32_t within_limit(const struct input *input, uint32_t symbol)
{
    if (symbol >= LIMIT_SYMBOLS)
        input_fail(input, "there are more symbols than the limit of %d", LIMIT_SYMBOLS);
    return symbol;
}

uint32_t reading_place(struct reading *reading, const struct input *input,
                       const struct place *place)
{
    return within_limit(input, symbols_add_place(reading->symbols, place));
}

uint32_t reading_symbol(struct reading *reading, const struct input *input, struct span name,
                        struct span module, struct span source)
{
    if (!name.length)
        input_fail(input, "a function has no name");
    if (name.length + module.length + source.length > LIMIT_NAME_MIB * MEBIBYTE)
        input_fail(input, "a name is longer than the limit of %d MiB", LIMIT_NAME_MIB);
    struct symbols *symbols = reading->symbols;
    uint32_t symbol = (reading->lists_symbols_once ? symbols_append : symbols_add)(
        symbols, name, symbols_module(symbols, module), source);
    return within_limit(input, symbol);
}

bool reading_check_shares(const struct reading *reading, double listed_pct, double rounding_pct)
{
    const double well_over_pct = 110, binary_noise_pct = 0.001;
    if (listed_pct - rounding_pct > well_over_pct)
        pool_fail(reading->scratch, OVDIFF_ERROR_INPUT,
                  "%s: its rows add up to %.0f%% of the total, so some are counted twice or "
                  "include their callees",
                  reading->path, listed_pct);
    return listed_pct + rounding_pct + binary_noise_pct < 100;
}

struct input *reading_watch(const struct reading *reading, struct input *input)
{
    if (reading->reports_progress) {
        input->progress = reading->options->progress;
        input->progress_context = reading->options->progress_context;
    }
    return input;
}
