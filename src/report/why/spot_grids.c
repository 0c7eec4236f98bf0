#include "report/why/spot_grids.h"

#include "base/text.h"
#include "compare/spot_rows.h"
#include "report/wording.h"

enum {
    MOST_SPOTS = 10,
    MOST_LOOPS_IN_DETAIL = 2,
    MOST_LINES_OF_A_LOOP = 8,
    MOST_HOSTS = 3
};

/* The part of its function from which a spot is shown. */
static const double least_part = 0.01;

struct spots_view {
    struct grid grid;
    const comparison *c;
    id_list runs;
    row_list shown, others; /* the spots, heaviest first, and whatever else the function has */
    string_list paths;      /* of the files whose text is shown */
    struct map quoted;
};

static struct spots_view view_spots(struct pool *pool, const comparison *c,
                                    const struct row *function)
{
    struct spots_view view = {.grid.pool = pool, .c = c, .runs = runs_to_show(pool, c, SIZE_MAX)};
    if (!c->diff.spots)
        return view;
    size_t most = c->shown.top ? c->shown.top : c->shown.shows_all ? SIZE_MAX : MOST_SPOTS;
    row_list rows = spot_rows_of(pool, c->diff.spots, function->about);
    VEC_EACH (row, rows) {
        if ((*row)->is_spot && view.shown.count < most &&
            (c->shown.shows_all || (*row)->weight >= least_part * function->weight))
            VEC_PUSH(pool, view.shown, *row);
        else
            VEC_PUSH(pool, view.others, *row);
    }
    return view;
}

static struct spot_view spot_in(const struct spots_view *view, const struct row *spot, size_t run)
{
    const struct diff *d = &view->c->diff;
    return spot_view(d->evidence, d->spots, cell_at(d->evidence, spot, run));
}

/* A spot's lines, in the file of the run that they are numbered by. */
struct quote {
    const struct source_file *file; /* NULL if no run's is at hand */
    struct source_range range;
};

/* The candidate's text is preferred, since its lines name the spot. */
static struct quote quote_of(struct spots_view *view, const struct row *spot)
{
    const struct evidence *e = view->c->diff.evidence;
    struct quote quote = {0};
    VEC_EACH (run, view->runs) {
        struct source_range range = spot_in(view, spot, *run).source;
        const struct source_file *file = source_file_of(e->sources, *run, range.file);
        if (file && file->path && (!quote.file || *run != e->plan.baseline))
            quote = (struct quote){file, range};
    }
    if (quote.file && map_add(view->grid.pool, &view->quoted, key_string(quote.file->path))) {
        VEC_PUSH(view->grid.pool, view->paths, quote.file->path);
        view->grid.footnote = pool_printf(view->grid.pool, "The text is that of %s.",
                                          text_list(view->grid.pool, &view->paths, MOST_HOSTS));
    }
    return quote;
}

/* Returns a line of the quote without the indentation of its first, or NULL. */
static const char *quoted_line(struct pool *pool, struct quote quote, uint32_t line)
{
    const char *first = source_line_text(pool, quote.file, quote.range.first);
    const char *text = source_line_text(pool, quote.file, line);
    for (; first && text && *first == ' ' && *text == ' '; first++)
        text++;
    return text;
}

/* The sum of the rows in each run. */
static void add_costs(struct spots_view *view, const char *label, const row_list *rows)
{
    const struct evidence *e = view->c->diff.evidence;
    grid_add(&view->grid, label, TONE_PLAIN);
    VEC_EACH (run, view->runs) {
        double cost = ABSENT;
        VEC_EACH (row, *rows)
            cost = add_known(cost, cell_value(cell_at(e, *row, *run), e->basis.cost));
        grid_add(&view->grid,
                 is_known(cost) ? figure_text(view->grid.pool, e, e->basis.cost, cost, PLAIN) : "-",
                 is_known(cost) ? TONE_PLAIN : TONE_QUIET);
    }
}

/* A row under a spot, with a text for each run, unless none has one. */
static void add_detail(struct spots_view *view, const char *title, const char **texts)
{
    bool is_empty = true;
    for (size_t i = 0; i < view->runs.count; i++)
        is_empty &= !texts[i];
    if (is_empty)
        return;
    grid_add(&view->grid, pool_printf(view->grid.pool, "  %s", title), TONE_QUIET);
    for (size_t i = 0; i < view->runs.count; i++)
        grid_add(&view->grid, texts[i], TONE_QUIET);
    grid_add(&view->grid, NULL, TONE_PLAIN);
}

