#include "read/common/event.h"

struct event_name {
    struct span core_type, base;
    /* The privilege is 'u' if only user code counts, 'k' if only the kernel, and 0 if both do. */
    char privilege;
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
    struct event_name parts = {NO_SPAN, name, 0};
    struct span rest = name, modifiers = NO_SPAN;
    size_t letters = span_strip_trailing(&rest, is_modifier);
    if (span_strip_suffix(&rest, ":") || span_ends(rest, "/")) {
        parts.base = rest;
        modifiers = span_from(name, name.length - letters);
    }
    rest = parts.base;
    if (span_strip_suffix(&rest, "/") && span_find_char(rest, '/')) {
        struct span first = span_take(&rest, '/');
        /*
         * In "PMU/name/", the PMU may be a type of core. Vendors name those freely, so any PMU
         * counts as one if it is followed by an event's name and not by "key=value" terms.
         */
        bool is_known_core = span_is(first, "cpu") || span_starts_in(first, "cpu_ armv");
        struct span terms = rest, term = span_take(&terms, ',');
        if (only_sets_up_sampling(rest)) {
            parts.base = first;
        } else if (is_known_core || !span_find_char(term, '=')) {
            /* Newer perf puts the modifiers inside the slashes, as in cpu_core/cycles:P/. */
            struct span inner = span_take(&rest, ':');
            parts.core_type = span_is(first, "cpu") ? NO_SPAN : first;
            modifiers = rest.length ? rest : modifiers;
            parts.base = span_find(inner, "event=") ? inner : span_take(&inner, ',');
        }
    }
    if (span_in(parts.base, "cpu-cycles cpu_cycles"))
        parts.base = span_of("cycles");
    bool user = span_find_char(modifiers, 'u'), kernel = span_find_char(modifiers, 'k');
    if (user != kernel)
        parts.privilege = user ? 'u' : 'k';
    return parts;
}

const char *event_family(struct pool *pool, struct span name)
{
    struct event_name parts = split(name);
    return pool_printf(pool, parts.privilege ? "%.*s:%c" : "%.*s", SPAN_ARGS(parts.base),
                       parts.privilege);
}

struct span event_core_type(struct span name)
{
    return split(name).core_type;
}

bool event_matches(struct span name, const char *wanted)
{
    if (!wanted)
        return true;
    struct event_name have = split(name), want = split(span_of(wanted));
    return have.base.length == want.base.length &&
           !strncasecmp(have.base.at, want.base.at, want.base.length) &&
           (!want.core_type.length || span_equal(have.core_type, want.core_type)) &&
           (!want.privilege || have.privilege == want.privilege);
}

bool event_is_clock(struct span name)
{
    return span_in(split(name).base, "cpu-clock task-clock");
}

int event_preference(struct span name)
{
    static const char *const rising[] = {"ref-cycles", "cycles", "task-clock", "cpu-clock"};
    struct event_name parts = split(name);
    for (int i = 0; i < (int)COUNT_OF(rising); i++)
        if (span_is(parts.base, rising[i]))
            return 3 * i + 1 + (parts.privilege != 'k') + !parts.privilege;
    return 0;
}

void event_describe(struct profile *profile, struct span name)
{
    struct event_name parts = split(name);
    const char *unit = event_family(profile->pool, name);
    if (parts.core_type.length)
        unit = pool_printf(profile->pool, "%.*s/%.*s/%.1s", SPAN_ARGS(parts.core_type),
                           SPAN_ARGS(parts.base), &parts.privilege);
    profile_set_fact(profile, FACT_EVENT, name);
    profile_set_fact(profile, FACT_UNIT, span_of(unit));
    profile->traits[TRAIT_USER_ONLY] = parts.privilege == 'u';
}
