#include "read/maqao/boxes.h"

/* An entry is one function or loop of one run, as a box lists it. */
struct entry {
    /* The location is the heading of the entry's box, such as "cg.cpp:105". */
    const char *location;
    /* The ranges are the source lines of all the run's entries in the box. Only HTML has them. */
    struct span ranges;
    struct span name; /* Only HTML has the function's name, and its entities are not decoded. */
    struct values values;
    struct loop *loop;
    size_t line;
};

struct box_run {
    const char *name;
    VEC(struct entry) entries;
    struct metric_columns columns;
    /* The remaining members give the run's count of columns and its lines in the current box. */
    size_t width;
    struct span ranges;
};

static const char unknown[] = "[unknown]";
static const char id_titles[] = "asmfctid asmloopid assemblyloopid";

static struct box_run *run_at(struct boxes *boxes, size_t index)
{
    VEC_EXTEND(boxes->sheet->input->pool, boxes->runs, index + 1);
    return &boxes->runs.at[index];
}

static void read_run_names(struct boxes *boxes, struct sheet_row row)
{
    boxes->named_runs = 0;
    for (size_t i = 0; (i = next_filled(row, i)) < row.count; i++) {
        struct box_run *run = run_at(boxes, boxes->named_runs++);
        struct span name = span_trim(span_from(row.at[i], strlen("Run ")));
        if (run->name && !span_is_like(name, run->name))
            input_fail(boxes->sheet->input, "this table has other runs than the first");
        run->name = run->name ? run->name : span_copy(boxes->sheet->input->pool, name).at;
        run->ranges = NO_SPAN;
    }
}

/* Turns lines such as "/path/a.c: 17-18" into "a.c:17-18,...". Directories differ between runs. */
static struct span ranges_of(struct pool *pool, struct span regions)
{
    struct text ranges = {.pool = pool};
    while (regions.length) {
        struct span region = span_base_name(span_trim(span_take(&regions, '\n')));
        const char *colon = span_find_last(region, ':');
        if (colon)
            text_printf(&ranges, "%s%.*s:%.*s", ranges.bytes.count ? "," : "",
                        SPAN_ARGS(span_between(region.at, colon)),
                        SPAN_ARGS(span_trim(span_between(colon + 1, span_end(region)))));
    }
    return text_span(&ranges);
}

static void read_titles(struct boxes *boxes, struct sheet_row row, size_t first)
{
    sheet_set_header(boxes->sheet);
    boxes->first_column = first;
    /* MAQAO's text export has the titles above the run names, and pads its rows. */
    boxes->is_compact = boxes->named_runs;
    boxes->titled_runs = 0;
    for (size_t start = first, end; field_at(row, start).length; start = end) {
        for (end = start + 1; field_at(row, end).length && !title_is(row.at[end], id_titles);)
            end++;
        struct box_run *run = run_at(boxes, boxes->titled_runs++);
        run->width = end - start;
        /* In the text export, a run that is absent from the box has only a column of ids. */
        if (run->width > 1)
            run->columns = metric_columns_find(row, start, end);
    }
}

static void read_entries(struct boxes *boxes, struct sheet_row row, const struct html_row *html)
{
    struct input *input = boxes->sheet->input;
    if (boxes->titled_runs != boxes->named_runs)
        input_fail(input, "this table has titles for %zu runs, but %zu run names",
                   boxes->titled_runs, boxes->named_runs);
    size_t at = boxes->first_column;
    for (struct box_run *run = boxes->runs.at; run < boxes->runs.at + boxes->named_runs; run++) {
        bool listed = field_at(row, at).length;
        size_t width = listed || !boxes->is_compact ? run->width : 1;
        /* A function must have all its fields or none, but a loop may lack its analysis. */
        for (size_t column = at; column < at + width; column++)
            if (listed != (field_at(row, column).length > 0) &&
                (!boxes->lists_loops || column >= row.count))
                input_fail(input, "the row is cut short, or has lost a cell near column %zu",
                           column + 1);
        struct entry entry = {boxes->location, run->ranges, NO_SPAN, .line = input->line};
        if (listed && width > 1 &&
            metric_columns_read(&run->columns, boxes->sheet, at, &entry.values)) {
            if (html)
                entry.name = html->tooltips[at];
            if (boxes->lists_loops) {
                loops_check_count(input, run->entries.count + 1);
                entry.loop = POOL_NEW(input->pool, struct loop);
                *entry.loop = loop_parse(input, row.at[at]);
                loop_read_features(boxes->sheet, at, entry.loop);
            }
            VEC_PUSH(input->pool, run->entries, entry);
        }
        at += width;
    }
    if (!is_empty_from(row, at))
        input_fail(input, "the row has more cells than its titles");
}

static bool is_id(struct span field)
{
    span_strip_prefix(&field, "-");
    return is_known(number_parse(field));
}

