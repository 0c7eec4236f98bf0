/* glibc and Intel's runtime have many implementations of one function, which all get its name. */
#include "match/spelling/layers.h"

static const char string_functions[] =
    "memset memcpy memmove mempcpy memcmp memcmpeq memchr memrchr rawmemchr bcopy bzero strlen "
    "strnlen strcmp strncmp strcasecmp strcasecmp_l strncasecmp strncasecmp_l strchr strchrnul "
    "strrchr strcpy strncpy stpcpy stpncpy strcat strncat strstr strspn strcspn strpbrk wcslen "
    "wmemset wmemcmp wmemchr malloc calloc realloc free read write random random_r sched_yield "
    "clock_gettime";

static const char math_functions[] =
    "sin cos tan sincos asin acos atan atan2 sinh cosh tanh exp exp2 exp10 expm1 log log2 log10 "
    "log1p pow sqrt cbrt hypot erf erfc fmod floor ceil rint nearbyint trunc round";

static const char *const prefixes[] = {
    "__intel_avx_rep_",
    "__intel_skx_avx512_",
    "__intel_ssse3_rep_",
    "__intel_ssse3_",
    "__intel_sse2_",
    "__intel_new_",
    "_intel_fast_",
    "__intel_",
    "__ieee754_",
    "__libm_",
    "__libc_",
    "___",
    "__",
};

/* One of these words follows the function's name in the name of an implementation. */
static const char variants[] =
    "sse ssse avx evex erms fma c ia32 generic aarch64 neon simd asimd sve a64fx thunderx falkor "
    "kunpeng emag zva power ppc e7 ex l9 z0 h8 y8 finite";

bool libc_is_math(struct span name)
{
    return span_in(name, math_functions) ||
           (span_strip_suffix(&name, "f") && span_in(name, math_functions));
}

static bool is_variant(struct span text)
{
    struct span word = span_take(&text, '_'), letters = word;
    span_strip_trailing(&letters, is_digit);
    return span_in(word, variants) || span_in(letters, variants);
}

static bool is_known(struct span name)
{
    return span_in(name, string_functions) || libc_is_math(name);
}

/* Returns "memset" for "memset_avx2_unaligned", or nothing if the function is not listed. */
static struct span known_function(struct span text)
{
    if (span_starts(text, "pthread_"))
        return text;
    /* Most names fail on their first word, so it is tried before every longer prefix. */
    struct span rest = text, word = span_take(&rest, '_');
    if (!is_known(word) && !span_is(word, "sched") && !span_is(word, "clock"))
        return NO_SPAN;
    if (is_known(text))
        return text;
    struct span name = span_head(text, 32);
    for (const char *cut; (cut = span_find_last(name, '_'));) {
        name = span_between(text.at, cut);
        if (is_variant(span_from(text, name.length + 1)) && is_known(name))
            return name;
    }
    return NO_SPAN;
}

void peel_libc_variant(struct spelling *spelling, bool in_libc)
{
    span_strip_prefix(&spelling->stem, "__GI_");
    for (size_t i = 0; span_first(spelling->stem) == '_' && i < COUNT_OF(prefixes); i++) {
        struct span rest = spelling->stem;
        if (!span_strip_prefix(&rest, prefixes[i]))
            continue;
        struct span function = known_function(rest);
        spelling->is_libc_variant = function.length;
        spelling->stem = function.length ? function : spelling->stem;
        break;
    }
    /* exp and expf64 share one address, so a profiler may report either. */
    struct span name = spelling->stem;
    if (in_libc &&
        (span_strip_suffix(&name, "f64") || span_strip_suffix(&name, "f32x") ||
         span_strip_suffix(&name, "32")) &&
        libc_is_math(name))
        spelling->stem = name;
    /* memmove and memcpy share one address too. */
    if ((spelling->is_libc_variant || in_libc) && span_is(spelling->stem, "memmove"))
        spelling->stem = span_of("memcpy");
}
