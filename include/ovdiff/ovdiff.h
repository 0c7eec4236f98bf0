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

/* The library's version, such as "1.0.0". */
OVDIFF_API const char *ovdiff_version(void);

/* ---- Errors ---- */

typedef enum {
    OVDIFF_ERROR_OPTION = 1, /* an option or argument is wrong */
    OVDIFF_ERROR_INPUT,      /* an input is unreadable, damaged or past a limit */
    OVDIFF_ERROR_OUTPUT,
    OVDIFF_ERROR_CLOSED_PIPE, /* the output's reader went away */
    OVDIFF_ERROR_MEMORY,
    OVDIFF_ERROR_STOPPED /* at the caller's wish */
} ovdiff_error_kind;

/* Belongs to the caller and needs no freeing. A call that fails fills it, unless given NULL. */
typedef struct {
    ovdiff_error_kind kind;
    size_t line;        /* counted from 1; 0 if the error has no line */
    char message[4096]; /* "FILE:LINE: cause", safe to print on a terminal */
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

/* The options in turn, from index 0; NULL past the last. `takes_value` may be NULL. */
OVDIFF_API const char *ovdiff_option_name(size_t index, bool *takes_value);

/* Has ovdiff_read report, on the calling thread, how many bytes of an input it has read. */
typedef void ovdiff_progress(const char *path, uint64_t bytes, void *context);
OVDIFF_API void ovdiff_options_set_progress(ovdiff_options *options, ovdiff_progress *progress,
                                            void *context);

/* ---- Reading ---- */

typedef struct ovdiff_profiles ovdiff_profiles;

/*
 * Reads inputs, each written as on the command line: [NAME=]PATH, or "-" for standard input.
 * Several are read side by side, on threads that end before the call returns.
 * Returns NULL on error.
 */
OVDIFF_API ovdiff_profiles *ovdiff_read(const char *const *inputs, size_t count,
                                        const ovdiff_options *options, ovdiff_error *error);
OVDIFF_API void ovdiff_profiles_free(ovdiff_profiles *profiles);

/* ---- Reading from memory, and figures of your own ---- */

/* One execution of a program. Keys are those of the JSON format, and texts are copied. */
typedef struct ovdiff_profile ovdiff_profile;

OVDIFF_API ovdiff_profile *ovdiff_profile_new(ovdiff_error *error);
OVDIFF_API void ovdiff_profile_free(ovdiff_profile *profile);

/*
 * wall_time_s, profiled_time_s, cpu_time_s, events, samples, lost_samples, threads or processes.
 * A total that is not set is the sum of the functions.
 */
OVDIFF_API bool ovdiff_profile_set_figure(ovdiff_profile *profile, const char *key, double value,
                                          ovdiff_error *error);
/* event (what "events" counts), compiler, flags, host, processor, command, date or remark. */
OVDIFF_API bool ovdiff_profile_set_fact(ovdiff_profile *profile, const char *key, const char *text,
                                        ovdiff_error *error);
/* Sets a parameter such as cc=gcc. A run takes those of its first profile. */
OVDIFF_API bool ovdiff_profile_set_parameter(ovdiff_profile *profile, const char *name,
                                             const char *value, ovdiff_error *error);
OVDIFF_API void ovdiff_profile_set_failed(ovdiff_profile *profile);

typedef struct {
    const char *key; /* a metric, such as "time_s" */
    double value;
} ovdiff_value;

/*
 * Adds a function's own cost, without that of its callees. All functions need the same one of
 * time_s, events, samples or coverage_pct. `module` and `source` ("file:line") may be NULL.
 */
OVDIFF_API bool ovdiff_profile_add_function(ovdiff_profile *profile, const char *name,
                                            const char *module, const char *source,
                                            const ovdiff_value *values, size_t count,
                                            ovdiff_error *error);

/* A file, bytes in any format that a file may have, or a profile. Leave the rest zero. */
typedef struct {
    const char *name; /* as NAME= on the command line; may be NULL */
    const char *path; /* is taken as it is; with bytes or a profile, it only names them */
    const void *bytes;
    size_t size;
    const ovdiff_profile *profile;
} ovdiff_input;

/* Like ovdiff_read. The result does not refer to the inputs. */
OVDIFF_API ovdiff_profiles *ovdiff_read_inputs(const ovdiff_input *inputs, size_t count,
                                               const ovdiff_options *options, ovdiff_error *error);

/* ---- Recording ---- */

typedef struct {
    double low, high;
} ovdiff_interval;

typedef struct {
    const char *name; /* of the run whose command is running */
    size_t repeat;    /* the round, counted from 1; 0 is the warm-up */
    size_t repeats;   /* how many rounds there will be at least */
    double seconds_spent;
    double seconds_left; /* an estimate; NaN until every command has run once */
    bool is_setting_up;
    /* The run whose change is least certain, with that change so far. It is NULL at first. */
    const char *estimated;
    double delta_pct;
    ovdiff_interval interval_pct;
    /*
     * If it is not NULL, this call only brings these lines, which are safe for a terminal. They may
     * quote a program's output, as when it fails, so keep them out of what is shared.
     */
    const char *message;
    bool message_is_error; /* If not, it shows the lines in which two outputs differ. */
} ovdiff_record_status;

/* Is called on the calling thread, about ten times a second. Returning false stops the job. */
typedef bool ovdiff_record_progress(const ovdiff_record_status *status, void *context);

/*
 * Sets up shell commands, runs them in rounds under perf record until the comparison that the
 * options describe is precise, and reads the recordings. A command that fails is a failed run.
 * `progress` may be NULL. Returns NULL on error.
 * A job that is stopped after three rounds, by `progress` or by SIGINT, still returns them. Any
 * other signal that would end the process waits, on this thread, until the commands are ended and
 * the temporary files are gone. SIGCHLD must not be ignored.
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
 * The same, but it ignores the options that choose rows, and all options if it must. It saves a
 * recording when ovdiff_compare has failed, as for a function that does not exist.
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

/* The verdict in a sentence or two. */
OVDIFF_API const char *ovdiff_summary(const ovdiff_comparison *comparison);
/* What ranks the runs: "wall_time", "profiled_time", "events" or "share". */
OVDIFF_API const char *ovdiff_basis(const ovdiff_comparison *comparison);
/* The unit of totals and contributions, such as "s". */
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
/* "baseline", "faster", "slower", "tie", "unclear" or "failed". */
OVDIFF_API const char *ovdiff_run_verdict(const ovdiff_comparison *comparison, size_t run);
/* 1 for the fastest; 0 for a run that is not ranked. */
OVDIFF_API size_t ovdiff_run_rank(const ovdiff_comparison *comparison, size_t run);
OVDIFF_API double ovdiff_run_total(const ovdiff_comparison *comparison, size_t run);
/* The run that it is compared with; itself, if there is none. */
OVDIFF_API size_t ovdiff_run_baseline(const ovdiff_comparison *comparison, size_t run);
/* The run's total less its baseline's, and that in percent. */
OVDIFF_API double ovdiff_run_delta(const ovdiff_comparison *comparison, size_t run);
OVDIFF_API double ovdiff_run_delta_pct(const ovdiff_comparison *comparison, size_t run);

/* The 95% interval of that percentage. Its ends are NaN unless both runs have repeats. */
OVDIFF_API ovdiff_interval ovdiff_run_interval(const ovdiff_comparison *comparison, size_t run);

/* The rows of the chosen grouping, heaviest first. */
OVDIFF_API size_t ovdiff_function_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_function_name(const ovdiff_comparison *comparison, size_t function);
OVDIFF_API const char *ovdiff_function_module(const ovdiff_comparison *comparison, size_t function);
OVDIFF_API const char *ovdiff_function_category(const ovdiff_comparison *comparison,
                                                size_t function);
/* "file:line". */
OVDIFF_API const char *ovdiff_function_source(const ovdiff_comparison *comparison, size_t function);
/* A metric of a function in a run, by its key, such as "time_s". */
OVDIFF_API double ovdiff_function_value(const ovdiff_comparison *comparison, size_t function,
                                        size_t run, const char *metric);

typedef struct {
    const char *name, *module, *source; /* as the input has them */
    double cost;                        /* in the comparison's unit */
} ovdiff_symbol;

/*
 * Sets `count` to the number of symbols that make up a function in a run, and fills in up to
 * `capacity` of them, heaviest first. It fails only for want of memory.
 */
OVDIFF_API bool ovdiff_function_symbols(const ovdiff_comparison *comparison, size_t function,
                                        size_t run, ovdiff_symbol *symbols, size_t capacity,
                                        size_t *count, ovdiff_error *error);

/* The parts of a change in total. A run's deltas, NaN left out, add up to ovdiff_run_delta. */
OVDIFF_API size_t ovdiff_contribution_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_contribution_name(const ovdiff_comparison *comparison, size_t index);
OVDIFF_API double ovdiff_contribution_delta(const ovdiff_comparison *comparison, size_t index,
                                            size_t run);

/* Where the time went, and why, a sentence or two at a time. */
OVDIFF_API size_t ovdiff_explanation_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_explanation(const ovdiff_comparison *comparison, size_t index);

/* What the figures rest on, and what they hide. */
OVDIFF_API size_t ovdiff_note_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_note(const ovdiff_comparison *comparison, size_t index);

/* The causes of the changes and the findings behind the notes, as values. */
typedef struct ovdiff_finding ovdiff_finding;

OVDIFF_API size_t ovdiff_cause_count(const ovdiff_comparison *comparison);
OVDIFF_API const ovdiff_finding *ovdiff_cause_at(const ovdiff_comparison *comparison, size_t index);
OVDIFF_API size_t ovdiff_finding_count(const ovdiff_comparison *comparison);
OVDIFF_API const ovdiff_finding *ovdiff_finding_at(const ovdiff_comparison *comparison,
                                                   size_t index);
/* Such as "inlining" or "lost_samples". */
OVDIFF_API const char *ovdiff_finding_kind(const ovdiff_finding *found);
/* SIZE_MAX if it concerns the whole comparison. */
OVDIFF_API size_t ovdiff_finding_run(const ovdiff_finding *found);
/* A value by its key, such as "function" or "source". */
OVDIFF_API const char *ovdiff_finding_text(const ovdiff_finding *found, const char *key);
OVDIFF_API double ovdiff_finding_number(const ovdiff_finding *found, const char *key);

/* The title of the run's group: its campaign, its values under "by", or its build under "scale". */
OVDIFF_API const char *ovdiff_run_group(const ovdiff_comparison *comparison, size_t run);

/* With the option "by": the builds that every group has, best first by their geometric mean. */
OVDIFF_API size_t ovdiff_overall_count(const ovdiff_comparison *comparison);
OVDIFF_API const char *ovdiff_overall_name(const ovdiff_comparison *comparison, size_t place);
OVDIFF_API double ovdiff_overall_mean(const ovdiff_comparison *comparison, size_t place);

/*
 * With the option "scale", these compare a run with the smallest value of its build; else they are
 * NaN. Unless `low` and `high` are NULL, they receive the 95% interval. What holds a build back is
 * among the causes.
 */
OVDIFF_API double ovdiff_run_speedup(const ovdiff_comparison *comparison, size_t run, double *low,
                                     double *high);
OVDIFF_API double ovdiff_run_efficiency_pct(const ovdiff_comparison *comparison, size_t run,
                                            double *low, double *high);

/*
 * A history: with that option the inputs are points, and the runs of one name are a series. The
 * runs above are then each series' newest point and the level before it. Without it, counts are 0.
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
    OVDIFF_GATE_PASSED = 0, /* also when the options set no gate */
    OVDIFF_GATE_FAILED = 1,
    OVDIFF_GATE_UNDECIDED = 2 /* something that it could not judge may be a regression */
} ovdiff_gate_result;

