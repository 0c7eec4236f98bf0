/* Removes from a symbol's name, layer by layer, what profilers, linkers and compilers added. */
#include "match/spelling/layers.h"

#include "model/frames.h"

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
     * Stack collapsers write "[module]" for a frame with no symbol. VTune's "[OpenMP ...]" and
     * "[TBB ...]" are bracketed too, but name known work.
     */
    if (span_first(name) == '[')
        return span_last(name) == ']' && !span_starts(name, "[OpenMP ") &&
               !span_starts(name, "[TBB ");
    return span_is(name, "0") || span_is(name, "???") || span_is(name, ".text@start") ||
           span_is(name, "unknown_function") || span_is(name, "unknown_kernel_region") ||
           span_is_like(name, "Unknown function") || is_gprof_stand_in(name) ||
           ends_in_address(name);
}

/* Strips the suffix of f@plt or memcpy@@GLIBC_2.14. MAQAO's names for a PLT become "[plt]". */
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
    if (strip_runtime_marks(pool, &spelling)) {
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