static void read_box_row(struct boxes *boxes, const struct html_row *html)
{
    struct sheet_row row = boxes->sheet->row;
    size_t first = next_filled(row, 0);
    struct span text = field_at(row, first);
    if (title_is(text, id_titles))
        read_titles(boxes, row, first);
    else if (span_starts_like(text, "Run "))
        read_run_names(boxes, row);
    else if (html && span_ends(text, "Source Regions"))
        for (size_t i = 1; i < row.count; i += 2)
            run_at(boxes, i / 2)->ranges = ranges_of(boxes->sheet->input->pool, row.at[i]);
    else if (boxes->titled_runs && (html || is_id(text) || is_id(field_at(row, first + 1))))
        read_entries(boxes, row, html);
}

static bool is_number_character(char c)
{
    return is_digit(c) || c == '.' || c == ',' || c == ' ';
}

static bool is_not_ascii(char c)
{
    return (unsigned char)c > 127 || c == '?';
}

/* Returns the "cg.cpp:105" in a heading such as "▶cg.cpp: 105 - 267.76 %", or else NULL. */
static const char *location_in(struct pool *pool, struct span text)
{
    if (!span_strip_suffix(&text, "%") || !span_strip_trailing(&text, is_number_character) ||
        !span_strip_suffix(&text, " -"))
        return NULL;
    struct span file = text;
    struct span line = span_from(text, text.length - span_strip_trailing(&file, is_digit));
    if (!line.length || !span_strip_suffix(&file, ": "))
        return NULL;
    /* Saving the text in another encoding turns the arrow into other bytes, or into a '?'. */
    if (!span_strip_prefix(&file, "▶") && !span_strip_prefix(&file, "▼"))
        span_strip_leading(&file, is_not_ascii);
    file = span_trim(file);
    if (span_is_like(file, "<unknown>") || !file.length)
        return unknown;
    return pool_printf(pool, "%.*s:%.*s", SPAN_ARGS(file), SPAN_ARGS(line));
}

void boxes_read_row(struct boxes *boxes, const struct html_row *html)
{
    struct sheet_row row = boxes->sheet->row;
    size_t first = next_filled(row, 0);
    struct span text = field_at(row, first);
    const char *location = location_in(boxes->sheet->input->pool, text);
    if (html && !location && span_is(html->table, "h3"))
        location = unknown;
    /*
     * A row with one field is a heading that ends the box, unless that field is an id, a source
     * position, a run's name or a button.
     */
    bool ends_box = first == boxes->first_column && is_empty_from(row, first + 1) && !is_id(text) &&
                    !span_find_char(text, ':') && !title_is(text, id_titles) &&
                    !title_is(span_take(&text, ' '), "run show hide");
    if (location || ends_box) {
        boxes->location = location;
        boxes->named_runs = boxes->titled_runs = 0;
    } else if (boxes->location) {
        read_box_row(boxes, html);
    }
}

void boxes_add_runs(const struct boxes *boxes, struct reading *reading)
{
    VEC_EACH (run, boxes->runs) {
        struct profile *profile = reading_add_run(reading, span_of(run->name));
        VEC_EACH (entry, run->entries) {
            struct span name = span_of(entry->location);
            profile_add_row(profile,
                            reading_symbol(reading, boxes->sheet->input, name, NO_SPAN,
                                           entry->location == unknown ? NO_SPAN : name),
                            &entry->values);
        }
    }
}

/*
 * Returns the figures that both the boxes and the by-name table give, with 0 for the rest. Boxes
 * may lack names, so equal figures are what links an entry to a function.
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
 * A match counts the box entries and the profile's rows that have one set of figures. Entries with
 * names are also counted in a second match, for their figures and name together.
 */
struct match {
    const struct entry *first;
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

static void count_entry(struct match *match, const struct entry *entry)
{
    if (!match->entries++)
        match->first = entry;
    else if (strcmp(match->first->location, entry->location) != 0)
        match->has_several_locations = true;
}

/*
 * Gives each function of a profile the location of its box as a source, if all entries with its
 * figures agree on that. Fills `ranges` with each row's source lines, where they are known.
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
            match->first->location != unknown)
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
    /* A function is now added again, with its source, for each run, so duplicates must be found. */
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
    const struct entry *a = first, *b = second;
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
                                              const struct entry *loop, bool by_lines)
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

static void on_loop_row(const struct html_row *row, void *context)
{
    struct boxes *boxes = context;
    if (!span_is(row->table, "loop_cmp_table"))
        return;
    boxes->sheet->row = row->fields;
    /* Below its loops, a box has counts of the problems that MAQAO found in them. */
    if (is_empty_from(row->fields, 0) || title_is(row->fields.at[0], "analysis"))
        boxes->titled_runs = 0;
    else
        read_box_row(boxes, row);
}

void boxes_read_loops(const struct boxes *functions, struct reading *reading, struct input *page)
{
    struct boxes loops = {.sheet = &(struct sheet){.input = page}, .lists_loops = true};
    if (span_is(html_title(html_load(page)), "OV - Compare Loops"))
        html_rows(page, on_loop_row, &loops);
    for (size_t i = 0; i < loops.runs.count; i++) {
        if (loops.runs.count != reading->runs.count ||
            text_order(loops.runs.at[i].name, reading->runs.at[i].label))
            INPUT_FAIL_FILE(page, "its runs are not those of the functions page beside it; the two "
                                  "are from different reports");
        place_loops(reading, page, reading->runs.at[i].repeats.at[0], functions->row_ranges[i],
                    &loops.runs.at[i]);
    }
}
