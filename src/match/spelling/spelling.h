/* A symbol's name, taken apart into the function's own name and what a compiler added to it. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* A tag tells apart the functions of one name, if the program has more than one. */
enum tag_kind {
    TAG_NONE,
    TAG_NUMBER,   /* inner.0 */
    TAG_PRIVATE,  /* h.lto_priv.0 */
    TAG_UNIQUE,   /* f.__uniq.123 */
    TAG_PARENT,   /* outer_IP_inner_ */
    TAG_FILE,     /* init in a.c */
    TAG_POSITION, /* It is job.js:4:15, or a Java lambda's number. Edits change these. */
    TAG_KIND_COUNT
};

struct spelling {
    struct span stem;       /* This is the qualified name. */
    struct span parameters; /* They are as printed, with parentheses and qualifiers, or empty. */
    struct span tag;
    unsigned tag_kind : 3;
    bool is_region : 1;  /* The compiler outlined it from a function, as for OpenMP. */
    bool is_orphan : 1;  /* It is a region whose name does not say from which function. */
    bool is_mangled : 1; /* The name was mangled, so its parameters are exact. */
    bool is_unresolved : 1;
    bool is_spinning : 1; /* It is the part of a symbol that a profiler counts as waiting. */
    bool is_module_procedure : 1;
    bool is_libc_variant : 1; /* It is one implementation of a function of libc or libm. */
};

#define UNRESOLVED_NAME "[unknown]"
#define ANONYMOUS_NAME "(anonymous)"
#define SPINNING_SUFFIX " [spinning]"

static inline bool spelling_is_same(const struct spelling *a, const struct spelling *b)
{
    return span_equal(a->stem, b->stem) && span_equal(a->parameters, b->parameters);
}

/* Takes one raw name apart. The spans of the result point into `raw` or into the pool. */
struct spelling peel_name(struct pool *pool, struct span raw, bool in_libc);

/* Spells C++ types as a demangler does. Returns `name` itself if it needs no change. */
struct span types_respell(struct pool *pool, struct span name);
/* Returns "get" for "ns::Grid<int>::get<2>[abi:cxx11]". */
struct span unqualified_name(struct span stem);
bool libc_is_math(struct span name);
/* Returns the name without the underscores that Fortran compilers add, or nothing if it has none.
 */
struct span fortran_without_underscore(struct span name);