/* Unless `reason` is NULL, it receives why the gate did not pass, safe for a terminal, or NULL. */
OVDIFF_API ovdiff_gate_result ovdiff_gate(const ovdiff_comparison *comparison, const char **reason);

/* ---- Writing ---- */

typedef struct ovdiff_format ovdiff_format;

/*
 * The format called `name`; with a NULL name, the one that the extension of `path` suggests;
 * failing that, text. Returns NULL for an unknown name.
 */
OVDIFF_API const ovdiff_format *ovdiff_format_find(const char *name, const char *path,
                                                   ovdiff_error *error);

/* Writes to a stream and flushes it. */
OVDIFF_API bool ovdiff_write(const ovdiff_comparison *comparison, const ovdiff_format *format,
                             FILE *stream, const ovdiff_options *options, ovdiff_error *error);

/* Whether ovdiff_write_file has a place to write to: worth asking before a long job. */
OVDIFF_API bool ovdiff_check_file(const char *path, ovdiff_error *error);

/*
 * Writes the whole file, or leaves what was there untouched. It refuses to replace an input, unless
 * whole JSON replaces the JSON that it was read from. A signal that would end the process waits, on
 * this thread, until the temporary file is gone.
 */
OVDIFF_API bool ovdiff_write_file(const ovdiff_comparison *comparison, const ovdiff_format *format,
                                  const char *path, const ovdiff_options *options,
                                  ovdiff_error *error);

#ifdef __cplusplus
}
#endif

#endif
