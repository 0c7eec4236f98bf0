/* The suffixes of clones and outlined regions, as in f.isra.0 and g(int) [clone .cold]. */
#include "match/spelling/layers.h"

/* Java and Go names hold dots too, so only these words and numbers make a suffix. */
static const struct suffix {
    const char *words;
    bool is_prefix; /* `words` is one word, and any word that starts with it matches. */
    bool marks_region;
    enum tag_kind tag_kind; /* The number after the suffix is a tag of this kind. */
} suffixes[] = {
    {"_omp_fn _omp_cpyfn _loopfn extracted omp_par omp reduction reduction_func _debug__", false,
     true, TAG_NONE},
    {"omp_outlined", true, true, TAG_NONE},
    {"isra constprop part cold localalias llvm specialized internalized simdclone __part kd", false,
     false, TAG_NONE},
    {"lto_priv", false, false, TAG_PRIVATE},
    {"__uniq", false, false, TAG_UNIQUE},
    /* The rest name versions of a function for different processors. */
    {"default resolver ifunc ssse3 fma fma4 popcnt bmi bmi2 mmx xop A P R V X Z b a", false, false,
     TAG_NONE},
    {"arch_", true, false, TAG_NONE},
    {"avx", true, false, TAG_NONE},
    {"sse", true, false, TAG_NONE},
};

static const struct suffix *find_suffix(struct span word)
{
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (suffixes[i].is_prefix ? span_starts(word, suffixes[i].words)
                                  : span_in(word, suffixes[i].words))
            return &suffixes[i];
    return NULL;
}

/* Returns the text without the known words and numbers at its end. */
static struct span peel_words(struct spelling *spelling, struct span text, bool may_be_numbered)
{
    struct span number = NO_SPAN;
    for (const char *dot; (dot = span_find_last(text, '.'));) {
        struct span word = span_between(dot + 1, span_end(text));
        bool is_number = span_all(word, is_digit);
        const struct suffix *suffix = is_number ? NULL : find_suffix(word);
        /* LLVM flang doubles the dot. */
        if (!is_number && !suffix && (word.length || !spelling->is_region))
            break;
        if (suffix && suffix->tag_kind && number.length) {
            spelling->tag = number;
            spelling->tag_kind = suffix->tag_kind;
        }
        spelling->is_region |= suffix && suffix->marks_region;
        number = is_number ? word : NO_SPAN;
        text = span_between(text.at, dot);
    }
    if (number.length && may_be_numbered && !spelling->tag_kind) {
        spelling->tag = number;
        spelling->tag_kind = TAG_NUMBER;
    }
    return text;
}

/* Demanglers print a suffix as " [clone .cold]" or " (.cold)", so unknown words go too. */
static bool peel_rendered(struct spelling *spelling, char open, const char *start, char close)
{
    struct span text = spelling->stem;
    const char *at = span_last(text) == close ? span_find_last(text, open) : NULL;
    if (!at || at == text.at || !span_starts(span_between(at - 1, span_end(text)), start))
        return false;
    struct span inside = span_between(at - 1 + strlen(start) - 1, span_end(text) - 1);
    spelling->stem = span_between(text.at, at - 1);
    spelling->is_region |= span_starts(inside, ".DIR.OMP");
    peel_words(spelling, inside, false);
    return true;
}

void peel_clone_suffixes(struct spelling *spelling)
{
    if (!span_find_char(spelling->stem, '.'))
        return;
    if (span_starts(spelling->stem, ".omp") || span_starts(spelling->stem, "..omp")) {
        spelling->stem = span_of("[OpenMP regions]");
        spelling->is_region = spelling->is_orphan = true;
        return;
    }
    while (peel_rendered(spelling, '[', " [clone .", ']') ||
           peel_rendered(spelling, '(', " (.", ')'))
        ;
    struct span text = spelling->stem;
    if (!span_find_char(text, '.'))
        return;
    const char *directive = span_find(text, ".DIR.");
    if (directive) {
        text = span_between(text.at, directive);
        spelling->is_region = true;
    }
    /* A C++ name is unique without a number, and nothing but a suffix can follow its dot. */
    bool is_mangled = span_starts(text, "_Z") && !span_find(text, "17h");
    text = peel_words(spelling, text, !is_mangled && !span_find_char(text, ')'));
    spelling->stem = is_mangled ? span_take(&text, '.') : text;
}
