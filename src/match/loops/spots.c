#include "match/loops/steps.h"
#include "match/spelling/spelling.h"

void add_spot_member(struct spot_matcher *matcher, uint32_t place, struct spot_member member)
{
    struct spots *spots = &matcher->spots;
    map_insert(matcher->pool, &spots->by_place, key_pair(member.run, place), spots->members.count);
    VEC_PUSH(matcher->pool, spots->members, member);
}

const struct spot_member *spot_member_of(const struct spots *spots, size_t run, uint32_t symbol)
{
    uint32_t at = map_get(&spots->by_place, key_pair((uint32_t)run, symbol));
    return at == NO_INDEX ? NULL : &spots->members.at[at];
}

/* A line number means nothing in the candidate's file if only an older version has the spot. */
static const char *name_by_lines(struct spot_matcher *matcher, const struct source_files *files,
                                 const struct spot_member *member)
{
    const char *name = source_range_spelling(matcher->pool, member->source);
    const struct source_file *own = source_file_of(files, member->run, member->source.file);
    const struct source_file *newest =
        source_file_of(files, candidate_run(matcher->set), member->source.file);
    return name && own && newest && !source_files_equal(own, newest)
               ? pool_printf(matcher->pool, "%s of %s", name, matcher->set->runs[member->run].name)
               : name;
}

static void name_spots(struct spot_matcher *matcher, const struct source_files *files)
{
    struct spots *spots = &matcher->spots;
    const struct spot_member **naming =
        POOL_ARRAY(matcher->scratch, const struct spot_member *, spots->list.count);
    VEC_EACH (member, spots->members) {
        const struct spot_member **best = &naming[member->spot];
        if (!*best ||
            run_precedence(matcher->set, member->run) > run_precedence(matcher->set, (*best)->run))
            *best = member;
    }
    struct map owners = {0}, uses = {0};
    VEC_EACH (spot, spots->list) {
        spot->name = name_by_lines(matcher, files, naming[spot - spots->list.at]);
        uint32_t *owner =
            map_insert(matcher->scratch, &owners, key_string(spot->name), spot->function);
        *owner = *owner == spot->function ? *owner : NO_INDEX;
    }
    /* Code that is inlined in several functions is a spot in each, and an edit can reuse a line. */
    VEC_EACH (spot, spots->list) {
        struct span function = span_of(matcher->functions->list.at[spot->function].name);
        function = span_find_char(function, '<') ? unqualified_name(function) : function;
        if (!spot->name)
            spot->name =
                pool_printf(matcher->pool, "loops without lines in %.*s", SPAN_ARGS(function));
        else if (map_get(&owners, key_string(spot->name)) == NO_INDEX)
            spot->name = pool_printf(matcher->pool, "%s in %.*s", spot->name, SPAN_ARGS(function));
        spot->name = map_unique_name(matcher->pool, &uses, spot->name, " #");
    }
    map_clear(matcher->pool, &uses);
}

struct spots spots_match(struct pool *pool, enum spot_kind kind, const struct run_set *set,
                         const struct functions *functions, const struct source_files *files)
{
    struct pool *scratch = pool_child(pool);
    struct spot_matcher matcher = {.pool = pool,
                                   .scratch = scratch,
                                   .set = set,
                                   .functions = functions,
                                   .edits = edits_new(scratch, set, files)};
    if (kind == SPOT_LOOP)
        match_loops(&matcher);
    else
        match_lines(&matcher);
    name_spots(&matcher, files);
    pool_free(scratch);
    return matcher.spots;
}
