/*
 * Works out which function of the by-name table each entry of a box is, or for a loop, belongs to.
 * That gives functions their source lines and their loops.
 */
#include "read/maqao/boxes.h"

/*
 * Returns `values` with 0 for each metric that the boxes or the by-name table lack. A box may not
 * name its functions, so its entries are matched to the table's rows by comparing these values.
 */
static struct values shared_figures(const struct box_run *run, const struct profile *profile,
                                    struct values values)
{
    struct values shared = {0};
    for (size_t i = 0; i < run->columns.count; i++) {
        enum metric metric = run->columns.at[i].metric;
        if (profile_has(profile, metric))
            shared.of[metric] = or_zero(values.of[metric]);
    }
    return shared;
}

/*
 * A match counts the box entries and the by-name table's rows that have identical figures. An entry
 * with a name is also counted in a second match, keyed by figures and name, which tells apart
 * functions whose figures are equal.
 */
struct match {
    const struct box_entry *first;
    size_t entries, rows;
    bool has_several_locations;
};

struct matches {
    struct pool *pool;
    VEC(struct match) list;
    struct map index;
};

static struct match *match_of(struct matches *matches, struct values figures, struct span name)
{
    uint32_t at = *map_insert(matches->pool, &matches->index,
                              key_texts(KEY_BYTES(figures).text, name), matches->list.count);
    if (at == matches->list.count)
        VEC_PUSH(matches->pool, matches->list, (struct match){0});
    return &matches->list.at[at];
}

static void count_entry(struct match *match, const struct box_entry *entry)
{
    if (!match->entries++)
        match->first = entry;
    else if (strcmp(match->first->location, entry->location) != 0)
        match->has_several_locations = true;
}

/*
 * Sets each function's source to the location of its box, such as "cg.cpp:105". That needs as many
 * box entries as rows with the function's figures, and one location for all those entries. Fills
 * `ranges` with each row's source lines, where they are known.
 */
static void locate_rows(const struct box_run *run, struct reading *reading, struct profile *profile,
                        struct span *ranges)
{
    struct matches matches = {.pool = pool_child(reading->scratch)};
    VEC_EACH (entry, run->entries) {
        struct values figures = shared_figures(run, profile, entry->values);
        count_entry(match_of(&matches, figures, NO_SPAN), entry);
        if (entry->name.length)
            count_entry(match_of(&matches, figures, entry->name), entry);
    }
    for (size_t row = 0; row < profile->symbols.count; row++)
        match_of(&matches, shared_figures(run, profile, profile_row(profile, row)), NO_SPAN)
            ->rows++;
    for (size_t row = 0; row < profile->symbols.count; row++) {
        struct symbol symbol = reading->symbols->list.at[profile->symbols.at[row]];
        struct values figures = shared_figures(run, profile, profile_row(profile, row));
        const struct match *match = match_of(&matches, figures, NO_SPAN);
        if (match->entries == match->rows && !match->has_several_locations &&
            strcmp(match->first->location, UNKNOWN_LOCATION) != 0)
            profile->symbols.at[row] = symbols_add(reading->symbols, symbol_name(&symbol),
                                                   symbol.module, span_of(match->first->location));
        if (match->entries > 1)
            match = match_of(&matches, figures, symbol_name(&symbol));
        if (match->entries == 1 && profile_value(profile, row, METRIC_COVERAGE) > 0)
            ranges[row] = match->first->ranges;
    }
    pool_free(matches.pool);
}

/* Returns a row's name without parameters or the suffix of a clone, which its clones share. */
static struct span stem_of(const struct reading *reading, const struct profile *profile, size_t row)
{
    const char *name = reading->symbols->list.at[profile->symbols.at[row]].name;
    return (struct span){name, strcspn(name, ".(")};
}

/*
 * Attaches each row's source ranges to its symbol. Different functions that inline the same code
 * can share a box, and then get no ranges, since the box does not say which lines are whose.
 */
static void attach_ranges(struct reading *reading, const struct input *input,
                          struct profile *profile, const struct span *ranges)
{
    struct map stems = {0}, stem_counts = {0};
    for (size_t row = 0; row < profile->symbols.count; row++) {
        uintptr_t box = (uintptr_t)ranges[row].at;
        if (ranges[row].length &&
            map_add(input->pool, &stems, key_numbered(stem_of(reading, profile, row), box)))
            ++*map_insert(input->pool, &stem_counts, key_number(box), 0);
    }
    for (size_t row = 0; row < profile->symbols.count; row++) {
        struct symbol symbol = reading->symbols->list.at[profile->symbols.at[row]];
        if (map_get(&stem_counts, key_number((uintptr_t)ranges[row].at)) == 1)
            profile->symbols.at[row] =
                function_with_ranges(reading, input, symbol_name(&symbol),
                                     span_of(reading->symbols->modules.at[symbol.module]),
                                     ranges[row], profile_value(profile, row, METRIC_COVERAGE));
    }
}

