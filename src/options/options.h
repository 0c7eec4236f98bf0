/*
 * The options hold what the user asked for. Each stage of the library reads the fields that concern
 * it.
 */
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
    RANK_BY_DEFAULT, /* Runs are ranked by wall time if all have one, or else by profiled cost. */
    RANK_BY_WALL,
    RANK_BY_CPU
};

/*
 * A rule, written REGEX=NAME, gives the functions that match the pattern a new name (--alias) or a
 * category (--category).
 */
struct rule {
    const regex_t *pattern;
    const char *name;
};

typedef VEC(struct rule) rule_list;

/* Holds a parameter's name and the values that -L gives it. */
struct value_list {
    const char *name;
    string_list values; /* The values are as typed, and need not be UTF-8. */
};

struct ovdiff_options {
    struct pool *pool;

    const char *event;
    const char *input_format; /* If no format is given, each input's content decides. */
    bool inclusive, sum, lockstep;
    bool keeps_paths; /* With `keeps_paths`, readers keep the call stacks. */
    ovdiff_progress *progress;
    void *progress_context;

    const char *names, *keep, *setup, *check;
    VEC(struct value_list) parameter_lists;
    string_list outputs; /* --record checks these report files before it measures. */
    /* Without --repeats this is 0, and precision or time ends the recording. */
    size_t repeats;
    double precision, max_seconds;

    const char *baseline, *function;
    string_list runs, by; /* Each use of --runs or --by adds one comma-separated list. */
    const char *scale;
    bool history; /* With --history, the inputs are points in time. */
    enum rank_by rank_by;
    enum grouping grouping;
    enum metric metric; /* Without --metric, NO_METRIC lets the comparison choose. */
    size_t top;         /* Without --top this is 0, and each table has its own default. */
    bool all, fail_on_regression;
    const regex_t *filter;
    rule_list aliases, categories;
    double threshold, function_threshold; /* A percentage that was not given is NaN. */
    double function_floor;

    /* The command line may hold secrets, so pass it to arguments_masked before showing it. */
    string_list arguments;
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
