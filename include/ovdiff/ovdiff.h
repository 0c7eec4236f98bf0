/*
 * libovdiff compares profiles: read inputs, compare them, then walk or write the result.
 *
 * The library holds no global state, never prints and never exits, and its results do not
 * depend on the locale. An object that is passed as const may be shared between threads.
 * Strings that it returns are UTF-8 and live as long as the object that they came from.
 */
#ifndef OVDIFF_H
#define OVDIFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OVDIFF_API __attribute__((visibility("default")))

/* Returns the library's version, such as "1.0.0". */
OVDIFF_API const char *ovdiff_version(void);

/* ---- Errors ---- */

typedef enum {
    OVDIFF_ERROR_OPTION = 1, /* An option or an argument is wrong. */
    OVDIFF_ERROR_INPUT,      /* An input is unreadable, damaged or past a limit. */
    OVDIFF_ERROR_OUTPUT,
    OVDIFF_ERROR_CLOSED_PIPE, /* The reader of the output has closed the pipe. */
    OVDIFF_ERROR_MEMORY,
    OVDIFF_ERROR_STOPPED /* The caller stopped the job. */
} ovdiff_error_kind;

/* A call that fails fills the caller's error, unless that is NULL. An error needs no freeing. */
typedef struct {
    ovdiff_error_kind kind;
    size_t line; /* Lines count from 1. An error that has no line has 0. */
    /* The message is safe to print on a terminal. An error in a line reads "FILE:LINE: cause". */
    char message[4096];
} ovdiff_error;

/* ---- Options ---- */

/* Wherever a call takes const options, NULL stands for the defaults. */
typedef struct ovdiff_options ovdiff_options;

OVDIFF_API ovdiff_options *ovdiff_options_new(ovdiff_error *error);
OVDIFF_API void ovdiff_options_free(ovdiff_options *options);

/*
 * Sets an option by its long name in ovdiff(1). The value is copied; a switch takes NULL.
 *   ovdiff_read:    event, inclusive, sum, input-format, history, call-paths
 *   ovdiff_record:  names, parameter-list ("cc gcc,clang"), setup, check, precision, max-time,
 *                   repeats, lockstep, keep, output, event, inclusive, call-paths
 *   ovdiff_compare: baseline, runs, by, scale, rank-by, history, group-by, metric, top, all,
 *                   filter, function, threshold, alias, category, rules, fail-on-regression,
 *                   fail-on-function, function-floor
 *   ovdiff_write:   width, color ("always" or "never"), argument
 * The switch call-paths keeps stacks, which the HTML page draws. inclusive and function imply it.
 * Each use of output names a file that the report will go to, which ovdiff_record checks first.
 * Each use of argument adds a word to the command line that the page shows.
 */
OVDIFF_API bool ovdiff_options_set(ovdiff_options *options, const char *name, const char *value,
                                   ovdiff_error *error);

/* Returns the name of the option at an index, or NULL past the last. `takes_value` may be NULL. */
OVDIFF_API const char *ovdiff_option_name(size_t index, bool *takes_value);

/*
 * ovdiff_read calls this function on the calling thread, with the number of bytes read so far from
 * an input. Inputs that other threads read are not reported.
 */
typedef void ovdiff_progress(const char *path, uint64_t bytes, void *context);
OVDIFF_API void ovdiff_options_set_progress(ovdiff_options *options, ovdiff_progress *progress,
                                            void *context);

/* ---- Reading ---- */

typedef struct ovdiff_profiles ovdiff_profiles;

/*
 * Reads inputs, each written as on the command line: [NAME=]PATH, or "-" for standard input.
 * Several inputs are read in parallel, on threads that end before the call returns.
 * Returns NULL on error.
 */
OVDIFF_API ovdiff_profiles *ovdiff_read(const char *const *inputs, size_t count,
                                        const ovdiff_options *options, ovdiff_error *error);
OVDIFF_API void ovdiff_profiles_free(ovdiff_profiles *profiles);

/* ---- Reading from memory, and figures of your own ---- */

/* A profile is one execution of a program. Its keys are the JSON format's, and texts are copied. */
typedef struct ovdiff_profile ovdiff_profile;

OVDIFF_API ovdiff_profile *ovdiff_profile_new(ovdiff_error *error);
OVDIFF_API void ovdiff_profile_free(ovdiff_profile *profile);

/*
 * Sets wall_time_s, profiled_time_s, cpu_time_s, events, samples, lost_samples, threads or
 * processes. If not set, events and samples are the sums over the functions, and so is
 * profiled_time_s unless cpu_time_s is set.
 */
OVDIFF_API bool ovdiff_profile_set_figure(ovdiff_profile *profile, const char *key, double value,
                                          ovdiff_error *error);
