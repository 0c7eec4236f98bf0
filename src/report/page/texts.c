/* Words the page's titles and captions, lists its inputs, and quotes source lines for it. */
#include "report/page/page.h"
#include "report/wording.h"

enum {
    MOST_OUTLIERS_NAMED = 4,
    MOST_FILES_NAMED = 6,
    MOST_NAMES_IN_A_LIST = 8,
    MOST_LINES_OF_A_LOOP = 8
};

const char *page_subject(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    if (c->overview.subject)
        return c->overview.subject;
    if (e->plan.count == 1)
        return pool_printf(pool, "Profile of %s", e->plan.title);
    return pool_printf(pool, "%zu builds by %s, against %s", e->plan.count, e->basis.measure,
                       e->plan.title);
}

const char *column_meaning(const char *title)
{
    static const char *const meanings[][2] = {
        {"Wall time", "The time on the clock from start to end. With repeats, it is their median."},
        {"Profiled time", "The time that the profiler saw the program's functions run."},
        {"Profiled", "The time that the profiler saw the program's functions run."},
        {"CPU time", "The time that all threads spent on a processor, added up."},
        {"Range", "The lowest and the highest of the repeats."},
        {"Change", "The difference from the baseline, in percent of the baseline."},
        {"95% interval", "The true figure lies in this range, with 95% confidence."},
        {"Verdict", "A tie is too close to call. Unclear means that the measurements cannot tell."},
        {"GFLOP/s", "Billions of floating-point operations a second."},
        {"Compiled with", "The compiler and the flags that set this build apart."},
        {"Speed-up", "How many times as fast as at the first value."},
        {"Efficiency", "The speed-up, in percent of what perfect scaling would give."},
        {"Since first", "The change from the first point to the latest."},
        {"Noise", "How far the points usually lie from their level: one standard deviation."},
        {"Before", "The level before the newest point, which is its baseline."},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (!strcmp(title, meanings[i][0]))
            return meanings[i][1];
    return NULL;
}

const char *ranking_caption(struct pool *pool, bool has_intervals, bool has_tie_band)
{
    return pool_printf(pool, "Left is faster.%s%s",
                       has_intervals ? " A bar is the 95% interval of the change." : "",
                       has_tie_band ? " In the shaded band a change is too close to call." : "");
}

const char *waterfalls_caption(struct pool *pool, const struct evidence *e, const char *ends,
                               bool has_significant_bar, size_t left_out)
{
    struct text caption = {.pool = pool};
    SAY(&caption, "%s, part by part from %s.", metric_title(pool, e, e->basis.cost), ends);
    if (!e->basis.costs_add_up)
        SAY(&caption, "Each function counts by the thread that spent longest in it.");
    if (has_significant_bar)
        SAY(&caption, "* marks a change that stands out from the repeats.");
    if (left_out)
        SAY(&caption, "--all adds %zu more.", left_out);
    return text_string(&caption);
}

const char *history_caption(struct pool *pool, const struct evidence *e, size_t left_out)
{
    return pool_printf(pool,
                       "%s at each point. A level line is the median between two steps, and the "
                       "large dot is the newest point. The scales do not start at zero.%s",
                       measure_title(pool, e),
                       left_out ? pool_printf(pool, " --all adds %zu more charts.", left_out) : "");
}

const char *outliers_caption(struct pool *pool, const string_list *outliers)
{
    return pool_printf(pool, "The %s, at %s.",
                       outliers->count > 1 ? "squares are outliers" : "square is an outlier",
                       text_list(pool, outliers, MOST_OUTLIERS_NAMED));
}

static const char *inputs_text(struct pool *pool, const struct run *run)
{
    string_list paths = {0};
    double parts = ABSENT;
    VEC_EACH (repeat, run->repeats) {
        const char *input = (*repeat)->facts[FACT_INPUT];
        const char *path = input && run->repeats.count > 1 ? input : run->origin;
        if (!paths.count || strcmp(path, VEC_LAST(paths)) != 0)
            VEC_PUSH(pool, paths, path);
        parts = larger(parts, (*repeat)->figures[FIGURE_PARTS]);
    }
    const char *text = text_list(pool, &paths, MOST_NAMES_IN_A_LIST);
    return parts > 1 ? pool_printf(pool, "%s (a sum of %.0f parts)", text, parts) : text;
}

struct input_runs {
    const char *path;
    string_list names;
};

struct grid inputs_grid(struct pool *pool, const comparison *c)
{
    const struct run *runs = c->overview.inputs;
    VEC(struct input_runs) inputs = {0};
    struct map by_path = {0};
    for (const struct run *run = runs; run < runs + c->overview.input_count; run++) {
        const char *path = inputs_text(pool, run);
        size_t at = *map_insert(pool, &by_path, key_string(path), inputs.count);
        VEC_EXTEND(pool, inputs, at + 1);
        inputs.at[at].path = path;
        VEC_PUSH(pool, inputs.at[at].names, run->name);
    }
    struct grid grid = {.pool = pool};
    grid_column(&grid, "Input", ROLE_PROSE);
    grid_column(&grid, "Builds", ROLE_PROSE);
    VEC_EACH (input, inputs) {
        grid_add(&grid, input->path, TONE_PLAIN);
        grid_add(&grid, text_list(pool, &input->names, MOST_NAMES_IN_A_LIST), TONE_QUIET);
    }
    return grid_finish(&grid);
}

static bool is_plain_in_a_shell(char c)
{
    return is_word(c) || strchr("%+,-./:=@", c);
}

const char *command_text(struct pool *pool, const string_list *arguments)
{
    struct text options = {.pool = pool}, after_options = {.pool = pool}, *text = &options;
    string_list words = arguments_masked(pool, arguments);
    VEC_EACH (argument, words) {
        const char *quote = span_all(span_of(*argument), is_plain_in_a_shell) ? "" : "'";
        if (span_is(span_of(*argument), "--"))
            text = &after_options;
        text_printf(text, " %s", quote);
        for (const char *at = span_of(*argument).at; *at; at++)
            text_append(text, *at == '\'' ? span_of("'\\''") : (struct span){at, 1});
        text_append(text, span_of(quote));
    }
    return pool_printf(pool, "ovdiff%s -o report.html%s", text_string(&options),
                       text_string(&after_options));
}

const char *quote_line(struct quotes *quotes, const struct evidence *e, size_t run,
                       struct span file, uint32_t line)
{
    struct pool *pool = quotes->pool;
    const struct source_file *source = source_file_of(e->sources, run, file);
    const char *text = source_line_text(pool, source, line);
    if (!text)
        return NULL;
    map_add(pool, &quotes->lines, key_numbered(span_of(source->path), line));
    if (map_add(pool, &quotes->files, key_string(source->path)))
        VEC_PUSH(pool, quotes->paths, source->path);
    return text_printable(pool, text);
}

const char *quote_hotspot(struct quotes *quotes, const struct evidence *e, size_t run,
                          struct hotspot_view hotspot)
{
    struct source_range range = hotspot.source;
    /*
     * Only the first source line of a loop decoded from machine code is quoted here, since the page
     * shows its lines beside their instructions.
     */
    size_t most = hotspot.loop && !hotspot.loop->is_decoded ? MOST_LINES_OF_A_LOOP : 1;
    struct text text = {.pool = quotes->pool};
    for (uint32_t line = range.first; line <= range.last && line - range.first < most; line++) {
        const char *quoted = quote_line(quotes, e, run, range.file, line);
        if (quoted)
            text_printf(&text, "%s%s", text.bytes.count ? "\n" : "", quoted);
    }
    return text.bytes.count ? text_string(&text) : NULL;
}

const char *quotes_sentence(const struct quotes *quotes)
{
    struct text text = {.pool = quotes->pool};
    if (quotes->lines.count)
        SAY(&text, "The page holds %zu hot line%s of source, and no others, from %s.",
            quotes->lines.count, quotes->lines.count == 1 ? "" : "s",
            text_list(quotes->pool, &quotes->paths, MOST_FILES_NAMED));
    if (quotes->has_instructions)
        SAY(&text, "%s holds the instructions of the hottest loops.",
            quotes->lines.count ? "It also" : "The page");
    return text_string(&text);
}
