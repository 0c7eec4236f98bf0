#include "read/maqao/compare_loops.h"

#include "base/text.h"
#include "read/maqao/html.h"
#include "read/maqao/loops.h"

static void read_run_names(struct boxes *boxes, struct cells row)
{
    bool is_first = !boxes->run_names.count;
    for (size_t i = 0; is_first && i < row.count; i++) {
        struct span name = span_trim(span_from(row.at[i], strlen("Run ")));
        VEC_PUSH(boxes->input->pool, boxes->run_names,
                 pool_copy(boxes->input->pool, name.at, name.length));
    }
    if (row.count != boxes->run_names.count)
        input_fail(boxes->input, "this table has %zu runs, but the first has %zu", row.count,
                   boxes->run_names.count);
    boxes->ranges.count = boxes->width = 0;
}

/* A region reads "/path/a.c: 17-18". Its directory goes, since it differs between runs. */
static struct span ranges_of(struct pool *pool, struct span regions)
{
    struct text ranges = {.pool = pool};
    while (regions.length) {
        struct span region = span_base_name(span_trim(span_take(&regions, '\n')));
        const char *colon = span_find_last(region, ':');
        if (!colon)
            continue;
        if (ranges.bytes.count)
            text_append(&ranges, span_of(","));
        text_append(&ranges, span_between(region.at, colon + 1));
        text_append(&ranges, span_trim(span_between(colon + 1, span_end(region))));
    }
    return text_span(&ranges);
}

static void read_titles(struct boxes *boxes, struct cells row)
{
    size_t runs = boxes->run_names.count;
    if (!runs || row.count % runs)
        input_fail(boxes->input, "expected the same titles for each of the %zu runs", runs);
    boxes->width = row.count / runs;
    boxes->lists_loops = !title_is(row.at[0], "asmfctid");
    boxes->metrics = metric_columns_find(row, 0, boxes->width);
    boxes->features = feature_columns_find((struct cells){row.at, boxes->width});
}

/* A run that has nothing in this row takes one empty cell. */
static void read_code(struct boxes *boxes, struct cells row, const struct span *tooltips)
{
    size_t at = 0;
    for (size_t run = 0; run < boxes->run_names.count; run++) {
        size_t width = cell_text(row, at).length ? boxes->width : 1;
        if (at + width > row.count)
            input_fail(boxes->input, "the row is cut short, or has lost a cell");
        struct cells cells = {row.at + at, width};
        at += width;
        if (!cells.at[0].length)
            continue;
        struct boxed_code code = {
            .run = run, .name = tooltips[at - width], .line = boxes->input->line};
        code.ranges = run < boxes->ranges.count ? boxes->ranges.at[run] : NO_SPAN;
        if (!metric_columns_read(&boxes->metrics, boxes->input, &boxes->style, cells, 0,
                                 &code.values))
            continue;
        if (boxes->lists_loops) {
            code.loop = loop_new(loop_id(boxes->input, cells.at[0]));
            feature_columns_read(&boxes->features, boxes->input, &boxes->style, cells, &code.loop);
        }
        VEC_PUSH(boxes->input->pool, boxes->code, code);
    }
    if (at < row.count)
        input_fail(boxes->input, "the row has more cells than its titles");
}

void boxes_row(struct boxes *boxes, const struct html_row *html_row)
{
    struct cells row = html_row->cells;
    struct span first = row.at[0];
    if (span_starts(first, "Run ")) {
        read_run_names(boxes, row);
    } else if (span_ends(first, "Source Regions")) {
        for (size_t i = 1; i < row.count; i += 2)
            VEC_PUSH(boxes->input->pool, boxes->ranges, ranges_of(boxes->input->pool, row.at[i]));
    } else if (title_is(first, "asmfctid asmloopid assemblyloopid")) {
        read_titles(boxes, row);
    } else if (cells_next_filled(row, 0) == row.count || title_is(first, "analysis")) {
        boxes->width = 0;
    } else if (boxes->width) {
        read_code(boxes, row, html_row->tooltips);
    }
}

/* The page names no loop's function, so it is searched for, but only for the hottest loops. */
enum {
    MOST_LOOPS_PLACED = 1000
};

static const double rounding_pct = 0.025;

