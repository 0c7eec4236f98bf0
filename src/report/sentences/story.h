/* The report's sentences. */
#pragma once

#include "base/text.h"
#include "compare/diff.h"

/* Where one run's change lies, and why. */
struct explanation {
    size_t run;
    const char *sentence;
    string_list reasons; /* A line or two of these go under the sentence. */
};

typedef VEC(struct explanation) explanation_list;

struct story {
    const char *summary; /* This is the verdict, safe for a terminal. */
    explanation_list changes;
    string_list explanations; /* This lists the changes' sentences, each followed by its reasons. */
    string_list notes;        /* The notes say what the figures hide, and what they rest on. */
};

/* The gate's result in words. */
struct gate_story {
    bool was_asked;
    ovdiff_gate_result result;
    string_list reasons; /* These say why the gate did not pass. */
    /* This joins the first few, safe for a terminal. It is NULL if the gate passed. */
    const char *reason;
    const char *sentence; /* It gives the first reason only: "The gate failed: new is slower." */
};

struct gate_story gate_tell(struct pool *pool, const struct diff *d, const struct gate *gate,
                            const ovdiff_options *options);

/* The parts of a story, each with a file of its own. */
const char *summarise(struct pool *pool, const struct diff *d);

void sort_most_changed_first(const struct diff *d, id_list *runs);

explanation_list explain_changes(struct pool *pool, const struct diff *d);
/* Its sentence is NULL if the profiles do not show where the change lies. */
struct explanation explain_change(struct pool *pool, const struct diff *d, size_t run);

/* Adds a sentence to a `struct text`. */
#define SAY(text, ...)                                                                             \
    (text_append(text, span_of((text)->bytes.count ? " " : "")), text_printf(text, __VA_ARGS__))
