/* What the user asked for. Each stage of the library reads the fields that concern it. */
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
    RANK_BY_DEFAULT, /* Wall time ranks if all runs have it, and otherwise their totals do. */
    RANK_BY_WALL,
    RANK_BY_CPU
};

/* A rule, written REGEX=NAME, gives the name to every function that matches the pattern. */
struct rule {
    const regex_t *pattern;
    const char *name;
};

typedef VEC(struct rule) rule_list;

/* A parameter and the values that -L gives it. */
struct value_list {
    const char *name;
    string_list values; /* The values are as typed, and need not be UTF-8. */
};

struct ovdiff_options {
    struct pool *pool;

    const char *event;
    const char *input_format; /* NULL leaves the choice to the content. */
    bool inclusive, sum, lockstep;
    bool keeps_paths; /* Readers must keep the call stacks. */
    ovdiff_progress *progress;
    void *progress_context;

    const char *names, *keep, *setup, *check;
    VEC(struct value_list) parameter_lists;
    string_list outputs; /* The report will go to these files. */
    size_t repeats;      /* Without --repeats this is 0. */
    double precision, max_seconds;

    const char *baseline, *function;
    string_list runs, by; /* Every use of the option adds one comma-separated list. */
    const char *scale;
    bool history; /* The inputs are points in time. */
    enum rank_by rank_by;
    enum grouping grouping;
    enum metric metric; /* NO_METRIC leaves the choice to the comparison. */
    size_t top;         /* Without --top this is 0. */
    bool all, fail_on_regression;
    const regex_t *filter;
    rule_list aliases, categories;
    double threshold, function_threshold; /* A percentage that was not given is NaN. */
    double function_floor;

    string_list arguments; /* The command line is as typed, so show only its arguments_masked. */
    size_t width;
    bool color;
};

const ovdiff_options *options_or_defaults(const ovdiff_options *options);
/* Returns the words of a command line as valid UTF-8, with their secrets masked. */
string_list arguments_masked(struct pool *pool, const string_list *words);

static inline bool pattern_matches(const regex_t *pattern, const char *text)
{
    return text && !regexec(pattern, text, 0, NULL, 0);
}

static inline bool options_have_gate(const ovdiff_options *options)
{
    return options->fail_on_regression || is_known(options->function_threshold);
}