/* This is a function that may hold a loop. */
struct candidate {
    size_t row;
    double coverage;
    struct span ranges; /* The function has the source ranges of its box. */
    struct span stem;   /* This is its name without parameters or the suffix of a clone. */
};

typedef VEC(struct candidate) candidate_list;
typedef VEC(const struct boxed_code *) code_list;

static code_list *split_by_run(struct pool *pool, const struct boxes *boxes, const run_list *runs)
{
    code_list *lists = POOL_ARRAY(pool, code_list, runs->count);
    VEC_EACH (code, boxes->code)
        if (code->run < runs->count)
            VEC_PUSH(pool, lists[code->run], code);
    return lists;
}

static bool lists_same_runs(const struct boxes *boxes, const run_list *runs)
{
    bool same = boxes->run_names.count == runs->count;
    for (size_t run = 0; same && run < runs->count; run++)
        same = !strcmp(boxes->run_names.at[run], runs->at[run].label);
    return same;
}

/* A boxed function's figures tell which row it is, or else its figures and its name. */
static uint32_t *figures_slot(struct pool *pool, struct map *map, const struct values *values,
                              struct span name, size_t fresh)
{
    const double figures[] = {
        or_zero(values->of[METRIC_COVERAGE]), or_zero(values->of[METRIC_TIME]),
        or_zero(values->of[METRIC_MAX_TIME]), or_zero(values->of[METRIC_THREADS])};
    return map_insert(pool, map, key_texts(KEY_BYTES(figures).text, name), fresh);
}

static int larger_candidate_first(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    int order = ORDER(b->coverage, a->coverage);
    return order ? order : ORDER(a->row, b->row);
}

static candidate_list find_candidates(const struct reading *reading, const struct input *input,
                                      const struct profile *profile, const code_list *functions)
{
    struct map by_figures = {0};
    for (size_t i = 0; i < functions->count; i++) {
        const struct span names[] = {NO_SPAN, functions->at[i]->name};
        for (size_t n = 0; n < COUNT_OF(names); n++) {
            uint32_t *owner =
                figures_slot(input->pool, &by_figures, &functions->at[i]->values, names[n], i);
            *owner = *owner == i ? *owner : NO_INDEX;
        }
    }
    candidate_list candidates = {0};
    for (size_t row = 0; row < profile->symbols.count; row++) {
        struct values values = profile_row(profile, row);
        struct candidate candidate = {row, values.of[METRIC_COVERAGE], NO_SPAN, NO_SPAN};
        if (or_zero(candidate.coverage) == 0)
            continue;
        struct symbol symbol = reading->symbols->list.at[profile->symbols.at[row]];
        uint32_t at = *figures_slot(input->pool, &by_figures, &values, NO_SPAN, NO_INDEX);
        if (at == NO_INDEX)
            at = *figures_slot(input->pool, &by_figures, &values, symbol_name(&symbol), NO_INDEX);
        candidate.ranges = at < functions->count ? functions->at[at]->ranges : NO_SPAN;
        candidate.stem = (struct span){symbol.name, strcspn(symbol.name, ".(")};
        VEC_PUSH(input->pool, candidates, candidate);
    }
    VEC_SORT(candidates, larger_candidate_first);
    return candidates;
}

/* Functions that inline the same code can share a box, whose ranges are then those of neither. */
static void give_ranges(struct reading *reading, const struct input *input, struct profile *profile,
                        const candidate_list *candidates)
{
    struct map owners = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        const struct candidate *candidate = &candidates->at[i];
        uint32_t *owner =
            map_insert(input->pool, &owners, key_number((uintptr_t)candidate->ranges.at), i);
        if (*owner != NO_INDEX && !span_equal(candidates->at[*owner].stem, candidate->stem))
            *owner = NO_INDEX;
    }
    VEC_EACH (candidate, *candidates) {
        if (!candidate->ranges.length ||
            map_get(&owners, key_number((uintptr_t)candidate->ranges.at)) == NO_INDEX)
            continue;
        struct symbol symbol = reading->symbols->list.at[profile->symbols.at[candidate->row]];
        profile->symbols.at[candidate->row] =
            function_with_ranges(reading, input, symbol_name(&symbol),
                                 span_of(reading->symbols->modules.at[symbol.module]),
                                 candidate->ranges, candidate->coverage);
    }
}

