/* Removes from a symbol's name, layer by layer, what profilers, linkers and compilers added. */
#include "match/spelling/spelling.h"

#include "model/frames.h"

/*
 * Removes the start of a text if it matches a pattern. In a pattern, '#' stands for a decimal
 * number, '%' for a hexadecimal one, and '*' for any text up to the pattern's next character.
 */
static bool strip_pattern(struct span *text, const char *pattern)
{
    struct span rest = *text;
    for (; *pattern; pattern++) {
        if (*pattern == '*') {
            const char *next = pattern[1] ? span_find_char(rest, pattern[1]) : NULL;
            rest = span_between(next ? next : span_end(rest), span_end(rest));
        } else if (*pattern == '#' || *pattern == '%') {
            if (!span_strip_leading(&rest, *pattern == '#' ? is_digit : is_hex))
                return false;
        } else if (span_first(rest) == *pattern) {
            rest = span_from(rest, 1);
        } else {
            return false;
        }
    }
    *text = rest;
    return true;
}

static void set_tag(struct spelling *spelling, enum tag_kind kind, struct span tag)
{
    spelling->tag_kind = kind;
    spelling->tag = tag;
}

/* VTune writes an unresolved address as "func@0xf922e0", and uProf as "libgomp.so.1!0x258a6". */
static bool ends_in_address(struct span name)
{
    size_t digits = span_strip_trailing(&name, is_hex);
    if (!name.length)
        return digits == 16;
    return digits && (span_is(name, "0x") || span_is(name, "func@0x") || span_ends(name, "!0x"));
}

/* Tells whether a profiler wrote an address or a placeholder because it found no symbol. */
static bool is_unresolved(struct span name)
{
    /*
     * Stack collapsers write "[module]" for an unknown frame, but "[OpenMP ...]" is VTune's name.
     */
    if (span_first(name) == '[')
        return span_last(name) == ']' && !span_starts(name, "[OpenMP ") &&
               !span_starts(name, "[TBB ");
    return span_is(name, "0") || span_is(name, "???") || span_is(name, ".text@start") ||
           span_is(name, "unknown_function") || span_is(name, "unknown_kernel_region") ||
           span_is_like(name, "Unknown function") || is_gprof_stand_in(name) ||
           ends_in_address(name);
}

/* An absolute path differs between checkouts, but a relative one distinguishes packages. */
static struct span stable_path(struct span path)
{
    return span_first(path) == '/' || span_starts(path, "file:") ? span_base_name(path) : path;
}

/* py-spy's "grind (job.py:10)" and rbspy's "grind - job.rb:10" give the line that was running. */
static bool strip_running_line(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    const char *separator = span_strip_suffix(&rest, ")") ? " (" : " - ";
    bool has_file = span_strip_trailing(&rest, is_digit) ? span_strip_suffix(&rest, ":")
                                                         : span_ends(rest, ".py");
    if (!has_file || !span_find(rest, separator) || span_starts(rest, separator))
        return false;
    spelling->stem = span_take_until(&rest, separator);
    set_tag(spelling, TAG_FILE, stable_path(rest));
    return true;
}

static bool is_v8_tier(char c)
{
    return strchr("*~^+'", c);
}

/* V8 writes "JS:*grind /srv/job.js:4:15": the kind of code, its tier, the name and its start. */
static bool strip_v8_marks(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    if (!is_upper(span_first(rest)) ||
        !span_in(span_take(&rest, ':'),
                 "JS LazyCompile Function InterpretedFunction Script Eval") ||
        !rest.length || rest.at[0] == ':')
        return false;
    span_strip_leading(&rest, is_v8_tier);
    const char *path = span_find(rest, " /");
    const char *space = path ? path : span_find_last(rest, ' ');
    if (space) {
        set_tag(spelling, TAG_POSITION, stable_path(span_between(space + 1, span_end(rest))));
        rest = span_between(rest.at, space);
    }
    spelling->stem = rest.length ? rest : span_of(ANONYMOUS_NAME);
    return true;
}

