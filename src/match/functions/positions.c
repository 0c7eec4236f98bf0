/* Finds where each function starts, and for a library template the line that calls it. */
#include "match/functions/matcher.h"

/* An inlined frame has the line that the function starts on, while a region has only its own. */
static bool locates_better(const struct matcher *matcher, uint32_t symbol, uint32_t other)
{
    bool is_frame = matcher->mentions[symbol] == MENTION_INLINED;
    bool other_is_frame = matcher->mentions[other] == MENTION_INLINED;
    bool is_region = matcher->members[symbol].spelling.is_region;
    if (is_region != matcher->members[other].spelling.is_region &&
        (is_region ? other_is_frame : is_frame))
        return !is_region;
    return member_outweighs(matcher, symbol, other);
}

/* Two symbols of a function are the same code, unless one is a region or an alias joined them. */
static bool have_one_start(const struct matcher *matcher, uint32_t a, uint32_t b)
{
    const struct spelling *first = &matcher->members[a].spelling,
                          *second = &matcher->members[b].spelling;
    if (first->is_region || second->is_region)
        return !strcmp(matcher->symbols[a].name, matcher->symbols[b].name);
    return span_equal(first->stem, second->stem);
}

static uint32_t precedence_of(struct matcher *matcher, uint32_t symbol)
{
    uint32_t highest = 0;
    id_list runs = runs_of_symbol(matcher, symbol);
    VEC_EACH (run, runs)
        if (run_precedence(&matcher->set, *run) > highest)
            highest = run_precedence(&matcher->set, *run);
    return highest;
}

static bool is_in_baseline(struct matcher *matcher, uint32_t symbol)
{
    id_list runs = runs_of_symbol(matcher, symbol);
    VEC_EACH (run, runs)
        if (*run == matcher->set.baseline)
            return true;
    return false;
}

static void find_starts(struct matcher *matcher)
{
    struct function *functions = matcher->functions->list.at;
    const uint32_t *of_symbol = matcher->functions->of_symbol;
    uint32_t *best = POOL_ARRAY(matcher->scratch, uint32_t, matcher->functions->list.count);
    id_list located = {0};
    VEC_EACH (symbol, matcher->whole) {
        uint32_t at = of_symbol[*symbol];
        if (!matcher->symbols[*symbol].source)
            continue;
        VEC_PUSH(matcher->scratch, located, *symbol);
        if (!functions[at].start || locates_better(matcher, *symbol, best[at])) {
            functions[at].start = matcher->symbols[*symbol].source;
            best[at] = *symbol;
        }
    }
    /* If an edit has moved the function, the candidate's line is the one that the reader needs. */
    VEC_EACH (symbol, located) {
        uint32_t *own = &best[of_symbol[*symbol]];
        if (matcher->symbols[*symbol].source != matcher->symbols[*own].source &&
            have_one_start(matcher, *symbol, *own) &&
            precedence_of(matcher, *symbol) > precedence_of(matcher, *own))
            *own = *symbol;
    }
    VEC_EACH (symbol, located) {
        uint32_t own = best[of_symbol[*symbol]];
        struct function *function = &functions[of_symbol[*symbol]];
        function->start = matcher->symbols[own].source;
        function->source = function->start->spelling;
        if (matcher->symbols[*symbol].source != function->start &&
            have_one_start(matcher, *symbol, own) && is_in_baseline(matcher, *symbol) &&
            !is_in_baseline(matcher, own))
            function->baseline_start = matcher->symbols[*symbol].source;
    }
}

static bool is_library_template(const struct function *function)
{
    struct span name = span_of(function->name);
    return function->start && source_file_is_header(source_start(function->start).file) &&
           span_in(span_take(&name, ':'),
                   "std __gnu_cxx boost Eigen Kokkos RAJA thrust tbb oneapi");
}

struct call_site {
    uint32_t function;
    const struct source *line;
    double share;
};

struct call_sites {
    VEC(struct call_site) list;
    struct map by_identity;
};

static void add_site(struct pool *pool, struct call_sites *sites, struct call_site site)
{
    uint32_t at = *map_insert(pool, &sites->by_identity,
                              key_numbered(KEY_BYTES(site.function).text, (uintptr_t)site.line),
                              sites->list.count);
    if (at == sites->list.count)
        VEC_PUSH(pool, sites->list, site);
    else
        sites->list.at[at].share += site.share;
}

/*
 * A template that was inlined in the user's code is called at that code's line. One that was not
 * may have a lambda inlined in it, and a lambda is mostly written in the call that it is passed to.
 */
static void add_sites(struct matcher *matcher, struct call_sites *sites,
                      const struct run_item *item)
{
    const struct place *place = matcher->symbols[item->symbol].place;
    const struct functions *functions = matcher->functions;
    const struct source *lambda = NULL, *caller = NULL;
    for (size_t i = 0; i < place->call_count && !lambda; i++) {
        uint32_t symbol = place->calls[i].symbol;
        if (!functions->list.at[functions->of_symbol[symbol]].is_library_template &&
            is_lambda_body(matcher, symbol))
            lambda = matcher->symbols[symbol].source;
    }
    for (size_t depth = 0; depth <= place->call_count; depth++) {
        struct inlined_call frame = place_frame(place, depth);
        uint32_t function = functions->of_symbol[frame.symbol];
        if (!functions->list.at[function].is_library_template)
            caller = frame.source;
        else if (caller || lambda)
            add_site(matcher->scratch, sites,
                     (struct call_site){function, caller ? caller : lambda, item->share});
    }
}

static int by_share(const void *first, const void *second)
{
    const struct call_site *a = first, *b = second;
    return a->share != b->share ? ORDER(a->share, b->share) : source_order(b->line, a->line);
}

/* A template that several lines call has no one line, unless that has nearly all of its cost. */
static void find_call_sites(struct matcher *matcher, size_t run)
{
    const double least_part = 0.9;
    struct pool *pool = matcher->scratch;
    struct call_sites sites = {0};
    item_list places = places_of_run(pool, &matcher->set, run);
    VEC_EACH (item, places)
        add_sites(matcher, &sites, item);
    double *totals = POOL_ARRAY(pool, double, matcher->functions->list.count);
    /* A function's heaviest site comes last, when its total is complete. */
    VEC_SORT(sites.list, by_share);
    VEC_EACH (site, sites.list) {
        totals[site->function] += site->share;
        matcher->functions->list.at[site->function].called_at =
            site->share >= least_part * totals[site->function] ? site->line : NULL;
    }
}

void locate_functions(struct matcher *matcher)
{
    find_starts(matcher);
    /* MAQAO gives no first line, and the reader's estimate of one differs between compilers. */
    VEC_EACH (index, matcher->places)
        if (place_is_extent(matcher->symbols[*index].place))
            matcher->functions->list
                .at[matcher->functions->of_symbol[matcher->symbols[*index].place->whole]]
                .baseline_start = NULL;
    bool has_templates = false;
    VEC_EACH (function, matcher->functions->list) {
        has_templates |= function->is_library_template = is_library_template(function);
        /* Compilers disagree on the first line of a template, though its header is the same. */
        if (function->is_library_template)
            function->baseline_start = NULL;
    }
    if (!has_templates)
        return;
    /* The candidate comes last, so that its lines replace the baseline's. */
    find_call_sites(matcher, matcher->set.baseline);
    find_call_sites(matcher, candidate_run(&matcher->set));
}