static bool overlaps_all(struct span function, struct span loop)
{
    bool found = false;
    for (struct source_range wanted, own; source_range_take(&loop, &wanted);) {
        found = false;
        for (struct span rest = function; !found && source_range_take(&rest, &own);)
            found = source_ranges_overlap(own, wanted);
        if (!found)
            break;
    }
    return found;
}

/*
 * Returns the one function that has the time left to hold the loop, and its lines if `by_lines`, or
 * else NULL. Among the clones of one function in one box, the largest will do.
 */
static const struct candidate *only_candidate(const struct profile *profile,
                                              const candidate_list *candidates,
                                              const struct boxed_code *loop, bool by_lines)
{
    const struct candidate *found = NULL;
    double needed = loop->values.of[METRIC_COVERAGE] - rounding_pct;
    VEC_EACH (candidate, *candidates) {
        if (candidate->coverage < needed)
            break;
        if (profile_value(profile, candidate->row, METRIC_COVERAGE) < needed ||
            (by_lines && !overlaps_all(candidate->ranges, loop->ranges)))
            continue;
        if (found && (!by_lines || found->ranges.at != candidate->ranges.at ||
                      !span_equal(found->stem, candidate->stem)))
            return NULL;
        found = found ? found : candidate;
    }
    return found;
}

static int hotter_loop_first(const void *first, const void *second)
{
    const struct boxed_code *a = *(const struct boxed_code *const *)first,
                            *b = *(const struct boxed_code *const *)second;
    int order = ORDER(b->values.of[METRIC_COVERAGE], a->values.of[METRIC_COVERAGE]);
    return order ? order : ORDER(a, b);
}

static void place_loops(struct reading *reading, struct input *page, struct profile *profile,
                        const candidate_list *candidates, code_list loops)
{
    const double least_without_lines_pct = 1;
    loops_check_count(page, loops.count);
    VEC_SORT(loops, hotter_loop_first);
    for (size_t i = 0; i < loops.count && i < MOST_LOOPS_PLACED; i++) {
        const struct boxed_code *loop = loops.at[i];
        const struct candidate *candidate = only_candidate(profile, candidates, loop, true);
        if (!candidate && loop->values.of[METRIC_COVERAGE] >= least_without_lines_pct)
            candidate = only_candidate(profile, candidates, loop, false);
        page->line = loop->line;
        if (candidate)
            loop_carve(reading, page, profile, candidate->row,
                       (struct sampled_loop){loop->ranges, loop->loop, loop->values});
    }
}

static void on_loop_row(const struct html_row *row, void *boxes)
{
    if (!strcmp(row->table, "loop_cmp_table"))
        boxes_row(boxes, row);
}

void compare_loops_read(struct reading *reading, const struct boxes *functions,
                        struct input *loops_page)
{
    struct pool *pool = functions->input->pool;
    const run_list *runs = &reading->runs;
    struct boxes loops = {.input = loops_page}, none = {0};
    if (loops_page && span_is(html_title(html_load(loops_page)), "OV - Compare Loops"))
        html_rows(loops_page, on_loop_row, &loops);
    if (loops_page && loops.run_names.count && !lists_same_runs(&loops, runs)) {
        loops_page->line = 0;
        input_fail(loops_page, "its runs are not those of the functions page beside it; the two "
                               "are from different reports");
    }
    const code_list *functions_of =
        split_by_run(pool, lists_same_runs(functions, runs) ? functions : &none, runs);
    const code_list *loops_of = split_by_run(pool, &loops, runs);
    /* One function gets the same symbol in every run. */
    reading->lists_symbols_once = false;
    for (size_t run = 0; run < runs->count; run++) {
        struct profile *profile = runs->at[run].repeats.at[0];
        if (!functions_of[run].count && !loops_of[run].count)
            continue;
        candidate_list candidates =
            find_candidates(reading, functions->input, profile, &functions_of[run]);
        give_ranges(reading, functions->input, profile, &candidates);
        if (loops_page)
            place_loops(reading, loops_page, profile, &candidates, loops_of[run]);
    }
}
