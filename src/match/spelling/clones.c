/*
 * Recovers a function's name from the names of the code that compilers derive from it: clones such
 * as f.constprop.0, vector variants, and outlined OpenMP regions such as f._omp_fn.1.
 */
#include "match/spelling/layers.h"

/*
 * Compilers name an outlined region by putting these patterns around its function's name. The
 * comment on each row names the compilers or profilers that write its pattern.
 */
static const struct wrapper {
    char prefix[24], suffix[24];
} wrappers[] = {
    {"L_", "_#__par_*"},               /* icc, ifort */
    {"L_", "_#__tree_reduce*"},        /* icc, ifort */
    {"L_", "_#__task*"},               /* icc, ifort */
    {"__nv_", "_PARALLEL_F#L#_#"},     /* AOCC flang, nvhpc */
    {"__nv_", "_TARGET_F#L#_#"},       /* nvhpc */
    {"__nv_", "_F#L#_#"},              /* AOCC flang, nvhpc */
    {"nvkernel_", "_F#L#_#"},          /* nvhpc, on a GPU */
    {"__omp_offloading_%_%_", "_l#*"}, /* Clang, on a GPU */
    {"", "$ck_L#_#*"},                 /* Cray */
    {"", "$omp$*"},                    /* VTune, uProf */
};

static bool unwrap(struct span *name, const struct wrapper *wrapper)
{
    struct span inner = *name;
    if (!strip_pattern(&inner, wrapper->prefix))
        return false;
    const char *end = NULL;
    for (const char *at = inner.at;
         (at = span_find_char(span_from(inner, at - inner.at + 1), wrapper->suffix[0]));) {
        struct span rest = span_between(at, span_end(inner));
        /*
         * The name ends at the last match of the suffix, since a function's own name may contain
         * a text such as "_l2". A suffix that starts with '$' cannot be part of a name, and nested
         * regions repeat it, so there the name ends at the first match.
         */
        if (strip_pattern(&rest, wrapper->suffix) && (!rest.length || rest.at[0] == '.') &&
            (!end || *at != '$'))
            end = at;
    }
    if (end)
        *name = span_between(inner.at, end);
    return end;
}

bool strip_wrapper(struct span *name)
{
    /* A vector variant of f is called _ZGVdN4v_f. A C++ guard variable has a capital after _ZGV. */
    if (is_lower(span_first(span_from(*name, strlen("_ZGV")))) && strip_pattern(name, "_ZGV*_"))
        return true;
    /*
     * icx adds _tree_reduce_N to the name of a reduction's code. Only mangled names lose that
     * suffix, since in a plain C name the user may have written it.
     */
    if (span_starts(*name, "_Z") && unwrap(name, &(struct wrapper){"", "_tree_reduce_#"}))
        return true;
    /*
     * For speed, a row of `wrappers` is tried only if its prefix starts as the name does, or if the
     * name has a '$', which the rows without a prefix need.
     */
    bool has_dollar = span_find_char(*name, '$');
    char first = span_first(*name);
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if ((first == wrappers[i].prefix[0] || has_dollar) && unwrap(name, &wrappers[i]))
            return true;
    return false;
}

/*
 * Java and Go names contain dots too, so a word after a dot is a compiler's suffix only if it is
 * listed here, is a number, or starts in a way that without_suffixes knows, such as "avx".
 */
static const char region_suffixes[] =
    "_omp_fn _omp_cpyfn _loopfn extracted omp_par omp reduction reduction_func _debug__";
static const char clone_suffixes[] =
    "isra constprop part cold localalias llvm specialized internalized simdclone __part kd "
    "lto_priv __uniq default resolver ifunc ssse3 fma fma4 popcnt bmi bmi2 mmx xop A P R V X Z b a";

/* Returns "f" for "f.isra.0.cold", and notes in the spelling what the suffixes show. */
static struct span without_suffixes(struct spelling *spelling, struct span text,
                                    bool may_be_numbered)
{
    struct span number = NO_SPAN;
    for (const char *dot; (dot = span_find_last(text, '.')); text = span_between(text.at, dot)) {
        struct span word = span_between(dot + 1, span_end(text));
        bool is_number = span_all(word, is_digit);
        /* LLVM flang doubles the dot before a region's suffix, which leaves an empty word. */
        if (!is_number && (span_starts(word, "omp_outlined") || span_in(word, region_suffixes)))
            spelling->is_region = true;
        else if (!is_number && !span_in(word, clone_suffixes) &&
                 !span_starts_in(word, "arch_ avx sse") && (word.length || !spelling->is_region))
            break;
        if (number.length && span_in(word, "lto_priv __uniq"))
            set_tag(spelling, span_is(word, "__uniq") ? TAG_UNIQUE : TAG_PRIVATE, number);
        number = is_number ? word : NO_SPAN;
    }
    if (number.length && may_be_numbered && !spelling->tag_kind)
        set_tag(spelling, TAG_NUMBER, number);
    return text;
}

/* Demanglers print a suffix as " [clone .cold]" or " (.cold)", which is safe to remove whole. */
static bool strip_printed_suffix(struct spelling *spelling, const char *start, char close)
{
    struct span text = spelling->stem;
    const char *open = span_last(text) == close ? span_find_last(text, start[1]) : NULL;
    if (!open || open == text.at || !span_starts(span_between(open - 1, span_end(text)), start))
        return false;
    struct span suffix = span_between(open + strlen(start) - 2, span_end(text) - 1);
    spelling->stem = span_between(text.at, open - 1);
    spelling->is_region |= span_starts(suffix, ".DIR.OMP");
    without_suffixes(spelling, suffix, false);
    return true;
}

void strip_clone_suffixes(struct spelling *spelling)
{
    if (span_starts(spelling->stem, ".omp") || span_starts(spelling->stem, "..omp")) {
        spelling->stem = span_of("[OpenMP regions]");
        spelling->is_region = spelling->is_unnamed_region = true;
        return;
    }
    while (strip_printed_suffix(spelling, " [clone .", ']') ||
           strip_printed_suffix(spelling, " (.", ')'))
        ;
    if (!span_find_char(spelling->stem, '.'))
        return;
    struct span directive = spelling->stem, text = span_take_until(&directive, ".DIR.");
    spelling->is_region |= directive.length > 0;
    /*
     * A mangled C++ name has no dot of its own, so all that follows a dot is a suffix. Rust's names
     * start with _Z too, but may contain dots. They are recognised by the "17h" before their hash.
     */
    bool is_cxx = span_starts(text, "_Z") && !span_find(text, "17h");
    text = without_suffixes(spelling, text, !is_cxx && !span_find_char(text, ')'));
    spelling->stem = is_cxx ? span_take(&text, '.') : text;
}
