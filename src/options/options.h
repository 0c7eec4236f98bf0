/* What the user asked for. Each stage reads its own fields. */
#pragma once

#include "base/number.h"
#include "base/vec.h"
#include "model/metrics.h"

#include <regex.h>

enum grouping {
    GROUP_FUNCTION,
    GROUP_SYMBOL,
    GROUP_SOURCE,
    GROUP_MODULE,
    GROUP_CATEGORY,
    GROUP_LOOP,
    GROUP_LINE,
    GROUPING_COUNT
};

extern const char *const grouping_names[GROUPING_COUNT];

enum rank_by {
    RANK_BY_DEFAULT, /* The clock ranks if all runs have it, and else their own totals. */
    RANK_BY_WALL,
    RANK_BY_CPU
};

/* What matches the pattern gets the name. The user writes it as REGEX=NAME. */
struct rule {
    const regex_t *pattern;
    const char *name;
};

typedef VEC(struct rule) rule_list;

/* A parameter and the values that -L gives it. */
struct value_list {
    const char *name;
    string_list values; /* They are as typed, and need not be UTF-8. */
};

struct ovdiff_options {
    struct pool *pool;

    const char *event;
    const char *input_format; /* NULL leaves the choice to the content. */
    bool inclusive, sum, lockstep;
    bool keeps_paths; /* Readers then keep a call tree. */
    ovdiff_progress *progress;
    void *progress_context;

    const char *names, *keep, *setup, *check;
    VEC(struct value_list) parameter_lists;
    string_list outputs; /* The report will go to these files. */
    size_t repeats;      /* It is 0 if it was not given. */
    double precision, max_seconds;

    const char *baseline, *function;
    string_list runs, by; /* Each item is a list with commas. */
    const char *scale;
    bool history; /* The inputs are points in time. */
    enum rank_by rank_by;
    enum grouping grouping;
    enum metric metric; /* NO_METRIC leaves the choice to the comparison. */
    size_t top;         /* It is 0 if it was not given. */
    bool all, fail_on_regression;
    const regex_t *filter;
    rule_list aliases, categories;
    double threshold, function_threshold; /* Each is a percentage, or NaN if it was not given. */
    double function_floor;

    string_list arguments;        /* The page shows these words as the command that made it. */
    string_list secret_arguments; /* These are the words that were masked, as they were typed. */
    size_t width;
    bool color;
};

const ovdiff_options *options_or_defaults(const ovdiff_options *options);

static inline bool pattern_matches(const regex_t *pattern, const char *text)
{
    return text && !regexec(pattern, text, 0, NULL, 0);
}

static inline bool options_have_gate(const ovdiff_options *options)
{
    return options->fail_on_regression || is_known(options->function_threshold);
}
