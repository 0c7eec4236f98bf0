/* A finished comparison has all the figures and sentences that the writers lay out. */
#pragma once

#include "compare/history.h"
#include "compare/paths/paths.h"
#include "report/selection.h"
#include "report/sentences/sentences.h"

struct section_title {
    const char *id, *menu, *heading;
};

/* The HTML page has these headings, which for --history differ from the usual ones. */
struct page_words {
    const char *title, *ranking_id, *charts_heading, *table_heading;
    struct section_title waterfalls;
    const char *waterfall_ends;
};

/* The overview holds the parts of a report that depend on the kind of plan. */
struct overview {
    /* The page shows the subject above the verdict. If it is NULL, page_subject makes a default. */
    const char *subject;
    const struct grid *table; /* Unless NULL, this table is shown in place of the ranking. */
    bool hides_functions;     /* A plan may leave the table of functions out of the report. */
    bool hides_waterfalls;    /* A waterfall is the page's chart of one change, by function. */
    /* With fixed baselines, the page has no menu for choosing another baseline. */
    bool has_fixed_baselines;
    /* The page's list of input files is made from these runs. */
    const struct run *inputs;
    size_t input_count;
    struct page_words words;
};

struct ovdiff_comparison {
    struct pool *pool;
    const ovdiff_profiles *profiles;
    /*
     * A comparison is whole if it has dropped or merged no run, repeat or row that was read. Only
     * then may its JSON overwrite one of its inputs.
     */
    bool is_whole;
    struct diff diff; /* For --history, the diff compares the newest point with earlier ones. */
    struct selection shown;
    struct sentences sentences;
    struct overview overview;
    struct gate_sentences gate;
    /* api/extras.c sets the last two members while a report that needs them is written. */
    struct call_graph calls[2]; /* TO_CALLERS and TO_CALLEES index the two graphs. */
    const struct page *page;
};

typedef struct ovdiff_comparison comparison;

/* Fills in c->sentences and c->overview. No other part of a report tests the kind of plan. */
void overview_make(struct pool *pool, comparison *c);
