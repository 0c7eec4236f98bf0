#include "match/loops/steps.h"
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

/* A line number means nothing in the candidate's file if only an older version has the hotspot. */
static const char *name_by_lines(struct hotspot_matcher *matcher, const struct source_files *files,
                                 const struct hotspot_member *member)
{
    const char *name = source_range_spelling(matcher->pool, member->source);
    const struct source_file *own = source_file_of(files, member->run, member->source.file);
    const struct source_file *newest =
        source_file_of(files, candidate_run(matcher->set), member->source.file);
    return name && own && newest && !source_files_equal(own, newest)
               ? pool_printf(matcher->pool, "%s of %s", name, matcher->set->runs[member->run].name)
               : name;
}

static void name_hotspots(struct hotspot_matcher *matcher, const struct source_files *files)
{
    struct hotspots *hotspots = &matcher->hotspots;
    const struct hotspot_member **naming =
        POOL_ARRAY(matcher->scratch, const struct hotspot_member *, hotspots->list.count);
    VEC_EACH (member, hotspots->members) {
        const struct hotspot_member **best = &naming[member->hotspot];
        if (!*best ||
            run_precedence(matcher->set, member->run) > run_precedence(matcher->set, (*best)->run))
            *best = member;
    }
    struct map owners = {0}, uses = {0};
    VEC_EACH (hotspot, hotspots->list) {
        hotspot->name = name_by_lines(matcher, files, naming[hotspot - hotspots->list.at]);
        uint32_t *owner =
            map_insert(matcher->scratch, &owners, key_string(hotspot->name), hotspot->function);
        *owner = *owner == hotspot->function ? *owner : NO_INDEX;
    }
    /* Code that is inlined in several functions is a hotspot in each, and an edit can reuse a line.
     */
    VEC_EACH (hotspot, hotspots->list) {
        struct span function = span_of(matcher->functions->list.at[hotspot->function].name);
        function = span_find_char(function, '<') ? unqualified_name(function) : function;
        if (!hotspot->name)
            hotspot->name =
                pool_printf(matcher->pool, "loops without lines in %.*s", SPAN_ARGS(function));
        else if (map_get(&owners, key_string(hotspot->name)) == NO_INDEX)
            hotspot->name =
                pool_printf(matcher->pool, "%s in %.*s", hotspot->name, SPAN_ARGS(function));
        hotspot->name = map_unique_name(matcher->pool, &uses, hotspot->name, " #");
    }
    map_clear(matcher->pool, &uses);
}

struct hotspots hotspots_match(struct pool *pool, enum hotspot_kind kind, const struct run_set *set,
                               const struct functions *functions, const struct source_files *files)
{
    struct pool *scratch = pool_child(pool);
    struct hotspot_matcher matcher = {.pool = pool,
                                      .scratch = scratch,
                                      .set = set,
                                      .functions = functions,
                                      .edits = edits_new(scratch, set, files)};
    if (kind == HOTSPOT_LOOP)
        match_loops(&matcher);
    else
        match_lines(&matcher);
    name_hotspots(&matcher, files);
    pool_free(scratch);
    return matcher.hotspots;
}
