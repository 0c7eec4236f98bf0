/* Matches source lines across runs, and names hotspots. loops.c matches loops. */
#include "match/hotspot_matcher.h"
#include "match/spelling/spelling.h"

void add_hotspot_member(struct hotspot_matcher *matcher, uint32_t place,
                        struct hotspot_member member)
{
    struct hotspots *hotspots = &matcher->hotspots;
    map_insert(matcher->pool, &hotspots->by_place, key_pair(member.run, place),
               hotspots->members.count);
    VEC_PUSH(matcher->pool, hotspots->members, member);
}

const struct hotspot_member *hotspot_member_of(const struct hotspots *hotspots, size_t run,
                                               uint32_t symbol)
{
    uint32_t at = map_get(&hotspots->by_place, key_pair((uint32_t)run, symbol));
    return at == NO_INDEX ? NULL : &hotspots->members.at[at];
}

/*
 * Tells whether an inlined line is worth showing in place of the line that calls it. A line of a
 * header or of a Rust file is not, unless that file is the one that defines `function`.
 */
static bool is_own_code(const struct source *source, const struct symbol *function)
{
    struct source_range line = source_start(source);
    return line.first && (span_equal(line.file, source_start(function->source).file) ||
                          (!source_file_is_header(line.file) && !span_ends(line.file, ".rs")));
}

/* Chooses which of a place's inlined calls gives the line that is shown with the place's cost. */
static struct inlined_call frame_to_show(const struct hotspot_matcher *matcher,
                                         struct run_place item)
{
    const struct function *functions = matcher->functions->list.at;
    const uint32_t *of_symbol = matcher->functions->of_symbol;
    const struct place *place = item.place;
    size_t depth = place->call_count;
    while (depth && of_symbol[place->calls[depth - 1].symbol] != of_symbol[item.symbol])
        depth--;
    struct inlined_call frame = place_frame(place, depth);
    for (const struct symbol *own = &matcher->symbols[frame.symbol]; depth < place->call_count;
         depth++)
        if (is_own_code(place->calls[depth].source, own))
            frame = place->calls[depth];
    const struct function *function = &functions[of_symbol[item.symbol]];
    if (!function->is_library_template)
        return frame;
    /* A line of a library's header tells the user less than the line of their own that calls it. */
    for (depth = place->call_count + 1; depth--;) {
        struct inlined_call outer = place_frame(place, depth);
        if (!functions[of_symbol[outer.symbol]].is_library_template &&
            is_own_code(outer.source, &matcher->symbols[outer.symbol]))
            return outer;
    }
    frame.source = function->called_at ? function->called_at : frame.source;
    return frame;
}

/* Lines match by their text, or else by their distance from the start of their function. */
static void match_line(struct hotspot_matcher *matcher, struct map *by_line, uint32_t run,
                       struct run_place item)
{
    struct inlined_call frame = frame_to_show(matcher, item);
    struct source_range line = source_start(frame.source);
    struct source_range start = source_start(matcher->symbols[frame.symbol].source);
    if (!line.first)
        return;
    uint32_t number = line.first;
    /*
     * An edit's shift of the function is undone only for lines that moved with it, which a macro
     * above the function or a line of another file did not.
     */
    if (line.first >= start.first && span_equal(line.file, start.file))
        number -= matcher->functions->line_shifts[frame.symbol];
    struct tracked_line tracked = track_line(matcher->files, run, line.file, line.first);
    struct hotspot hotspot = {.function = matcher->functions->of_symbol[item.symbol],
                              .match = tracked.id ? MATCHED_BY_TEXT : MATCHED_BY_NUMBER,
                              .is_edited = tracked.is_edited};
    const uint32_t identity[] = {hotspot.function, tracked.id, tracked.id ? 0 : number};
    uint32_t at =
        *map_insert(matcher->scratch, by_line, key_texts(line.file, KEY_BYTES(identity).text),
                    matcher->hotspots.list.count);
    if (at == matcher->hotspots.list.count)
        VEC_PUSH(matcher->pool, matcher->hotspots.list, hotspot);
    add_hotspot_member(matcher, item.symbol, (struct hotspot_member){at, run, line});
}

static void match_lines(struct hotspot_matcher *matcher)
{
    struct map by_line = {0};
    for (uint32_t run = 0; run < matcher->set->count; run++) {
        run_place_list places = places_of_run(matcher->scratch, matcher->set, run);
        VEC_EACH (item, places)
            if (place_has_line(item->place))
                match_line(matcher, &by_line, run, *item);
    }
}

/* Names a hotspot "a.c:5", or "a.c:5 of RUN" if the line is in an older version of the file. */
static const char *name_by_lines(const struct hotspot_matcher *matcher,
                                 const struct hotspot_member *member)
{
    const char *name = source_range_spelling(matcher->pool, member->source);
    const struct source_file *own =
        source_file_of(matcher->files, member->run, member->source.file);
    const struct source_file *newest =
        source_file_of(matcher->files, candidate_run(matcher->set), member->source.file);
    return name && own && newest && !source_files_equal(own, newest)
               ? pool_printf(matcher->pool, "%s of %s", name, matcher->set->runs[member->run].name)
               : name;
}

static void name_hotspots(struct hotspot_matcher *matcher)
{
    struct hotspots *hotspots = &matcher->hotspots;
    const struct hotspot_member **named_after =
        POOL_ARRAY(matcher->scratch, const struct hotspot_member *, hotspots->list.count);
    VEC_EACH (member, hotspots->members) {
        const struct hotspot_member **best = &named_after[member->hotspot];
        if (!*best ||
            run_precedence(matcher->set, member->run) > run_precedence(matcher->set, (*best)->run))
            *best = member;
    }
    struct map owners = {0}, uses = {0};
    VEC_EACH (hotspot, hotspots->list) {
        hotspot->name = name_by_lines(matcher, named_after[hotspot - hotspots->list.at]);
        uint32_t *owner =
            map_insert(matcher->scratch, &owners, key_string(hotspot->name), hotspot->function);
        *owner = *owner == hotspot->function ? *owner : NO_INDEX;
    }
    /* A line that is inlined in several functions is a hotspot in each, named "a.c:5 in f". */
    VEC_EACH (hotspot, hotspots->list) {
        struct span function = span_of(matcher->functions->list.at[hotspot->function].name);
        function = span_find_char(function, '<') ? unqualified_name(function) : function;
        if (!hotspot->name || map_get(&owners, key_string(hotspot->name)) == NO_INDEX)
            hotspot->name = pool_printf(matcher->pool, "%s in %.*s",
                                        hotspot->name ? hotspot->name : "loops without lines",
                                        SPAN_ARGS(function));
        hotspot->name = map_unique_name(matcher->pool, &uses, hotspot->name, " #");
    }
    map_clear(matcher->pool, &uses);
}

struct hotspots hotspots_match(struct pool *pool, enum hotspot_kind kind, const struct run_set *set,
                               const struct functions *functions, const struct source_files *files)
{
    struct hotspot_matcher matcher = {.pool = pool,
                                      .scratch = pool_child(pool),
                                      .set = set,
                                      .symbols = set->symbols->list.at,
                                      .functions = functions,
                                      .files = files};
    if (kind == HOTSPOT_LOOP)
        match_loops(&matcher);
    else
        match_lines(&matcher);
    name_hotspots(&matcher);
    pool_free(matcher.scratch);
    return matcher.hotspots;
}
