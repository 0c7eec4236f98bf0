/*
 * Something that a report should tell its reader, as data. Readers leave findings on a profile, and
 * compare/findings/ looks for more. report/sentences/ words them by their kind.
 */
#pragma once

#include "base/map.h"
#include "base/vec.h"

#define MOST_FINDING_VALUES 10

/* A number, or a text if `text` is set. The key is the one that JSON uses. */
struct finding_value {
    const char *key;
    const char *text;
    double number;
};

struct ovdiff_finding {
    const char *kind;
    size_t run; /* It is NO_INDEX on a profile, or for a finding on the whole comparison. */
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

/* Removes the findings of those kinds, which are separated by spaces. */
void findings_drop(finding_list *list, const char *kinds);

bool findings_have(const finding_list *list, const char *kind, size_t run);

#define FINDING_EACH_VALUE(value, found)                                                           \
    for (const struct finding_value *(value) = (found)->values;                                    \
         (value) < (found)->values + MOST_FINDING_VALUES && (value)->key; (value)++)

bool finding_is(const finding *found, const char *kind);
/* These return NaN and NULL for a key that the finding lacks. */
double finding_number(const finding *found, const char *key);
const char *finding_text(const finding *found, const char *key);
