/* Makes the tables of loops, lines and instructions that --function shows for one function. */
#include "compare/why/side_by_side.h"
#include "report/tables/grid.h"
#include "report/wording.h"

enum {
    MOST_HOTSPOTS = 10,
    MOST_LOOPS_IN_DETAIL = 2,
    MOST_QUOTED_LINES = 8,
    MOST_ALIGNED_LINES = 20,
    MOST_INSTRUCTIONS = 50,
    MOST_NAMES = 3
};

/* Without --all, a loop or line needs this fraction of its function's cost to be shown. */
static const double least_fraction = 0.01;
/*
 * The hottest loop is shown line by line. If that loop has this fraction of the function's cost, a
 * table of the whole function's lines would repeat it, and is shown only under --all.
 */
static const double dominant_fraction = 0.8;

/* Holds a function's loops or lines, and the table that is being filled from them. */
struct hotspots_grid {
    struct grid grid;
    const comparison *c;
    const struct evidence *e;
    const struct table *table;
    id_list runs;
    /* The costliest loops or lines get a row each, and the others are added up in "the rest". */
    row_list shown, others;
    string_list paths; /* The table's footnote names the source files that it quotes. */
    struct map quoted_paths;
};

static struct hotspots_grid start_grid(struct pool *pool, const comparison *c,
                                       const struct table *table, const struct row *function)
{
    struct hotspots_grid hotspots = {
        {.pool = pool}, c, c->diff.evidence, table, .runs = runs_in_detail(pool, c)};
    size_t most = most_shown(&c->shown, MOST_HOTSPOTS);
    row_list rows = table ? hotspot_rows_of(pool, table, function->about) : (row_list){0};
    VEC_EACH (row, rows) {
        if ((*row)->is_hotspot && hotspots.shown.count < most &&
            (c->shown.shows_all || (*row)->weight >= least_fraction * function->weight))
            VEC_PUSH(pool, hotspots.shown, *row);
        else
            VEC_PUSH(pool, hotspots.others, *row);
    }
    return hotspots;
}

static struct hotspot_view hotspot_in(const struct hotspots_grid *hotspots,
                                      const struct row *hotspot, size_t run)
{
    return hotspot_view(hotspots->e, hotspots->table, cell_at(hotspots->e, hotspot, run));
}

/* A hotspot's lines in one run, and that run's version of their file. */
struct quote {
    const struct source_file *file; /* The file is NULL if its text could not be read. */
    struct source_range range;
};

static struct quote quote_in(const struct hotspots_grid *hotspots, const struct row *hotspot,
                             size_t run)
{
    struct source_range range = hotspot_in(hotspots, hotspot, run).source;
    const struct source_file *file = source_file_of(hotspots->e->sources, run, range.file);
    return (struct quote){file && file->path ? file : NULL, range};
}

/*
 * Picks the run whose source text is quoted. A baseline is the last choice, because a hotspot's
 * name has the line numbers of a newer run.
 */
static struct quote quote_of(const struct hotspots_grid *hotspots, const struct row *hotspot)
{
    struct quote best = {0};
    VEC_EACH (run, hotspots->runs) {
        struct quote quote = quote_in(hotspots, hotspot, *run);
        if (quote.file && (!best.file || *run != baseline_of(hotspots->e, *run)))
            best = quote;
    }
    return best;
}

/*
 * Returns a source line, or NULL if the file could not be read. The line loses as much indentation
 * as the first line of the quote has.
 */
static const char *quoted_line(struct hotspots_grid *hotspots, struct quote quote, uint32_t line)
{
    struct pool *pool = hotspots->grid.pool;
    if (!quote.file)
        return NULL;
    const char *first = source_line_text(pool, quote.file, quote.range.first);
    const char *text = source_line_text(pool, quote.file, line);
    if (text && map_add(pool, &hotspots->quoted_paths, key_string(quote.file->path))) {
        VEC_PUSH(pool, hotspots->paths, quote.file->path);
        hotspots->grid.footnote = pool_printf(pool, "The text is that of %s.",
                                              text_list(pool, &hotspots->paths, MOST_NAMES));
    }
    for (; first && text && *first == ' ' && *text == ' '; first++)
        text++;
    return text;
}

static void add_costs(struct hotspots_grid *hotspots, const char *label, const row_list *rows)
{
    grid_add(&hotspots->grid, label, TONE_PLAIN);
    VEC_EACH (run, hotspots->runs)
        grid_add_value(&hotspots->grid, hotspots->c, hotspots->e->basis.cost,
                       rows_cost(hotspots->e, rows, *run), false);
}

/* Adds a row under a hotspot, with a text for each run, unless all are empty or 0. */
static void add_detail(struct hotspots_grid *hotspots, const char *title, const char **texts)
{
    bool is_empty = true;
    for (size_t i = 0; i < hotspots->runs.count; i++)
        is_empty &= !texts[i] || !strcmp(texts[i], "0");
    if (is_empty)
        return;
    grid_add(&hotspots->grid, pool_printf(hotspots->grid.pool, "  %s", title), TONE_QUIET);
    for (size_t i = 0; i < hotspots->runs.count; i++)
        grid_add(&hotspots->grid, texts[i], TONE_QUIET);
    grid_add(&hotspots->grid, NULL, TONE_PLAIN);
}

