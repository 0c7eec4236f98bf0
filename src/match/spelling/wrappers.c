/* Names that a compiler builds around a function's own, for its regions and vector variants. */
#include "match/spelling/layers.h"

/* In a pattern, '#' is a number and a final '*' anything. */
static const struct wrapper {
    const char *prefix;
    const char *suffix;
} wrappers[] = {
    {"L_", "_#__par_*"},           /* icc, ifort */
    {"L_", "_#__tree_reduce*"},    /* icc, ifort */
    {"L_", "_#__task*"},           /* icc, ifort */
    {"__nv_", "_PARALLEL_F#L#_#"}, /* AOCC flang, nvhpc */
    {"__nv_", "_TARGET_F#L#_#"},   /* nvhpc */
    {"__nv_", "_F#L#_#"},          /* AOCC flang, nvhpc */
    {"nvkernel_", "_F#L#_#"},      /* nvhpc, on a GPU */
    {"", "$ck_L#_#*"},             /* Cray */
    {"", "$omp$*"},                /* VTune, uProf */
};

static bool matches(struct span text, const char *pattern)
{
    for (; *pattern && *pattern != '*'; pattern++) {
        if (*pattern == '#' ? !span_strip_leading(&text, is_digit) : span_first(text) != *pattern)
            return false;
        text = span_from(text, *pattern != '#');
    }
    /* Clone suffixes can follow a wrapper. */
    return *pattern || !text.length || text.at[0] == '.';
}

static bool unwrap(struct spelling *spelling, const struct wrapper *wrapper)
{
    struct span inner = spelling->stem;
    if (!span_strip_prefix(&inner, wrapper->prefix))
        return false;
    struct span rest = span_from(inner, 1);
    for (const char *at; (at = span_find_char(rest, wrapper->suffix[0]));) {
        if (matches(span_between(at, span_end(inner)), wrapper->suffix)) {
            spelling->stem = span_between(inner.at, at);
            return true;
        }
        rest = span_between(at + 1, span_end(inner));
    }
    return false;
}

/* A vector variant is spelt _ZGV, an ISA letter, M or N, lanes, parameters, '_' and the name. */
static bool unwrap_vector_variant(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    if (!span_strip_prefix(&rest, "_ZGV") || !is_lower(span_first(rest)))
        return false;
    rest = span_from(rest, 1);
    if (!span_strip_prefix(&rest, "M") && !span_strip_prefix(&rest, "N"))
        return false;
    span_take(&rest, '_');
    spelling->stem = rest.length ? rest : spelling->stem;
    return rest.length;
}

/* icx appends _tree_reduce_N to a mangled name, where no programmer can have written it. */
static bool unwrap_reduction(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    if (!span_starts(rest, "_Z") || !span_strip_trailing(&rest, is_digit) ||
        !span_strip_suffix(&rest, "_tree_reduce_"))
        return false;
    spelling->stem = rest;
    return true;
}

/* Clang names a GPU kernel __omp_offloading_DEVICE_FILE_NAME_lLINE. */
static bool unwrap_offloading(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    if (!span_strip_prefix(&rest, "__omp_offloading_") ||
        !span_all(span_take(&rest, '_'), is_hex) || !span_all(span_take(&rest, '_'), is_hex))
        return false;
    for (struct span name = rest; span_find_char(name, '_');) {
        name = span_between(rest.at, span_find_last(name, '_'));
        if (matches(span_from(rest, name.length), "_l#*")) {
            spelling->stem = name;
            return true;
        }
    }
    return false;
}

void peel_wrappers(struct spelling *spelling)
{
    bool unwrapped = unwrap_vector_variant(spelling) || unwrap_reduction(spelling) ||
                     unwrap_offloading(spelling);
    for (size_t i = 0; !unwrapped && i < COUNT_OF(wrappers); i++)
        unwrapped = unwrap(spelling, &wrappers[i]);
    spelling->is_region |= unwrapped;
}
