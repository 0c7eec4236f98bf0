/* The finished comparison, with all the figures and sentences that the writers lay out. */
#pragma once

#include "compare/history.h"
#include "compare/paths/paths.h"
#include "report/selection.h"
#include "report/sentences/sentences.h"

struct section_title {
    const char *id, *menu, *heading;
};

/* The HTML page takes these titles from the view, since a history words them in its own way. */
struct page_words {
    const char *title, *ranking_id, *charts_heading, *table_heading;
    struct section_title waterfalls;
    const char *waterfall_ends;
};

/* The overview holds the parts of a report that depend on the kind of plan. */
struct overview {
    const char *subject;      /* A report with the usual title has a NULL subject. */
    const struct grid *table; /* Unless NULL, this table is shown in place of the ranking. */
    bool hides_functions;     /* A plan may leave the table of functions out of the report. */
    bool hides_waterfalls;    /* The page draws no waterfall of each run's change. */
    bool has_fixed_baselines; /* With fixed baselines, the page has no menu to choose another. */
    /* The page names the files that these runs came from. */
    const struct run *inputs;
    size_t input_count;
    struct page_words words;
};

struct ovdiff_comparison {
    struct pool *pool;
    const ovdiff_profiles *profiles;
    bool is_whole;    /* A whole comparison has every run, repeat and row that was read. */
    struct diff diff; /* In a history, the diff compares the newest point with the level before. */
    struct selection shown;
    struct sentences sentences;
    struct overview overview;
    struct gate_sentences gate;
    /* api/extras.c sets the last two members while a report that needs them is written. */
    struct call_graph calls[2]; /* The graphs are indexed by enum direction. */
    const struct page *page;
};

typedef struct ovdiff_comparison comparison;

/* Fills in c->sentences and c->overview. No other stage asks which kind of plan is shown. */
void overview_make(struct pool *pool, comparison *c);
