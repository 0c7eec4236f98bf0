#include "match/loops/lines.h"

#include "match/spelling/peel.h"

/*
 * The symbols of one function, or of one name within it. If no profile has two of them that start
 * at different lines, those are one start that edits have moved.
 */
struct start_group {
    const struct source *earliest; /* the start that the lines of all are counted from */
    const struct profile *profile;
    const struct source *start; /* in that profile */
    bool is_ambiguous;
};

struct line_matcher {
    struct pool *scratch;
    const struct symbol *symbols;
    const struct functions *functions;
    struct map groups_by_key, by_line;
    VEC(struct start_group) groups;
    uint32_t (*groups_of)[2]; /* by symbol: of its function, then of its name; counted from 1 */
};

/* Accessors come from headers, or in Rust from any file, and count for the line that calls them. */
static bool is_own_code(struct source_range line, struct span own_file)
{
    return line.first && (span_equal(line.file, own_file) ||
                          (!source_file_is_header(line.file) && !span_ends(line.file, ".rs")));
}

/* The innermost frame that is the place's function, or the program's own code inlined in that. */
static struct inlined_call frame_of_line(const struct line_matcher *matcher, uint32_t index)
{
    const uint32_t *of_symbol = matcher->functions->of_symbol;
    const struct place *place = matcher->symbols[index].place;
    if (!place || !place_has_line(place))
        return (struct inlined_call){index, NULL};
    size_t depth = place->call_count;
    while (depth && of_symbol[place->calls[depth - 1].symbol] != of_symbol[index])
        depth--;
    struct inlined_call frame =
        depth ? place->calls[depth - 1] : (struct inlined_call){place->whole, place->source};
    struct span own_file = source_start(matcher->symbols[frame.symbol].source).file;
    for (; depth < place->call_count; depth++)
        if (is_own_code(source_start(place->calls[depth].source), own_file))
            frame = place->calls[depth];
    return frame;
}

/* A line of a macro or an included file does not move with the function. */
static bool follows_start(const struct line_matcher *matcher, struct inlined_call frame)
{
    struct source_range line = source_start(frame.source);
    struct source_range start = source_start(matcher->symbols[frame.symbol].source);
    return start.first && line.first >= start.first && span_equal(line.file, start.file);
}

static uint32_t find_group(struct line_matcher *matcher, struct span name, uint32_t function)
{
    uint32_t at = *map_insert(matcher->scratch, &matcher->groups_by_key,
                              key_numbered(name, function), matcher->groups.count);
    VEC_EXTEND(matcher->scratch, matcher->groups, (size_t)at + 1);
    return at + 1;
}

/* Compilers disagree on where a region starts, so it is only compared with its namesakes. */
static const uint32_t *groups_of(struct line_matcher *matcher, uint32_t symbol)
{
    uint32_t *groups = matcher->groups_of[symbol];
    if (!groups[1]) {
        struct span name = symbol_name(&matcher->symbols[symbol]);
        uint32_t function = matcher->functions->of_symbol[symbol];
        groups[1] = find_group(matcher, name, function);
        groups[0] = peel_name(matcher->scratch, name, false).is_region
                        ? groups[1]
                        : find_group(matcher, NO_SPAN, function);
    }
    return groups;
}

static void note_start(struct line_matcher *matcher, const struct profile *profile, uint32_t symbol)
{
    const struct source *start = matcher->symbols[symbol].source;
    const uint32_t *groups = groups_of(matcher, symbol);
    for (size_t i = 0; i < 2; i++) {
        struct start_group *group = &matcher->groups.at[groups[i] - 1];
        group->is_ambiguous |= group->profile == profile && group->start != start;
        group->profile = profile;
        group->start = start;
        if (!group->earliest || strverscmp(start->spelling, group->earliest->spelling) < 0)
            group->earliest = start;
    }
}

static void note_starts(struct line_matcher *matcher, const struct profile *profile)
{
    VEC_EACH (index, profile->symbols) {
        struct inlined_call frame = frame_of_line(matcher, *index);
        if (frame.source && follows_start(matcher, frame))
            note_start(matcher, profile, frame.symbol);
    }
}

/* Where the line would be if its function had not moved. */
static struct source_range unmoved_line(struct line_matcher *matcher, struct inlined_call frame)
{
    struct source_range line = source_start(frame.source);
    for (size_t i = 0; i < 2 && follows_start(matcher, frame); i++) {
        const struct start_group *group =
            &matcher->groups.at[groups_of(matcher, frame.symbol)[i] - 1];
        if (group->is_ambiguous)
            continue;
        struct source_range unmoved = source_start(group->earliest);
        unmoved.first += line.first - source_start(matcher->symbols[frame.symbol].source).first;
        return unmoved;
    }
    return line;
}

static void assign_lines(struct pool *pool, struct line_matcher *matcher,
                         const struct profile *profile, struct spots *spots)
{
    VEC_EACH (index, profile->symbols) {
        if (spots->of_symbol[*index] != NO_INDEX)
            continue;
        struct inlined_call frame = frame_of_line(matcher, *index);
        struct source_range line = unmoved_line(matcher, frame);
        if (!line.first)
            continue;
        uint32_t function = matcher->functions->of_symbol[*index];
        struct key key = key_numbered(line.file, (uint64_t)function << 32 | line.first);
        uint32_t spot = *map_insert(matcher->scratch, &matcher->by_line, key, spots->list.count);
        if (spot == spots->list.count)
            VEC_PUSH(pool, spots->list, (struct spot){.function = function});
        spots->of_symbol[*index] = spot;
        spots->source_of[*index] = source_start(frame.source);
    }
}

void match_lines(struct pool *pool, struct pool *scratch, const struct run_set *set,
                 const struct functions *functions, struct spots *spots)
{
    struct line_matcher matcher = {
        .scratch = scratch, .symbols = set->symbols->list.at, .functions = functions};
    VEC_RESERVE(scratch, matcher.groups, 1);
    matcher.groups_of = pool_alloc(scratch, set->symbols->list.count, sizeof *matcher.groups_of);
    for (size_t run = 0; run < set->count; run++)
        VEC_EACH (profile, set->runs[run].repeats)
            note_starts(&matcher, *profile);
    for (size_t run = 0; run < set->count; run++)
        VEC_EACH (profile, set->runs[run].repeats)
            assign_lines(pool, &matcher, *profile, spots);
}