/* Sets event (what "events" counts), compiler, flags, host, processor, command, date or remark. */
OVDIFF_API bool ovdiff_profile_set_fact(ovdiff_profile *profile, const char *key, const char *text,
                                        ovdiff_error *error);
/* Sets a parameter such as cc=gcc. A run has the parameters of its first profile. */
OVDIFF_API bool ovdiff_profile_set_parameter(ovdiff_profile *profile, const char *name,
                                             const char *value, ovdiff_error *error);
OVDIFF_API void ovdiff_profile_set_failed(ovdiff_profile *profile);

typedef struct {
    const char *key; /* The key names a metric, such as "time_s". */
    double value;
} ovdiff_value;

/*
 * Adds a function's self cost, without its callees. One of time_s, events, samples or coverage_pct
 * must be given for all functions. `module` and `source` ("file:line") may be NULL.
 */
OVDIFF_API bool ovdiff_profile_add_function(ovdiff_profile *profile, const char *name,
                                            const char *module, const char *source,
                                            const ovdiff_value *values, size_t count,
                                            ovdiff_error *error);

/* An input is a path, the bytes of a file, or a profile. Leave the unused members zero. */
typedef struct {
    const char *name; /* The name works like NAME= on the command line, and may be NULL. */
    const char *path; /* The path is not expanded. With bytes or a profile, it is only a label. */
    const void *bytes;
    size_t size;
    const ovdiff_profile *profile;
} ovdiff_input;

/* Works like ovdiff_read. The inputs may be freed once the call has returned. */
OVDIFF_API ovdiff_profiles *ovdiff_read_inputs(const ovdiff_input *inputs, size_t count,
                                               const ovdiff_options *options, ovdiff_error *error);

/* ---- Recording ---- */

typedef struct {
    double low, high;
} ovdiff_interval;

typedef struct {
    const char *name; /* `name` is the run whose command is running now. */
    size_t repeat;    /* Rounds count from 1, and 0 is the warm-up. */
    size_t repeats;   /* There will be at least this many rounds. */
    double seconds_spent;
    double seconds_left; /* The estimate is NaN until every command has run once. */
    bool is_setting_up;
    /*
     * `estimated` names the run whose change from its baseline is least certain, or is NULL. The
     * next two members give that change and its 95% interval.
     */
    const char *estimated;
    double delta_pct;
    ovdiff_interval interval_pct;
    /*
     * If `message` is not NULL, the call only delivers that message, so ignore the progress in the
     * members above. The message is safe for a terminal, but may quote a program's output, so keep
     * it out of anything that is shared.
     */
    const char *message;
    /* A message that is not an error quotes the lines in which two builds' outputs differ. */
    bool message_is_error;
} ovdiff_record_status;

/*
 * ovdiff_record calls this function many times a second, on the calling thread. Return false to
 * stop the job.
 */
typedef bool ovdiff_record_progress(const ovdiff_record_status *status, void *context);

/*
 * Sets up shell commands, runs them in rounds under perf record until the comparison that the
 * options describe is precise, and reads the recordings. A command that fails is a failed run.
 * `progress` may be NULL. Returns NULL on error.
 * Once three rounds are done, a job that is stopped by `progress`, by SIGINT or by an error other
 * than a lack of memory still returns its profiles. Any other signal that would end the process is
 * held back, on this thread, until the commands are ended and the temporary files are gone.
 * SIGCHLD must not be ignored.
 */
OVDIFF_API ovdiff_profiles *ovdiff_record(const char *const *commands, size_t count,
                                          const ovdiff_options *options,
                                          ovdiff_record_progress *progress, void *context,
                                          ovdiff_error *error);

/* ---- Comparing ---- */

typedef struct ovdiff_comparison ovdiff_comparison;

/* The profiles must outlive the result; the options need not. Returns NULL on error. */
OVDIFF_API ovdiff_comparison *ovdiff_compare(const ovdiff_profiles *profiles,
                                             const ovdiff_options *options, ovdiff_error *error);
/*
 * Works like ovdiff_compare without the options that choose rows, or with no options if that fails.
 * Use it to save a recording after ovdiff_compare has failed, say for a misspelt function.
 */
OVDIFF_API ovdiff_comparison *ovdiff_compare_whole(const ovdiff_profiles *profiles,
                                                   const ovdiff_options *options,
                                                   ovdiff_error *error);
OVDIFF_API void ovdiff_comparison_free(ovdiff_comparison *comparison);

/*
 * ---- Walking the result ----
 * Indices count from 0 and must be below the matching count. A figure that is absent is NaN,
 * and a text that is absent is NULL. Words and metric keys are those of the JSON format.
 */