static void add_details(struct spots_view *view, const struct row *spot, bool with_features)
{
    struct pool *pool = view->grid.pool;
    const char **texts = POOL_ARRAY(pool, const char *, view->runs.count);
    struct span name = span_of(spot->about->name), first_word = span_take_word(&name);
    for (size_t i = 0; i < view->runs.count; i++) {
        const char *source =
            source_range_spelling(pool, spot_in(view, spot, view->runs.at[i]).source);
        texts[i] = source && !span_is(first_word, source) ? source : NULL;
    }
    add_detail(view, "At", texts);
    for (enum loop_feature feature = 0; with_features && feature < LOOP_SHOWN_FEATURES; feature++) {
        for (size_t i = 0; i < view->runs.count; i++) {
            const struct loop *loop = spot_in(view, spot, view->runs.at[i]).loop;
            double value = loop ? loop->features[feature] : ABSENT;
            texts[i] =
                is_known(value) ? pool_printf(pool, "%g", round_places(value, value < 10)) : NULL;
        }
        add_detail(view, loop_features[feature].title, texts);
    }
}

struct grid spots_grid(struct pool *pool, const comparison *c, const struct row *function)
{
    const struct evidence *e = c->diff.evidence;
    struct spots_view view = view_spots(pool, c, function);
    struct grid *grid = &view.grid;
    if (!view.shown.count)
        return *grid;
    bool by_line = c->diff.spots->grouping == GROUP_LINE;
    grid_column(grid,
                pool_printf(pool, "%s by %s", metric_title(pool, e, e->basis.cost),
                            by_line ? "line" : "loop"),
                ROLE_NAME);
    VEC_EACH (run, view.runs)
        grid_column(grid, e->plan.runs[*run].name, ROLE_NUMBER);
    grid_column(grid, "Source", ROLE_PROSE);
    VEC_EACH (spot, view.shown) {
        add_costs(&view, (*spot)->about->name, &(row_list){spot, 1, 1});
        struct quote quote = by_line ? quote_of(&view, *spot) : (struct quote){0};
        grid_add(grid, quoted_line(pool, quote, quote.range.first), TONE_PLAIN);
        add_details(&view, *spot,
                    c->shown.shows_all || spot < view.shown.at + MOST_LOOPS_IN_DETAIL);
    }
    /* Each loop has a slowest thread of its own, so what those leave is no time of the rest. */
    if (view.others.count && e->basis.cost != METRIC_MAX_TIME) {
        add_costs(&view, "the rest", &view.others);
        grid_add(grid, NULL, TONE_PLAIN);
    }
    return grid_finish(grid);
}

struct grid loop_source_grid(struct pool *pool, const comparison *c, const struct row *function)
{
    struct spots_view view = view_spots(pool, c, function);
    struct grid *grid = &view.grid;
    if (!view.shown.count || c->diff.spots->grouping != GROUP_LOOP)
        return *grid;
    grid_column(grid, "Line", ROLE_NAME);
    grid_column(grid, "Source", ROLE_PROSE);
    for (size_t i = 0; i < view.shown.count && i < MOST_LOOPS_IN_DETAIL; i++) {
        struct quote quote = quote_of(&view, view.shown.at[i]);
        struct source_range range = quote.range;
        for (uint32_t line = range.first;
             line <= range.last && line < range.first + MOST_LINES_OF_A_LOOP; line++) {
            const char *text = quoted_line(pool, quote, line);
            if (!text)
                break;
            grid_add(grid, pool_printf(pool, "%.*s:%u", SPAN_ARGS(range.file), line), TONE_QUIET);
            grid_add(grid, text, TONE_PLAIN);
        }
    }
    return grid_finish(grid);
}

/* The functions that the cell's code was compiled into, but for its own. */
static string_list hosts_of(struct pool *pool, const struct evidence *e, struct cell cell)
{
    struct symbol_cells places = {0};
    struct map seen = {0};
    string_list hosts = {0};
    cell_places(pool, e, cell, &places);
    VEC_EACH (place, places.list) {
        uint32_t index = (uint32_t)(place->symbol - e->symbols->list.at);
        uint32_t host = e->functions.of_symbol[symbols_whole(e->symbols, index)];
        if (host != NO_INDEX && host != e->functions.of_symbol[index] &&
            !e->functions.list.at[host].is_orphan && map_add(pool, &seen, key_number(host)))
            VEC_PUSH(pool, hosts, brief_name(pool, e->functions.list.at[host].name));
    }
    return hosts;
}

string_list inlining_sentences(struct pool *pool, const comparison *c, const struct row *function)
{
    const struct evidence *e = c->diff.evidence;
    string_list sentences = {0};
    if (grouping_is_coarse(c->diff.table->grouping) || c->diff.table->grouping == GROUP_SYMBOL)
        return sentences;
    id_list runs = runs_to_show(pool, c, SIZE_MAX);
    VEC_EACH (run, runs) {
        string_list hosts = hosts_of(pool, e, cell_at(e, function, *run));
        if (hosts.count)
            VEC_PUSH(pool, sentences,
                     pool_printf(pool, "In %s it was inlined into %s.", e->plan.runs[*run].name,
                                 text_list(pool, &hosts, MOST_HOSTS)));
    }
    return sentences;
}
