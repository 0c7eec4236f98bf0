#include "match/spelling/mangling.h"

#include "base/text.h"
#include "match/spelling/demangle.h"

static bool strip_rust_hash(struct span *name)
{
    struct span rest = *name;
    if (span_strip_trailing(&rest, is_hex) != 16 || !span_strip_suffix(&rest, "::h"))
        return false;
    *name = rest;
    return true;
}

/* Older perf demangles Rust as C++ and leaves "$LT$" in it. Mangled again, it decodes in full. */
static struct span mangle_rust_path(struct pool *pool, struct span path)
{
    struct text mangled = {.pool = pool};
    text_append(&mangled, span_of("_ZN"));
    while (path.length) {
        struct span part = span_take(&path, ':');
        if (part.length)
            text_printf(&mangled, "%zu%.*s", part.length, SPAN_ARGS(part));
    }
    text_append(&mangled, span_of("E"));
    return text_span(&mangled);
}

void peel_mangling(struct pool *pool, struct spelling *spelling)
{
    struct span name = spelling->stem;
    if (strip_rust_hash(&spelling->stem) && span_find_char(name, '$'))
        name = mangle_rust_path(pool, name);
    const char *demangled = demangle(pool, name);
    if (demangled) {
        spelling->stem = span_of(demangled);
        spelling->is_mangled = true;
    }
}