/* The JVM's "Main$$Lambda$14/0x0000000800c01000.apply" holds a count and an address. */
static bool strip_java_numbers(struct pool *pool, struct spelling *spelling)
{
    static const char *const generated[] = {"$$Lambda", "LambdaForm$MH", "LambdaForm$DMH"};
    for (size_t i = 0; span_find_char(spelling->stem, '$') && i < COUNT_OF(generated); i++) {
        if (!span_find(spelling->stem, generated[i]))
            continue;
        struct span rest = spelling->stem, class = span_take_until(&rest, generated[i]);
        if (span_strip_prefix(&rest, "$"))
            set_tag(spelling, TAG_POSITION, span_take_while(&rest, is_digit));
        struct span address = span_from(rest, 1);
        if (span_starts_in(rest, "/ . +") &&
            (strip_pattern(&address, "0x%") || strip_pattern(&address, "#")))
            rest = address;
        spelling->stem = span_of(
            pool_printf(pool, "%.*s%s%.*s", SPAN_ARGS(class), generated[i], SPAN_ARGS(rest)));
        return true;
    }
    return false;
}

/*
 * Strips the suffix of f@plt or memcpy@@GLIBC_2.14. MAQAO's names for a whole PLT become "[plt]".
 */
static struct span without_linker_suffix(struct span name)
{
    struct span suffix = name, function = span_take(&suffix, '@');
    if (!suffix.length)
        return name;
    if (span_starts_in(name, ".plt @plt"))
        return span_of("[plt]");
    bool is_linker_suffix = span_starts_in(suffix, "plt @") || is_upper(suffix.at[0]);
    return is_linker_suffix && function.length && !span_find_char(suffix, ' ') ? function : name;
}

