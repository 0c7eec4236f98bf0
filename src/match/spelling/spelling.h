/*
 * A symbol's name, taken apart. A raw name is built in layers around the function's own, and each
 * peel_ function takes its layer off `stem`, if it is there.
 */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* What tells apart functions of one name, if the program has more than one. */
enum tag_kind {
    TAG_NONE,
    TAG_NUMBER,   /* inner.0 */
    TAG_PRIVATE,  /* h.lto_priv.0 */
    TAG_UNIQUE,   /* f.__uniq.123 */
    TAG_HOST,     /* host_IP_inner_ */
    TAG_FILE,     /* init in a.c */
    TAG_POSITION, /* job.js:4:15, or the count of a Java lambda: what edits change */
    TAG_KIND_COUNT
};

struct spelling {
    struct span stem;       /* the qualified name */
    struct span parameters; /* as printed, with parentheses and qualifiers; or empty */
    struct span tag;
    unsigned tag_kind : 3;
    bool is_region : 1;  /* outlined from the program's own code */
    bool is_orphan : 1;  /* a region whose name does not say from what */
    bool is_mangled : 1; /* so its parameters are exact */
    bool is_unresolved : 1;
    bool is_spinning : 1; /* the part of a symbol that a profiler counts as waiting */
    bool is_module_procedure : 1;
    bool is_libc_variant : 1; /* one implementation of a function of libc or libm */
};

#define UNRESOLVED_NAME "[unknown]"
#define ANONYMOUS_NAME "(anonymous)"
#define SPINNING_SUFFIX " [spinning]"

static inline bool spelling_is_same(const struct spelling *a, const struct spelling *b)
{
    return span_equal(a->stem, b->stem) && span_equal(a->parameters, b->parameters);
}
