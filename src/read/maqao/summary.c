#include "read/maqao/summary.h"

struct entry {
    const char *labels;
    enum figure figure, rounding;
    enum fact fact;
};

static const struct entry entries[] = {
    {"totaltimes time applicationtime", FIGURE_WALL_TIME, FIGURE_WALL_ROUNDING, FACT_COUNT},
    {"profiledtimes maxthreadactivetimes profiledtime", FIGURE_PROFILED_TIME,
     FIGURE_PROFILED_ROUNDING, FACT_COUNT},
    {"numberofthreadsobserved nbthreads", FIGURE_THREADS, FIGURE_COUNT, FACT_COUNT},
    {"numberofprocessesobserved numberprocesses", FIGURE_PROCESSES, FIGURE_COUNT, FACT_COUNT},
    {"machine hostname", FIGURE_COUNT, FIGURE_COUNT, FACT_HOST},
    {"modelname cpuimodelname", FIGURE_COUNT, FIGURE_COUNT, FACT_PROCESSOR},
    {"compilationflags", FIGURE_COUNT, FIGURE_COUNT, FACT_FLAGS},
};

static const struct entry *find_entry(struct span label)
{
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (title_is(label, entries[i].labels))
            return &entries[i];
    return NULL;
}

bool summary_knows(struct span label)
{
    return find_entry(label);
}

/* "+ MODULE: COMPILER -flag -flag", for each module with the hottest first. */
static void record_build(struct profile *profile, struct span text)
{
    const char *next = span_find(text, "\\n");
    text = next ? span_between(text.at, next) : span_take(&text, '\n');
    const char *colon = span_find(text, ": "), *flag = span_find(text, " -");
    if (colon && (!flag || colon < flag))
        text = span_between(colon + 1, span_end(text));
    if (!flag || span_starts(span_trim(text), "N/A"))
        return;
    struct span compiler = span_between(text.at, flag), flags = span_between(flag, span_end(text));
    /* flang quotes its command line. */
    if (span_find_char(compiler, '\'')) {
        compiler = span_take(&compiler, '\'');
        flags = span_take(&flags, '\'');
    }
    profile_set_fact(profile, FACT_COMPILER, compiler);
    profile_set_fact(profile, FACT_FLAGS, flags);
}

void summary_record(struct profile *profile, const struct input *input, struct span label,
                    struct span value)
{
    const struct entry *entry = find_entry(label);
    if (!entry || cell_is_absent(value) || span_is_like(value, "Not Available"))
        return;
    if (entry->fact != FACT_COUNT) {
        if (entry->fact == FACT_FLAGS && !profile->facts[FACT_FLAGS])
            record_build(profile, value);
        else if (!profile->facts[entry->fact])
            profile_set_fact(profile, entry->fact, value);
    } else if (!is_known(profile->figures[entry->figure])) {
        struct number_style style = {0};
        bool is_count = entry->rounding == FIGURE_COUNT;
        profile->figures[entry->figure] = cell_number(input, &style, value, is_count);
        if (!is_count)
            profile->figures[entry->rounding] = number_style_rounding(&style);
    }
}
