/* Matches lines by their text, or else by their distance from the start of their function. */
#include "match/loops/steps.h"
#include "match/spelling/spelling.h"

/* The line that a place counts for. */
struct own_line {
    uint32_t place, run;
    struct source_range line;
    uint32_t offset; /* This counts from the start of its function. */
    /* This indexes `starts`, or is NO_INDEX if the line does not move with the function. */
    uint32_t start;
};

struct line_matcher {
    struct hotspot_matcher *common;
    VEC(struct own_line) lines;
    id_list starts;     /* Each function has the earliest line that it starts on in any run. */
    uint32_t *start_of; /* Each symbol has an index into `starts`, plus 1. */
    struct map starts_by_name;
};

/* Accessors come from headers, or in Rust from any file, and count for the line that calls them. */
static bool is_own_code(struct source_range line, struct span own_file)
{
    return line.first && (span_equal(line.file, own_file) ||
                          (!source_file_is_header(line.file) && !span_ends(line.file, ".rs")));
}

/* Returns the innermost frame that is the place's function, or own code that was inlined in it. */
static struct inlined_call own_frame(const struct hotspot_matcher *matcher, uint32_t index)
{
    const struct symbol *symbols = matcher->set->symbols->list.at;
    const uint32_t *of_symbol = matcher->functions->of_symbol;
    const struct place *place = symbols[index].place;
    size_t depth = place->call_count;
    while (depth && of_symbol[place->calls[depth - 1].symbol] != of_symbol[index])
        depth--;
    struct inlined_call frame = place_frame(place, depth);
    struct span own_file = source_start(symbols[frame.symbol].source).file;
    for (; depth < place->call_count; depth++)
        if (is_own_code(source_start(place->calls[depth].source), own_file))
            frame = place->calls[depth];
    /* A line of a library's header tells the user less than the line of their own that calls it. */
    const struct function *functions = matcher->functions->list.at;
    if (!functions[of_symbol[index]].is_library_template)
        return frame;
    for (depth = place->call_count + 1; depth--;) {
        struct inlined_call outer = place_frame(place, depth);
        if (!functions[of_symbol[outer.symbol]].is_library_template &&
            is_own_code(source_start(outer.source),
                        source_start(symbols[outer.symbol].source).file))
            return outer;
    }
    const struct source *call = functions[of_symbol[index]].called_at;
    frame.source = call ? call : frame.source;
    return frame;
}

/* Compilers disagree on where an OpenMP region starts, so regions are told apart by full name. */
static uint32_t find_start(struct line_matcher *matcher, uint32_t index, uint32_t line)
{
    struct pool *scratch = matcher->common->scratch;
    if (!matcher->start_of[index]) {
        struct span name = symbol_name(&matcher->common->set->symbols->list.at[index]);
        struct spelling spelling = peel_name(scratch, name, false);
        struct key key = key_numbered(spelling.is_region ? name : NO_SPAN,
                                      matcher->common->functions->of_symbol[index]);
        if (matcher->common->functions->list.at[key.number].is_alias)
            key.more = spelling.stem;
        uint32_t at = *map_insert(scratch, &matcher->starts_by_name, key, matcher->starts.count);
        if (at == matcher->starts.count)
            VEC_PUSH(scratch, matcher->starts, line);
        matcher->starts.at[at] = line < matcher->starts.at[at] ? line : matcher->starts.at[at];
        matcher->start_of[index] = at + 1;
    }
    return matcher->start_of[index] - 1;
}

static void list_line(struct line_matcher *matcher, uint32_t run, uint32_t index)
{
    struct inlined_call frame = own_frame(matcher->common, index);
    struct own_line own = {index, run, source_start(frame.source), 0, NO_INDEX};
    struct source_range start =
        source_start(matcher->common->set->symbols->list.at[frame.symbol].source);
    /* A line of a macro or an included file does not move with the function. */
    if (start.first && own.line.first >= start.first && span_equal(own.line.file, start.file)) {
        own.offset = own.line.first - start.first;
        own.start = find_start(matcher, frame.symbol, start.first);
    }
    if (own.line.first)
        VEC_PUSH(matcher->common->scratch, matcher->lines, own);
}

void match_lines(struct hotspot_matcher *common)
{
    struct line_matcher matcher = {
        .common = common,
        .start_of = POOL_ARRAY(common->scratch, uint32_t, common->set->symbols->list.count)};
    for (uint32_t run = 0; run < common->set->count; run++) {
        item_list places = places_of_run(common->scratch, common->set, run);
        VEC_EACH (item, places)
            if (place_has_line(common->set->symbols->list.at[item->symbol].place))
                list_line(&matcher, run, item->symbol);
    }
    struct map by_line = {0};
    VEC_EACH (own, matcher.lines) {
        struct tracked_line tracked =
            track_line(common->edits, own->run, own->line.file, own->line.first);
        uint32_t number =
            own->start == NO_INDEX ? own->line.first : matcher.starts.at[own->start] + own->offset;
        struct hotspot hotspot = {.function = common->functions->of_symbol[own->place],
                                  .match = tracked.id ? MATCHED_BY_TEXT : MATCHED_BY_NUMBER,
                                  .is_edited = tracked.is_edited};
        const uint32_t identity[] = {hotspot.function, tracked.id, tracked.id ? 0 : number};
        uint32_t at = *map_insert(common->scratch, &by_line,
                                  key_texts(own->line.file, KEY_BYTES(identity).text),
                                  common->hotspots.list.count);
        if (at == common->hotspots.list.count)
            VEC_PUSH(common->pool, common->hotspots.list, hotspot);
        add_hotspot_member(common, own->place, (struct hotspot_member){at, own->run, own->line});
    }
}