/* Returns the verdict in a sentence or two. */
OVDIFF_API const char *ovdiff_summary(const ovdiff_comparison *comparison);
/* Returns the measure that ranks the runs: "wall_time", "profiled_time", "events" or "share". */
OVDIFF_API const char *ovdiff_basis(const ovdiff_comparison *comparison);
/* Returns the unit of totals and contributions, such as "s". */
OVDIFF_API const char *ovdiff_unit(const ovdiff_comparison *comparison);

/* Runs are in input order. */
OVDIFF_API size_t ovdiff_run_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_run_name(const ovdiff_comparison *comparison, size_t run);
/* Returns the names of a run's parameters in turn, and then NULL. */
OVDIFF_API const char *ovdiff_run_parameter_name(const ovdiff_comparison *comparison, size_t run,
                                                 size_t index);
/* Returns the value of a parameter, or NULL if the run does not have it. */
OVDIFF_API const char *ovdiff_run_parameter(const ovdiff_comparison *comparison, size_t run,
                                            const char *name);
/*
 * Returns "baseline", "faster", "slower", "tie", "unclear" or "failed". Returns NULL if the run has
 * no baseline, or the runs have no total in common.
 */
OVDIFF_API const char *ovdiff_run_verdict(const ovdiff_comparison *comparison, size_t run);
/* Returns the run's rank in its group, where 1 is the fastest, or 0 if the run is not ranked. */
OVDIFF_API size_t ovdiff_run_rank(const ovdiff_comparison *comparison, size_t run);
OVDIFF_API double ovdiff_run_total(const ovdiff_comparison *comparison, size_t run);
/* Returns the run that `run` is compared with, or `run` itself if there is none. */
OVDIFF_API size_t ovdiff_run_baseline(const ovdiff_comparison *comparison, size_t run);
/*
 * The delta is the run's total minus its baseline's, and delta_pct is the change in percent. With
 * repeats, delta_pct is an estimate that can differ from the change between the totals.
 */
OVDIFF_API double ovdiff_run_delta(const ovdiff_comparison *comparison, size_t run);
OVDIFF_API double ovdiff_run_delta_pct(const ovdiff_comparison *comparison, size_t run);
/* Returns the 95% interval of delta_pct. It is NaN unless both runs have three or more repeats. */
OVDIFF_API ovdiff_interval ovdiff_run_interval(const ovdiff_comparison *comparison, size_t run);

/* Functions are listed heaviest first. With "group-by", they are the rows of that grouping. */
OVDIFF_API size_t ovdiff_function_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_function_name(const ovdiff_comparison *comparison, size_t function);
OVDIFF_API const char *ovdiff_function_module(const ovdiff_comparison *comparison, size_t function);
OVDIFF_API const char *ovdiff_function_category(const ovdiff_comparison *comparison,
                                                size_t function);
/* Returns the function's position as "file:line". */
OVDIFF_API const char *ovdiff_function_source(const ovdiff_comparison *comparison, size_t function);
/* Returns a function's value in a run, for a metric key such as "time_s". */
OVDIFF_API double ovdiff_function_value(const ovdiff_comparison *comparison, size_t function,
                                        size_t run, const char *metric);

typedef struct {
    const char *name, *module, *source; /* The names are spelt as in the input. */
    double cost;                        /* The cost is in the comparison's unit. */
} ovdiff_symbol;

/*
 * Sets `count` to the number of symbols that make up a function in a run, and fills in up to
 * `capacity` of them, heaviest first. It fails only for want of memory.
 */
OVDIFF_API bool ovdiff_function_symbols(const ovdiff_comparison *comparison, size_t function,
                                        size_t run, ovdiff_symbol *symbols, size_t capacity,
                                        size_t *count, ovdiff_error *error);

/* Contributions split a run's change: their deltas, NaN left out, add up to ovdiff_run_delta. */
OVDIFF_API size_t ovdiff_contribution_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_contribution_name(const ovdiff_comparison *comparison, size_t index);
OVDIFF_API double ovdiff_contribution_delta(const ovdiff_comparison *comparison, size_t index,
                                            size_t run);

/* An explanation says in a sentence or two where the time went, or why. */
OVDIFF_API size_t ovdiff_explanation_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_explanation(const ovdiff_comparison *comparison, size_t index);

/* A note is a sentence on what the figures rest on, or on what they may hide. */
OVDIFF_API size_t ovdiff_note_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_note(const ovdiff_comparison *comparison, size_t index);

/* A finding holds the cause of a change, or the content of a note, as named values. */
typedef struct ovdiff_finding ovdiff_finding;

