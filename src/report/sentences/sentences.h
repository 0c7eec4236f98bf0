/* Words the verdict, the explanations, the notes and the gate's result. */
#pragma once

#include "base/text.h"
#include "compare/diff.h"

/* An explanation says which functions a run's change lies in, and why those changed. */
struct explanation {
    size_t run;
    const char *sentence;
    string_list reasons; /* The reasons are shown as items under the sentence. */
};

typedef VEC(struct explanation) explanation_list;

struct sentences {
    const char *summary; /* The summary gives the verdict, and is safe for a terminal. */
    explanation_list changes;
    /*
     * For JSON and the API, the sentences and reasons of `changes` are copied into this flat list.
     */
    string_list explanations;
    string_list notes; /* Notes are caveats and advice, such as that samples were lost. */
};

/* The gate's result is worded in three lengths: all reasons, the first few, and one sentence. */
struct gate_sentences {
    bool was_asked;
    ovdiff_gate_result result;
    string_list reasons; /* A gate that passed has no reasons. */
    /*
     * For the API, the gate's first few reasons are joined into one text that is safe for a
     * terminal.
     */
    const char *reason;
    const char *sentence; /* The sentence has one reason: "The gate failed: new is slower." */
};

struct gate_sentences word_gate(struct pool *pool, const struct diff *d, const struct gate *gate,
                                const ovdiff_options *options);

/* Returns the headline of a plain ranking. */
const char *summarise(struct pool *pool, const struct diff *d);

/*
 * Adds a sentence about some runs, unless there are none. Besides {run} and {baseline}, the phrase
 * can use {title}, {verdict}, {probably}, {change}, {margin} and {doubt}. See phrases.h.
 */
void say_about(struct text *text, const struct diff *d, id_list runs, const char *phrase);
/* Adds a sentence that names the runs that failed, if any did. */
void say_failed(struct text *text, const struct diff *d);

void sort_most_changed_first(const struct diff *d, id_list *runs);

/*
 * Explains the runs that changed, or only a few extreme ones if there are many. The list ends with
 * the profiler's estimate of what full vectorisation could gain, if the diff has one.
 */
explanation_list explain_changes(struct pool *pool, const struct diff *d, bool shows_all);
/* Explains one run's change. The sentence is NULL if the run or its baseline lists no functions. */
struct explanation explain_change(struct pool *pool, const struct diff *d, size_t run,
                                  size_t most_reasons);

/*
 * Words the diff's causes and notes. A cause joins the reasons in its run's explanation. Returns
 * the notes, followed by the causes of runs that have no explanation.
 */
string_list word_findings(struct pool *pool, const struct diff *d, explanation_list *explanations);

/* Adds words to a `struct text`, after a space unless the text is empty. */
#define SAY(text, ...)                                                                             \
    (text_append(text, span_of((text)->bytes.count ? " " : "")), text_printf(text, __VA_ARGS__))