static const char *feature_text(struct pool *pool, const struct loop *loop,
                                enum loop_feature feature)
{
    double value = loop ? loop->features[feature] : ABSENT;
    if (value == 0 && (feature == LOOP_VECTOR_BITS || feature == LOOP_VECTORIZATION))
        return "scalar";
    return is_known(value) ? pool_printf(pool, "%g", round_places(value, value < 10)) : NULL;
}

static void add_details(struct hotspots_grid *hotspots, const struct row *hotspot,
                        bool with_features)
{
    struct pool *pool = hotspots->grid.pool;
    size_t count = hotspots->runs.count;
    const char **texts = POOL_ARRAY(pool, const char *, count);
    struct hotspot_view *views = POOL_ARRAY(pool, struct hotspot_view, count);
    /*
     * The row "At" gives the hotspot's lines in a run, if they do not overlap the lines in its
     * name.
     */
    struct span name = span_of(hotspot->about->name), first_word = span_take_word(&name);
    struct source_range named = NO_RANGE;
    source_range_take(&first_word, &named);
    for (size_t i = 0; i < count; i++) {
        views[i] = hotspot_in(hotspots, hotspot, hotspots->runs.at[i]);
        if (!source_ranges_overlap(views[i].source, named))
            texts[i] = source_range_spelling(pool, views[i].source);
    }
    add_detail(hotspots, "At", texts);
    for (size_t i = 0; i < count; i++)
        texts[i] = with_features && views[i].loop != views[i].outermost ? "inner loop" : NULL;
    add_detail(hotspots, "Counts are of", texts);
    for (enum loop_feature feature = 0; with_features && feature < LOOP_SHOWN_FEATURES; feature++) {
        for (size_t i = 0; i < count; i++)
            texts[i] = feature_text(pool, views[i].loop, feature);
        add_detail(hotspots, loop_features[feature].title, texts);
    }
}

static struct grid costs_grid(struct hotspots_grid hotspots)
{
    struct grid *grid = &hotspots.grid;
    const struct evidence *e = hotspots.e;
    bool by_line = hotspots.table->grouping == GROUP_LINE;
    grid_column(grid,
                pool_printf(grid->pool, "%s by %s", metric_title(grid->pool, e, e->basis.cost),
                            by_line ? "line" : "loop"),
                ROLE_NAME);
    grid_run_columns(grid, hotspots.c, &hotspots.runs);
    grid_column(grid, "Source", ROLE_PROSE);
    VEC_EACH (hotspot, hotspots.shown) {
        add_costs(&hotspots, (*hotspot)->about->name, &(row_list){hotspot, 1, 1});
        struct quote quote = by_line ? quote_of(&hotspots, *hotspot) : (struct quote){0};
        grid_add(grid, quoted_line(&hotspots, quote, quote.range.first), TONE_PLAIN);
        add_details(&hotspots, *hotspot,
                    hotspots.c->shown.shows_all ||
                        hotspot < hotspots.shown.at + MOST_LOOPS_IN_DETAIL);
    }
    /*
     * The loops or lines that are not shown are added up in a row called "the rest". That row is
     * left out if each cost is the time of the slowest thread, since different threads may be the
     * slowest in different loops.
     */
    if (hotspots.others.count && e->basis.costs_add_up) {
        add_costs(&hotspots, "the rest", &hotspots.others);
        grid_add(grid, NULL, TONE_PLAIN);
    }
    return grid_finish(grid);
}

/*
 * Quotes the first source lines of the hottest loops. This table serves for loops that a profiler
 * such as MAQAO reported, which have no cost by line.
 */
static struct grid loop_text_grid(struct hotspots_grid hotspots)
{
    struct grid *grid = &hotspots.grid;
    grid_column(grid, "Line", ROLE_NAME);
    grid_column(grid, "Source", ROLE_PROSE);
    for (size_t i = 0; i < hotspots.shown.count && i < MOST_LOOPS_IN_DETAIL; i++) {
        struct quote quote = quote_of(&hotspots, hotspots.shown.at[i]);
        struct source_range range = quote.range;
        for (uint32_t line = range.first;
             line <= range.last && line < range.first + MOST_QUOTED_LINES; line++) {
            const char *text = quoted_line(&hotspots, quote, line);
            if (!text)
                break;
            grid_add(grid, pool_printf(grid->pool, "%.*s:%u", SPAN_ARGS(range.file), line),
                     TONE_QUIET);
            grid_add(grid, text, TONE_PLAIN);
        }
    }
    return grid_finish(grid);
}

static enum side numbering_side(const struct aligned_line *line)
{
    return line->sides[SIDE_RUN].is_present ? SIDE_RUN : SIDE_BASELINE;
}

