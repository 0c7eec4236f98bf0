/*
 * A finding is something that a report should tell the user, held as data. Readers leave findings
 * on a profile, and compare/findings/ looks for more. report/sentences/ words them by their kind.
 */
#pragma once

#include "base/map.h"
#include "base/vec.h"

#define MOST_FINDING_VALUES 10

/* A value is a text if `text` is set, and otherwise a number. Its key names it in JSON. */
struct finding_value {
    const char *key;
    const char *text;
    double number;
};

struct ovdiff_finding {
    const char *kind;
    /* `run` is NO_INDEX in a finding about all runs, and in a remark that a profile holds. */
    size_t run;
    struct finding_value values[MOST_FINDING_VALUES]; /* A NULL key ends the values. */
};

typedef struct ovdiff_finding finding;
typedef VEC(finding) finding_list;

/* Makes a finding, as in FINDING("lost_samples", run, number_value("count", 12)). */
#define FINDING(kind, run, ...) (&(const finding){kind, run, {__VA_ARGS__}})
#define NO_VALUES                                                                                  \
    {                                                                                              \
        0                                                                                          \
    }

struct finding_value number_value(const char *key, double number);
struct finding_value text_value(const char *key, const char *text);

/* Adds a copy that owns its texts. Values that are NULL or NaN are left out. */
void findings_add(struct pool *pool, finding_list *list, const finding *found);

/* `kinds` lists one or more kinds of finding, separated by spaces: "outlier few_repeats". */
bool finding_is(const finding *found, const char *kinds);
void findings_drop(finding_list *list, const char *kinds);
/* With NO_INDEX as the run, a finding on any run counts. */
bool findings_have(const finding_list *list, const char *kinds, size_t run);

#define FINDING_EACH_VALUE(value, found)                                                           \
    for (const struct finding_value *(value) = (found)->values;                                    \
         (value) < (found)->values + MOST_FINDING_VALUES && (value)->key; (value)++)

/* A key that the finding lacks gives NaN as a number, and NULL as a text. */
double finding_number(const finding *found, const char *key);
const char *finding_text(const finding *found, const char *key);
