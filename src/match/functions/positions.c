/* Finds where each function starts, and for a library's template the line that calls it. */
#include "match/functions/matcher.h"

/*
 * Chooses the symbol that gives a function's first line. An inlined copy knows that line, while an
 * OpenMP region knows only its own. Otherwise the heaviest symbol is taken.
 */
static bool locates_better(const struct member *member, const struct member *other)
{
    bool is_region = member->spelling.is_region;
    if (is_region != other->spelling.is_region &&
        (is_region ? other : member)->mention == MENTION_INLINED)
        return !is_region;
    return member_outweighs(member, other);
}

static size_t precedence_of(struct matcher *matcher, const struct member *member)
{
    size_t highest = 0;
    id_list runs = runs_of_member(matcher, member);
    VEC_EACH (run, runs)
        highest = at_least(highest, run_precedence(matcher->set, *run));
    return highest;
}

static bool is_in_baseline(struct matcher *matcher, const struct member *member)
{
    uint32_t baseline = (uint32_t)matcher->set->baseline;
    return share_a_run(matcher, runs_of_member(matcher, member), (id_list){&baseline, 1, 1});
}

/* If an edit has moved a function, the user needs its line in the candidate's source. */
static void set_start(struct matcher *matcher, const struct member *best, struct group versions)
{
    for (const struct member *member = versions.first; member; member = member->next)
        if (member->symbol->source != best->symbol->source &&
            precedence_of(matcher, member) > precedence_of(matcher, best))
            best = member;
    struct function *function = &matcher->functions.list.at[best->function];
    function->start = best->symbol->source;
    function->source = function->start->spelling;
    struct span name = span_of(function->name);
    function->is_library_template =
        source_file_is_header(source_start(function->start).file) &&
        span_in(span_take(&name, ':'), "std __gnu_cxx boost Eigen Kokkos RAJA thrust tbb oneapi");
    /*
     * A library's template never counts as moved, since compilers disagree on its first line even
     * though nobody has edited it.
     */
    for (const struct member *member = versions.first; member; member = member->next)
        if (member->symbol->source != function->start && !function->is_library_template &&
            is_in_baseline(matcher, member) && !is_in_baseline(matcher, best))
            function->baseline_start = member->symbol->source;
}

static void set_line_shifts(const struct matcher *matcher, struct group versions)
{
    size_t earliest = UINT32_MAX;
    for (const struct member *member = versions.first; member; member = member->next)
        earliest = at_most(earliest, source_start(member->symbol->source).first);
    for (const struct member *member = versions.first; member; member = member->next)
        matcher->functions.line_shifts[member->symbol - matcher->symbols] =
            source_start(member->symbol->source).first - (uint32_t)earliest;
}

/*
 * Groups the symbols that are the same code in different builds, to see where edits moved it. Such
 * symbols have one function and one stem. Compilers disagree on where an OpenMP region starts, so
 * regions must have the same full name.
 */
static void find_starts(struct matcher *matcher)
{
    struct groups versions = {0};
    const struct member **best =
        POOL_ARRAY(matcher->scratch, const struct member *, matcher->functions.list.count);
    VEC_EACH (member, matcher->members) {
        if (!member->symbol->source)
            continue;
        struct span name =
            member->spelling.is_region ? symbol_name(member->symbol) : member->spelling.stem;
        groups_add(matcher->scratch, &versions, key_numbered(name, member->function), member);
        if (!best[member->function] || locates_better(member, best[member->function]))
            best[member->function] = member;
    }
    VEC_EACH (group, versions.list) {
        set_line_shifts(matcher, *group);
        for (const struct member *member = group->first; member; member = member->next)
            if (member == best[member->function])
                set_start(matcher, member, *group);
    }
}

struct call_site {
    struct function *template;
    const struct source *line;
    double share;
};

struct call_sites {
    VEC(struct call_site) list;
    struct map by_identity;
    double *totals; /* `totals` has the summed share of each function's call sites. */
};

/*
 * Finds the user's line that calls each library template in a place. An inlined template has that
 * line in its chain of calls. One that was not inlined may have the user's lambda inlined in it,
 * and a lambda is mostly written in the call that it is passed to.
 */
static void add_call_sites(struct matcher *matcher, struct call_sites *sites, struct run_place item)
{
    struct function *functions = matcher->functions.list.at;
    const struct source *lambda = NULL, *caller = NULL;
    for (size_t i = 0; i < item.place->call_count && !lambda; i++) {
        const struct member *callee = matcher->member_of[item.place->calls[i].symbol];
        if (!functions[callee->function].is_library_template &&
            is_lambda_body(callee->spelling.stem))
            lambda = callee->symbol->source;
    }
    for (size_t depth = 0; depth <= item.place->call_count; depth++) {
        struct inlined_call frame = place_frame(item.place, depth);
        uint32_t function = matcher->functions.of_symbol[frame.symbol];
        const struct source *line = caller ? caller : lambda;
        if (!functions[function].is_library_template) {
            caller = frame.source;
        } else if (line) {
            uint32_t at =
                *map_insert(matcher->scratch, &sites->by_identity,
                            key_numbered(span_of(line->spelling), function), sites->list.count);
            if (at == sites->list.count)
                VEC_PUSH(matcher->scratch, sites->list,
                         (struct call_site){&functions[function], line, 0});
            sites->list.at[at].share += item.share;
            sites->totals[function] += item.share;
            functions[function].called_at = NULL;
        }
    }
}

/* A template that several lines call is shown with one of them only if that has 90% of its cost. */
static void find_call_sites(struct matcher *matcher, size_t run)
{
    const double least_part = 0.9;
    struct call_sites sites = {
        .totals = POOL_ARRAY(matcher->scratch, double, matcher->functions.list.count)};
    run_place_list places = places_of_run(matcher->scratch, matcher->set, run);
    VEC_EACH (item, places)
        add_call_sites(matcher, &sites, *item);
    VEC_EACH (site, sites.list)
        if (site->share >= least_part * sites.totals[site->template - matcher->functions.list.at])
            site->template->called_at = site->line;
}

void locate_functions(struct matcher *matcher)
{
    find_starts(matcher);
    /*
     * MAQAO gives no first line, and the reader's estimate of one differs between compilers. A
     * different first line therefore does not show that an edit moved the function.
     */
    VEC_EACH (index, matcher->places) {
        const struct place *place = matcher->symbols[*index].place;
        uint32_t function = matcher->functions.of_symbol[place->whole];
        if (place_is_extent(place))
            matcher->functions.list.at[function].baseline_start = NULL;
    }
    bool has_templates = false;
    VEC_EACH (function, matcher->functions.list)
        has_templates |= function->is_library_template;
    if (!has_templates)
        return;
    /* A template's call site in the candidate run replaces the one found in the baseline. */
    find_call_sites(matcher, matcher->set->baseline);
    find_call_sites(matcher, candidate_run(matcher->set));
}
