#include "read/perf/text.h"

#include "model/frames.h"

struct span perf_module(struct span printed)
{
    span_strip_suffix(&printed, " (deleted)");
    return span_starts(printed, "[") ? printed : span_base_name(printed);
}

const struct source *perf_source_line(struct symbols *symbols, struct span text)
{
    struct span rest = text;
    for (const char *colon; (colon = span_find_char(rest, ':'));) {
        rest = span_between(colon + 1, span_end(text));
        bool is_zero = span_first(rest) == '0';
        if (!span_strip_leading(&rest, is_digit) || (rest.length && !is_blank(rest.at[0])))
            continue;
        /* Where perf finds no line it prints "libc.so.6[9a2b0]", and " ABI:2" may follow that. */
        struct span file = span_between(text.at, colon);
        if (is_zero || !file.length || span_starts(file, "??") || span_ends(file, " ABI"))
            break;
        return symbols_source(symbols, span_base_name(span_between(text.at, rest.at)));
    }
    return NULL;
}

void losses_note(struct losses *losses, struct span text)
{
    /*
     * perf script shows a loss as "PERF_RECORD_LOST lost 120", PERF_RECORD_LOST_SAMPLES or
     * PERF_RECORD_THROTTLE.
     */
    for (struct span rest = text; (rest = span_after(rest, "PERF_RECORD_")).length;) {
        losses->is_throttled |= span_starts(rest, "THROTTLE");
        losses->has_loss |= span_starts(rest, "LOST");
        if (span_strip_prefix(&rest, "LOST lost "))
            losses->in_records += or_zero(number_parse(span_take_word(&rest)));
    }
    /* perf warns "Processed 512 events and lost 3 chunks!" or "... samples and lost 1.2%!". */
    for (struct span rest = text; (rest = span_after(rest, "Processed ")).length;) {
        double all = number_parse(span_take_word(&rest));
        losses->has_loss |= span_starts_like(rest, " events and lost ");
        if (span_strip_prefix(&rest, " samples and lost ")) {
            double lost = nearbyint(all * number_parse(span_take(&rest, '%')) / 100);
            losses->in_warning = larger(losses->in_warning, lost);
            losses->has_loss = true;
        }
    }
    text = span_after(text, "Total Lost Samples:");
    losses->in_header += or_zero(number_parse(span_take_word(&text)));
}

void losses_merge(struct losses *whole, const struct losses *part)
{
    whole->in_records += part->in_records;
    whole->in_header += part->in_header;
    whole->in_warning = fmax(whole->in_warning, part->in_warning);
    whole->has_loss |= part->has_loss;
    whole->is_throttled |= part->is_throttled;
}

void losses_describe(const struct losses *losses, struct profile *profile)
{
    double count = fmax(losses->in_records, fmax(losses->in_header, losses->in_warning));
    profile->figures[FIGURE_LOST_SAMPLES] = count > 0 ? count : ABSENT;
    profile->traits[TRAIT_UNDERCOUNTED] = losses->is_throttled || (losses->has_loss && count == 0);
    if (losses->is_throttled)
        ADD_REMARK(profile, "throttled", NO_VALUES);
}

void stack_order_check(const struct reading *reading, const struct profile *profile,
                       const char *advice)
{
    /* Functions such as _start have next to no self time, so much of it means reversed stacks. */
    const double implausible_pct = 20, fewest_frames_a_stack = 1.5;
    double in_entries = 0, inclusive = 0;
    const char *entry = NULL;
    for (size_t row = 0; row < profile->symbols.count; row++) {
        const struct symbol *symbol = &reading->symbols->list.at[profile->symbols.at[row]];
        double self = profile_value(profile, row, METRIC_COVERAGE);
        inclusive += symbol->place ? 0 : profile_value(profile, row, METRIC_INCLUSIVE);
        if (self > 0 && frame_starts_thread(symbol_name(symbol))) {
            in_entries += self;
            entry = symbol->name;
        }
    }
    if (in_entries >= implausible_pct && inclusive >= 100 * fewest_frames_a_stack)
        pool_fail(reading->scratch, OVDIFF_ERROR_INPUT,
                  "%s: its stacks are in reverse, with %s where the leaf should be; %s",
                  reading->path, entry, advice);
}