/* Compilers name an outlined region by putting these patterns around its function's name. */
static const struct wrapper {
    const char *prefix, *suffix;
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

static bool unwrap(struct span *name, struct wrapper wrapper)
{
    struct span inner = *name;
    if (!strip_pattern(&inner, wrapper.prefix))
        return false;
    const char *end = NULL;
    for (const char *at = inner.at;
         (at = span_find_char(span_from(inner, at - inner.at + 1), wrapper.suffix[0]));) {
        struct span rest = span_between(at, span_end(inner));
        /*
         * The last match counts, as "_l2" may be in the function's name. Nested regions repeat a
         * suffix with a '$', and then the first counts.
         */
        if (strip_pattern(&rest, wrapper.suffix) && (!rest.length || rest.at[0] == '.') &&
            (!end || *at != '$'))
            end = at;
    }
    if (end)
        *name = span_between(inner.at, end);
    return end;
}

static bool strip_wrapper(struct span *name)
{
    /* A vector variant of f is called _ZGVdN4v_f. A C++ guard variable has a capital after _ZGV. */
    if (is_lower(span_first(span_from(*name, strlen("_ZGV")))) && strip_pattern(name, "_ZGV*_"))
        return true;
    /* icx adds _tree_reduce_N to a reduction. In a plain C name, the user may have written that. */
    if (span_starts(*name, "_Z") && unwrap(name, (struct wrapper){"", "_tree_reduce_#"}))
        return true;
    bool has_dollar = span_find_char(*name, '$'); /* The wrappers without a prefix have a '$'. */
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if ((span_first(*name) == wrappers[i].prefix[0] || has_dollar) && unwrap(name, wrappers[i]))
            return true;
    return false;
}

/* Java and Go names contain dots too, so only these words and numbers count as a clone's suffix. */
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
        if (span_in(word, region_suffixes) || span_starts(word, "omp_outlined"))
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

static void strip_clone_suffixes(struct spelling *spelling)
{
    if (span_starts(spelling->stem, ".omp") || span_starts(spelling->stem, "..omp")) {
        spelling->stem = span_of("[OpenMP regions]");
        spelling->is_region = spelling->is_orphan = true;
        return;
    }
    while (strip_printed_suffix(spelling, " [clone .", ']') ||
           strip_printed_suffix(spelling, " (.", ')'))
        ;
    if (!span_find_char(spelling->stem, '.'))
        return;
    struct span directive = spelling->stem, text = span_take_until(&directive, ".DIR.");
    spelling->is_region |= directive.length > 0;
    /* A mangled C++ name is unique without a number, and only suffixes follow its first dot. */
    bool is_cxx = span_starts(text, "_Z") && !span_find(text, "17h");
    text = without_suffixes(spelling, text, !is_cxx && !span_find_char(text, ')'));
    spelling->stem = is_cxx ? span_take(&text, '.') : text;
}

/* Older perf demangles Rust as C++ and leaves "$LT$" in it. Mangled again, it decodes in full. */
static struct span mangle_rust_path(struct pool *pool, struct span path)
{
    struct text mangled = {.pool = pool};
    text_append(&mangled, span_of("_ZN"));
    while (path.length) {
        struct span part = span_take_until(&path, "::");
        text_printf(&mangled, "%zu%.*s", part.length, SPAN_ARGS(part));
    }
    text_append(&mangled, span_of("E"));
    return text_span(&mangled);
}

static void strip_mangling(struct pool *pool, struct spelling *spelling)
{
    struct span name = spelling->stem, without_hash = name;
    if (span_strip_trailing(&without_hash, is_hex) == 16 &&
        span_strip_suffix(&without_hash, "::h")) {
        spelling->stem = without_hash;
        name = span_find_char(name, '$') ? mangle_rust_path(pool, name) : name;
    }
    const char *demangled = demangle(pool, name);
    spelling->is_mangled = demangled;
    if (demangled)
        spelling->stem = span_of(demangled);
}

static bool is_fortran_character(char c)
{
    return is_word(c) && !is_upper(c);
}

static bool is_fortran_name(struct span text)
{
    return is_lower(span_first(text)) && span_all(text, is_fortran_character);
}

struct span fortran_without_underscore(struct span name)
{
    if (!span_strip_suffix(&name, "_") || !is_fortran_name(name))
        return NO_SPAN;
    /* -fsecond-underscore adds a second underscore to a name that has one inside. */
    struct span shorter = name;
    return span_strip_suffix(&shorter, "_") && span_find_char(shorter, '_') ? shorter : name;
}

/*
 * In Fortran, a module procedure has a module, and an internal procedure a parent that contains it.
 */
struct fortran_name {
    struct span module, parent, procedure;
};

/* LLVM flang writes _Q, and then marks a module M, a submodule S, a parent F and a procedure P. */
static struct fortran_name parse_flang(struct span rest)
{
    struct fortran_name name = {0};
    if (span_strip_prefix(&rest, "M"))
        name.module = span_take_while(&rest, is_fortran_character);
    while (span_strip_prefix(&rest, "S"))
        span_strip_leading(&rest, is_fortran_character);
    while (span_strip_prefix(&rest, "F")) {
        struct span parent = span_take_while(&rest, is_fortran_character);
        name.parent = parent.length ? parent : span_of("MAIN");
    }
    if (span_strip_prefix(&rest, "P") && span_all(rest, is_fortran_character))
        name.procedure = rest;
    return name;
}

/*
 * Parses the manglings that only Fortran uses. A name such as "solve_" could be C's, and is kept.
 */
static struct fortran_name parse_fortran(struct span text)
{
    struct fortran_name name = {0};
    if (span_is(text, "MAIN_") || span_is(text, "MAIN__") || span_is(text, "_QQmain")) {
        name.procedure = span_of("MAIN");
    } else if (span_strip_prefix(&text, "_Q")) {
        name = parse_flang(text);
    } else if (span_strip_prefix(&text, "__")) { /* GNU: __module.submodule_MOD_procedure */
        struct span modules = span_take_until(&text, "_MOD_");
        name = (struct fortran_name){.module = span_take(&modules, '.'), .procedure = text};
    } else if (span_strip_suffix(&text, "_")) {
        struct span module = text, procedure = span_take(&module, '$');
        if (is_fortran_name(module) && is_fortran_name(procedure)) /* Cray: procedure$module_ */
            return (struct fortran_name){.module = module, .procedure = procedure};
        name.parent = span_take_until(&text, "_IP_"); /* Intel: parent_IP_procedure_ */
        name.procedure = text;
    }
    return name;
}

static void strip_fortran_mangling(struct pool *pool, struct spelling *spelling)
{
    struct fortran_name name = parse_fortran(spelling->stem);
    if (!name.procedure.length)
        return;
    spelling->stem = name.procedure;
    if (name.parent.length) {
        set_tag(spelling, TAG_PARENT, name.parent);
    } else if (name.module.length) {
        spelling->stem = span_of(
            pool_printf(pool, "%.*s::%.*s", SPAN_ARGS(name.module), SPAN_ARGS(name.procedure)));
        spelling->is_module_procedure = true;
    }
}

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
static const char *const libc_prefixes[] = {"__intel_*_rep_",
                                            "__intel_skx_avx512_",
                                            "__intel_ssse3_",
                                            "__intel_sse2_",
                                            "__intel_new_",
                                            "_intel_fast_",
                                            "__intel_",
                                            "__ieee754_",
                                            "__libm_",
                                            "__libc_",
                                            "___",
                                            "__"};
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

/* Returns "memset" for "memset_avx2_unaligned", or an empty span if the function is not listed. */
static struct span libc_function_of(struct span text)
{
    if (span_starts(text, "pthread_"))
        return text;
    /* The name of a libc function has at most one underscore, as in sched_yield. */
    struct span rest = text;
    for (int words = 1; words <= 2; words++) {
        struct span name = span_between(text.at, span_end(span_take(&rest, '_')));
        if ((span_in(name, libc_functions) || libc_is_math(name)) &&
            (name.length == text.length || starts_with_processor(rest)))
            return name;
    }
    return NO_SPAN;
}

static void strip_libc_variant(struct spelling *spelling, bool in_libc)
{
    span_strip_prefix(&spelling->stem, "__GI_");
    for (size_t i = 0; span_first(spelling->stem) == '_' && i < COUNT_OF(libc_prefixes); i++) {
        struct span rest = spelling->stem;
        if (strip_pattern(&rest, libc_prefixes[i]) && libc_function_of(rest).length) {
            spelling->stem = libc_function_of(rest);
            spelling->is_libc_variant = true;
        }
    }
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

struct spelling spelling_parse(struct pool *pool, struct span raw, bool in_libc)
{
    struct spelling spelling = {.stem = raw, .parameters = NO_SPAN, .tag = NO_SPAN};
    spelling.is_spinning = span_strip_suffix(&spelling.stem, SPINNING_SUFFIX);
    /* VTune names a loop of f "[Loop at line 12 in f]" or "[Loop@0x401000 in f]". */
    if (span_starts(spelling.stem, "[Loop") && span_find(spelling.stem, " in ") &&
        span_strip_suffix(&spelling.stem, "]"))
        spelling.stem = span_after(spelling.stem, " in ");
    if (is_unresolved(spelling.stem)) {
        spelling.stem = span_of("[unknown]");
        spelling.is_unresolved = true;
        return spelling;
    }
    span_strip_suffix(&spelling.stem, " (inlined)");
    if (strip_v8_marks(&spelling) || strip_running_line(&spelling) ||
        strip_java_numbers(pool, &spelling)) {
        split_signature(pool, &spelling);
        return spelling;
    }
    spelling.stem = without_linker_suffix(spelling.stem);
    spelling.is_region = strip_wrapper(&spelling.stem);
    strip_clone_suffixes(&spelling);
    strip_mangling(pool, &spelling);
    split_signature(pool, &spelling);
    if (!spelling.parameters.length) {
        strip_fortran_mangling(pool, &spelling);
        strip_libc_variant(&spelling, in_libc);
    }
    if (!spelling.stem.length)
        spelling.stem = raw;
    return spelling;
}
