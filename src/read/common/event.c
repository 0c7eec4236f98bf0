#include "read/common/event.h"

struct event_name {
    struct span core_type, base, modifiers;
};

static bool is_modifier(char c)
{
    return c && strchr("ukhpPGHISDWebRX", c);
}

/* Terms such as "period=1000,call-graph=fp" say how an event is sampled, not what it counts. */
static bool only_sets_up_sampling(struct span terms)
{
    while (terms.length) {
        struct span term = span_take(&terms, ',');
        if (!span_in(span_take(&term, '='),
                     "period freq time call-graph stack-size max-stack nr branch_type inherit "
                     "no-inherit overwrite no-overwrite percore aux-output aux-sample-size cpu"))
            return false;
    }
    return true;
}

static struct event_name split(struct span name)
{
    struct event_name parts = {NO_SPAN, name, NO_SPAN};
    struct span rest = name;
    size_t modifiers = span_strip_trailing(&rest, is_modifier);
    if (span_strip_suffix(&rest, ":") || span_ends(rest, "/")) {
        parts.base = rest;
        parts.modifiers = span_from(name, name.length - modifiers);
    }
    rest = parts.base;
    if (span_strip_suffix(&rest, "/") && span_find_char(rest, '/')) {
        struct span first = span_take(&rest, '/');
        /* Cores have many names, so any PMU that is followed by an event's name may be one. */
        bool is_known_core =
            span_is(first, "cpu") || span_starts(first, "cpu_") || span_starts(first, "armv");
        struct span terms = rest, term = span_take(&terms, ',');
        if (only_sets_up_sampling(rest)) {
            parts.base = first;
        } else if (is_known_core || !span_find_char(term, '=')) {
            /* Newer perf puts the modifiers inside: cpu_core/cycles:P/. */
            struct span inner = span_take(&rest, ':');
            parts.core_type = span_is(first, "cpu") ? NO_SPAN : first;
            parts.modifiers = rest.length ? rest : parts.modifiers;
            parts.base = span_find(inner, "event=") ? inner : span_take(&inner, ',');
        }
    }
    if (span_is(parts.base, "cpu-cycles") || span_is(parts.base, "cpu_cycles"))
        parts.base = span_of("cycles");
    return parts;
}

/* Of the modifiers, only user and kernel change what is counted. */
static const char *privilege(struct event_name parts)
{
    bool user = span_find_char(parts.modifiers, 'u'), kernel = span_find_char(parts.modifiers, 'k');
    if (user == kernel)
        return "";
    return user ? ":u" : ":k";
}

const char *event_family(struct pool *pool, struct span name)
{
    struct event_name parts = split(name);
    return pool_printf(pool, "%.*s%s", SPAN_ARGS(parts.base), privilege(parts));
}

const char *event_canonical(struct pool *pool, struct span name)
{
    struct event_name parts = split(name);
    if (!parts.core_type.length)
        return event_family(pool, name);
    return pool_printf(pool, "%.*s/%.*s/%s", SPAN_ARGS(parts.core_type), SPAN_ARGS(parts.base),
                       *privilege(parts) ? privilege(parts) + 1 : "");
}

bool event_matches(struct pool *pool, struct span name, struct span wanted)
{
    struct event_name have = split(name), want = split(wanted);
    return span_is_like(have.base, pool_copy(pool, want.base.at, want.base.length)) &&
           (!want.core_type.length || span_equal(have.core_type, want.core_type)) &&
           (!*privilege(want) || !strcmp(privilege(have), privilege(want)));
}

bool event_is_clock(struct span name)
{
    return span_in(split(name).base, "cpu-clock task-clock");
}

int event_preference(struct span name)
{
    static const char *const rising[] = {"ref-cycles", "cycles", "task-clock", "cpu-clock"};
    struct event_name parts = split(name);
    bool counts_all = !*privilege(parts), counts_user = strcmp(privilege(parts), ":k") != 0;
    for (int i = 0; i < (int)COUNT_OF(rising); i++)
        if (span_is(parts.base, rising[i]))
            return 3 * i + 1 + counts_user + counts_all;
    return 0;
}

void event_describe(struct profile *profile, struct span name)
{
    profile_set_fact(profile, FACT_EVENT, name);
    profile->traits[TRAIT_USER_ONLY] = !strcmp(privilege(split(name)), ":u");
    profile_set_fact(profile, FACT_UNIT, span_of(event_canonical(profile->pool, name)));
}