/* Returns a source line's number, such as "7", or "7 (now 9)" if an edit has moved the line. */
static const char *line_label(struct pool *pool, const struct aligned_line *line)
{
    uint32_t before = line->sides[SIDE_BASELINE].line, now = line->sides[numbering_side(line)].line;
    if (before && before != now)
        return pool_printf(pool, "%u (now %u)", before, now);
    return now ? pool_printf(pool, "%u", now) : "none";
}

static void add_line_figures(struct hotspots_grid *hotspots, const struct line_code *code)
{
    struct grid *grid = &hotspots->grid;
    size_t count = code->instructions.count;
    grid_add_value(grid, hotspots->c, hotspots->e->basis.cost,
                   code->is_present ? code->cost : ABSENT, false);
    grid_add(grid, count ? pool_printf(grid->pool, "%zu", count) : NULL, TONE_QUIET);
}

/* Shows each line's cost and number of instructions in both builds, and its text. */
static struct grid aligned_lines_grid(struct hotspots_grid hotspots,
                                      const struct side_by_side *both)
{
    struct grid *grid = &hotspots.grid;
    const struct row *hotspot = hotspots.shown.at[0];
    struct quote quotes[SIDE_COUNT] = {{0}};
    grid_column(grid, pool_printf(grid->pool, "Lines of %s", hotspot->about->name), ROLE_NAME);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!both->loops[side])
            continue;
        grid_column(grid, hotspots.e->plan.runs[both->runs[side]].name, ROLE_NUMBER);
        grid_column(grid, "Instructions", ROLE_NUMBER);
        quotes[side] = quote_in(&hotspots, hotspot, both->runs[side]);
    }
    grid_column(grid, "Source", ROLE_PROSE);
    struct side_by_side hottest = *both;
    if (!hotspots.c->shown.shows_all)
        side_by_side_keep_hottest(grid->pool, &hottest, MOST_ALIGNED_LINES);
    VEC_EACH (line, hottest.lines) {
        grid_add(grid, line_label(grid->pool, line), TONE_PLAIN);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            if (both->loops[side])
                add_line_figures(&hotspots, &line->sides[side]);
        enum side side = numbering_side(line);
        /*
         * Each line is quoted on its own, so that it loses all its indentation and needs less room.
         */
        quotes[side].range.first = line->sides[side].line;
        grid_add(grid, quoted_line(&hotspots, quotes[side], line->sides[side].line), TONE_PLAIN);
    }
    if (grid_rows(grid) <= both->lines.count)
        grid->footnote = pool_printf(grid->pool, "These are the hottest of its %zu lines. %s",
                                     both->lines.count, grid->footnote ? grid->footnote : "");
    return grid_finish(grid);
}

static struct grid instructions_grid(struct pool *pool, const struct evidence *e,
                                     const struct side_by_side *both)
{
    struct grid grid = {.pool = pool};
    grid_column(&grid, "Line", ROLE_NAME);
    grid_column(&grid, e->plan.runs[both->runs[SIDE_BASELINE]].name, ROLE_WORD);
    grid_column(&grid, e->plan.runs[both->runs[SIDE_RUN]].name, ROLE_PROSE);
    VEC_EACH (line, both->lines) {
        string_list old = line->sides[SIDE_BASELINE].instructions;
        string_list now = line->sides[SIDE_RUN].instructions;
        for (size_t row = 0; row < at_least(old.count, now.count); row++) {
            grid_add(&grid, row ? NULL : line_label(pool, line), TONE_QUIET);
            grid_add(&grid, row < old.count ? old.at[row] : NULL, TONE_PLAIN);
            grid_add(&grid, row < now.count ? now.at[row] : NULL, TONE_PLAIN);
        }
    }
    if (both->has_same_instructions)
        grid.footnote = "Both builds have the same instructions, apart from registers and numbers.";
    return grid_finish(&grid);
}

void add_hotspot_grids(struct pool *pool, const comparison *c, const struct row *function,
                       struct detail *detail)
{
    struct hotspots_grid loops = start_grid(pool, c, c->diff.loops, function),
                         lines = start_grid(pool, c, c->diff.lines, function);
    bool needs_lines = true;
    if (loops.shown.count) {
        VEC_PUSH(pool, detail->grids, costs_grid(loops));
        const struct row *hottest = loops.shown.at[0];
        struct side_by_side both = side_by_side_of(pool, loops.e, loops.table, hottest,
                                                   most_changed_run(loops.e, hottest));
        VEC_PUSH(pool, detail->grids,
                 both.lines.count ? aligned_lines_grid(loops, &both) : loop_text_grid(loops));
        struct grid instructions = instructions_grid(pool, loops.e, &both);
        if (c->shown.shows_all || grid_rows(&instructions) <= MOST_INSTRUCTIONS)
            VEC_PUSH(pool, detail->grids, instructions);
        else
            VEC_PUSH(pool, detail->sentences, "--all lists the instructions of its hottest loop.");
        needs_lines = !both.lines.count || hottest->weight < dominant_fraction * function->weight;
    }
    if (lines.shown.count && (needs_lines || c->shown.shows_all))
        VEC_PUSH(pool, detail->grids, costs_grid(lines));
}