OVDIFF_API size_t ovdiff_cause_count(const ovdiff_comparison *comparison);
OVDIFF_API const ovdiff_finding *ovdiff_cause_at(const ovdiff_comparison *comparison, size_t index);
OVDIFF_API size_t ovdiff_finding_count(const ovdiff_comparison *comparison);
OVDIFF_API const ovdiff_finding *ovdiff_finding_at(const ovdiff_comparison *comparison,
                                                   size_t index);
/* Returns a word such as "inlining" or "lost_samples". */
OVDIFF_API const char *ovdiff_finding_kind(const ovdiff_finding *found);
/* Returns the finding's run, or SIZE_MAX if the finding concerns the whole comparison. */
OVDIFF_API size_t ovdiff_finding_run(const ovdiff_finding *found);
/* Returns one of the finding's values by its key, such as "function" or "source". */
OVDIFF_API const char *ovdiff_finding_text(const ovdiff_finding *found, const char *key);
OVDIFF_API double ovdiff_finding_number(const ovdiff_finding *found, const char *key);

/* A run's group is its campaign, its values under "by", or its build under "scale". */
OVDIFF_API const char *ovdiff_run_group(const ovdiff_comparison *comparison, size_t run);

/* With "by", the builds that every group has are listed here, best first by geometric mean. */
OVDIFF_API size_t ovdiff_overall_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_overall_name(const ovdiff_comparison *comparison, size_t place);
OVDIFF_API double ovdiff_overall_mean(const ovdiff_comparison *comparison, size_t place);

/*
 * With the option "scale", speed-up and efficiency compare a run with the same build at the
 * smallest value of the parameter. Without it they are NaN. Unless `low` and `high` are NULL, they
 * receive the 95% interval. The causes say what keeps a build from scaling.
 */
OVDIFF_API double ovdiff_run_speedup(const ovdiff_comparison *comparison, size_t run, double *low,
                                     double *high);
OVDIFF_API double ovdiff_run_efficiency_pct(const ovdiff_comparison *comparison, size_t run,
                                            double *low, double *high);

/*
 * With the option "history", each input is a point in time, and the runs of one name are a series.
 * The comparison's runs are then each series' newest point and the level before that point. Without
 * the option, there are no points and no series.
 */
OVDIFF_API size_t ovdiff_point_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_point_name(const ovdiff_comparison *comparison, size_t point);
OVDIFF_API size_t ovdiff_series_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_series_name(const ovdiff_comparison *comparison, size_t series);
OVDIFF_API double ovdiff_series_total(const ovdiff_comparison *comparison, size_t series,
                                      size_t point);
/* A step is a lasting change of level. Its point is the first of the new level. */
OVDIFF_API size_t ovdiff_step_count(const ovdiff_comparison *comparison, size_t series);
OVDIFF_API size_t ovdiff_step_point(const ovdiff_comparison *comparison, size_t series,
                                    size_t step);
OVDIFF_API double ovdiff_step_delta_pct(const ovdiff_comparison *comparison, size_t series,
                                        size_t step);

/* The values are the command's exit statuses. */
typedef enum {
    OVDIFF_GATE_PASSED = 0, /* A comparison that has no gate also passes. */
    OVDIFF_GATE_FAILED = 1,
    OVDIFF_GATE_UNDECIDED = 2 /* The measurements could not rule out a regression. */
} ovdiff_gate_result;

/* Unless `reason` is NULL, it receives why the gate did not pass, safe for a terminal, or NULL. */
OVDIFF_API ovdiff_gate_result ovdiff_gate(const ovdiff_comparison *comparison, const char **reason);

/* ---- Writing ---- */

typedef struct ovdiff_format ovdiff_format;

/*
 * Returns the format called `name`, or NULL if there is none. With a NULL name, it returns the
 * format that the extension of `path` suggests, or else text.
 */
OVDIFF_API const ovdiff_format *ovdiff_format_find(const char *name, const char *path,
                                                   ovdiff_error *error);

/* Writes to a stream and flushes it. */
OVDIFF_API bool ovdiff_write(const ovdiff_comparison *comparison, const ovdiff_format *format,
                             FILE *stream, const ovdiff_options *options, ovdiff_error *error);

/* Checks that ovdiff_write_file could write to the path, which is worth doing before a long job. */
OVDIFF_API bool ovdiff_check_file(const char *path, ovdiff_error *error);

/*
 * Replaces a regular file whole, or leaves it untouched. A pipe, a device or /dev/stdout is written
 * to directly. The call refuses to replace an input, unless the input is ovdiff's JSON and the new
 * JSON holds all of it. A signal that would end the process waits, on this thread, until the
 * temporary file is gone.
 */
OVDIFF_API bool ovdiff_write_file(const ovdiff_comparison *comparison, const ovdiff_format *format,
                                  const char *path, const ovdiff_options *options,
                                  ovdiff_error *error);

#ifdef __cplusplus
}
#endif

#endif