void boxes_locate_functions(struct boxes *boxes, struct reading *reading)
{
    const struct input *input = boxes->sheet->input;
    struct pool *pool = input->pool;
    struct map by_name = {0}, box_names = {0}, run_names = {0};
    VEC_EACH (run, boxes->runs)
        if (run->name)
            map_insert(pool, &by_name,
                       key_string(map_unique_name(pool, &box_names, run->name, "#")),
                       run - boxes->runs.at);
    /*
     * locate_rows adds a symbol with its source once for each run that has it, so from here on a
     * symbol must be looked up before it is added.
     */
    reading->lists_symbols_once = false;
    boxes->row_ranges = POOL_ARRAY(pool, struct span *, reading->runs.count);
    for (size_t i = 0; i < reading->runs.count; i++) {
        const char *name = map_unique_name(pool, &run_names, reading->runs.at[i].label, "#");
        uint32_t run = map_get(&by_name, key_string(name));
        if (!boxes->runs.at || run == NO_INDEX)
            continue;
        struct profile *profile = reading->runs.at[i].repeats.at[0];
        boxes->row_ranges[i] = POOL_ARRAY(pool, struct span, profile->symbols.count);
        locate_rows(&boxes->runs.at[run], reading, profile, boxes->row_ranges[i]);
        attach_ranges(reading, input, profile, boxes->row_ranges[i]);
    }
}

/* Compare Loops does not name a loop's function, so every function is a candidate for it. */
struct candidate {
    size_t row;
    double coverage;
    struct span ranges, stem;
};

typedef VEC(struct candidate) candidate_list;

static int larger_candidate_first(const void *first, const void *second)
{
    const struct candidate *a = first, *b = second;
    int order = ORDER(b->coverage, a->coverage);
    return order ? order : ORDER(a->row, b->row);
}

static int hotter_loop_first(const void *first, const void *second)
{
    const struct box_entry *a = first, *b = second;
    int order = ORDER(b->values.of[METRIC_COVERAGE], a->values.of[METRIC_COVERAGE]);
    return order ? order : ORDER(a->line, b->line);
}

/* Tells whether a loop has source ranges, and each of them overlaps one of the function's. */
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
 * Returns the function that must hold a loop, or NULL if none or several can. A function can hold
 * it if the loops placed so far have left it enough time and, with `by_lines`, it has the loop's
 * lines. Of a function's clones in one box, the hottest is returned.
 */
static const struct candidate *only_candidate(const struct profile *profile,
                                              const candidate_list *candidates,
                                              const struct box_entry *loop, bool by_lines)
{
    const double rounding_pct = 0.025, needed = loop->values.of[METRIC_COVERAGE] - rounding_pct;
    const struct candidate *found = NULL;
    VEC_EACH (candidate, *candidates) {
        if (candidate->coverage < needed)
            break;
        if (profile_value(profile, candidate->row, METRIC_COVERAGE) < needed ||
            (by_lines && !overlaps_all(candidate->ranges, loop->ranges)))
            continue;
        if (!found)
            found = candidate;
        else if (!by_lines || found->ranges.at != candidate->ranges.at ||
                 !span_equal(found->stem, candidate->stem))
            return NULL;
    }
    return found;
}

/* Splits loops off their functions. Each loop takes a search, so only the hottest are placed. */
static void place_loops(struct reading *reading, struct input *page, struct profile *profile,
                        const struct span *ranges, struct box_run *loops)
{
    const size_t most_loops = 1000;
    const double least_without_lines_pct = 1;
    candidate_list candidates = {0};
    for (size_t row = 0; row < profile->symbols.count; row++) {
        double coverage = profile_value(profile, row, METRIC_COVERAGE);
        if (coverage > 0)
            VEC_PUSH(page->pool, candidates,
                     (struct candidate){row, coverage, ranges ? ranges[row] : NO_SPAN,
                                        stem_of(reading, profile, row)});
    }
    VEC_SORT(candidates, larger_candidate_first);
    VEC_SORT(loops->entries, hotter_loop_first);
    loops->entries.count = at_most(loops->entries.count, most_loops);
    VEC_EACH (loop, loops->entries) {
        const struct candidate *candidate = only_candidate(profile, &candidates, loop, true);
        if (!candidate && loop->values.of[METRIC_COVERAGE] >= least_without_lines_pct)
            candidate = only_candidate(profile, &candidates, loop, false);
        if (!candidate)
            continue;
        page->line = loop->line;
        loop->loop->lines = symbols_source(reading->symbols, loop->ranges);
        loop_split_off(reading, page, profile, candidate->row, loop->loop, loop->values);
    }
}

void boxes_place_loops(const struct boxes *functions, struct reading *reading, struct input *page)
{
    box_run_list loops = boxes_read_loops(page);
    for (size_t i = 0; i < loops.count; i++) {
        if (loops.count != reading->runs.count ||
            text_order(loops.at[i].name, reading->runs.at[i].label))
            INPUT_FAIL_FILE(page, "its runs are not those of the functions page beside it; the two "
                                  "are from different reports");
        place_loops(reading, page, reading->runs.at[i].repeats.at[0], functions->row_ranges[i],
                    &loops.at[i]);
    }
}
