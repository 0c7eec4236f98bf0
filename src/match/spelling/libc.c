/* Gives one name to the variants of a libc or libm function that suit different processors. */
#include "match/spelling/layers.h"

/* glibc and Intel's runtime have variants of these functions, such as __memset_avx2_unaligned. */
static const char libc_functions[] =
    "memset memcpy memmove mempcpy memcmp memcmpeq memchr memrchr rawmemchr bcopy bzero strlen "
    "strnlen strcmp strncmp strcasecmp strcasecmp_l strncasecmp strncasecmp_l strchr strchrnul "
    "strrchr strcpy strncpy stpcpy stpncpy strcat strncat strstr strspn strcspn strpbrk wcslen "
    "wmemset wmemcmp wmemchr malloc calloc realloc free read write random random_r sched_yield "
    "clock_gettime";
static const char libm_functions[] =
    "sin cos tan sincos asin acos atan atan2 sinh cosh tanh exp exp2 exp10 expm1 log log2 log10 "
    "log1p pow sqrt cbrt hypot erf erfc fmod floor ceil rint nearbyint trunc round";
/* A variant's name is "__", a prefix, the function and perhaps a processor, as in __libm_exp_e7. */
static const char *const libc_prefixes[] = {"intel_*_rep_",
                                            "intel_skx_avx512_",
                                            "intel_ssse3_",
                                            "intel_sse2_",
                                            "intel_new_",
                                            "intel_",
                                            "ieee754_",
                                            "libm_",
                                            "libc_",
                                            "_",
                                            ""};
static const char libc_processors[] =
    "sse ssse avx evex erms fma c ia32 generic aarch64 neon simd asimd sve a64fx thunderx falkor "
    "kunpeng emag zva power ppc e7 ex l9 z0 h8 y8 finite";

bool libc_is_math(struct span name)
{
    return span_in(name, libm_functions) ||
           (span_strip_suffix(&name, "f") && span_in(name, libm_functions));
}

static bool starts_with_processor(struct span text)
{
    struct span word = span_take(&text, '_'), letters = word;
    span_strip_trailing(&letters, is_digit);
    return span_in(word, libc_processors) || span_in(letters, libc_processors);
}

/*
 * Returns "memset" for "memset" or "memset_avx2_unaligned", or an empty span if the function or the
 * processor is not listed. A name that starts with "pthread_" is returned whole.
 */
static struct span libc_function_of(struct span text)
{
    if (span_starts(text, "pthread_"))
        return text;
    /* A listed name has at most two words, as sched_yield does, so only those are tried. */
    struct span rest = text;
    for (int words = 1; words <= 2; words++) {
        struct span name = span_between(text.at, span_end(span_take(&rest, '_')));
        if ((span_in(name, libc_functions) || libc_is_math(name)) &&
            (name.length == text.length || starts_with_processor(rest)))
            return name;
    }
    return NO_SPAN;
}

/* Returns the function that the name is a variant of, or an empty span if it is no variant. */
static struct span function_of_variant(struct span name)
{
    if (span_strip_prefix(&name, "_intel_fast_"))
        return libc_function_of(name);
    if (!span_strip_prefix(&name, "__"))
        return NO_SPAN;
    struct span function = NO_SPAN;
    for (size_t i = 0; i < COUNT_OF(libc_prefixes) && !function.length; i++) {
        struct span rest = name;
        if (strip_pattern(&rest, libc_prefixes[i]))
            function = libc_function_of(rest);
    }
    return function;
}

void strip_libc_variant(struct spelling *spelling, bool in_libc)
{
    span_strip_prefix(&spelling->stem, "__GI_");
    struct span function = function_of_variant(spelling->stem);
    spelling->is_libc_variant = function.length;
    if (function.length)
        spelling->stem = function;
    /* exp and expf64 share one address, as do memcpy and memmove, so a profiler reports either. */
    struct span name = spelling->stem;
    if (in_libc &&
        (span_strip_suffix(&name, "f64") || span_strip_suffix(&name, "f32x") ||
         span_strip_suffix(&name, "32")) &&
        libc_is_math(name))
        spelling->stem = name;
    if ((spelling->is_libc_variant || in_libc) && span_is(spelling->stem, "memmove"))
        spelling->stem = span_of("memcpy");
}
