/* Splits a symbol's name into the function's own name and what a compiler or profiler added. */
#pragma once

#include "base/text.h"

/* A tag, such as a file or a number, distinguishes functions that have the same name. */
enum tag_kind {
    TAG_NONE,
    TAG_NUMBER,   /* The tag of "inner.0" is "0". */
    TAG_PRIVATE,  /* The tag of "h.lto_priv.0" is "0". */
    TAG_UNIQUE,   /* The tag of "f.__uniq.123" is "123". */
    TAG_PARENT,   /* The tag of Fortran's "outer_IP_inner_" is its parent, "outer". */
    TAG_FILE,     /* The tag of a static function of a.c is "a.c". */
    TAG_POSITION, /* A position, such as job.js:4:15 or a Java lambda's number, changes in edits. */
    TAG_KIND_COUNT
};

struct spelling {
    struct span stem;       /* The stem is the qualified name alone, such as "Grid::get". */
    struct span parameters; /* Parameters look like "(int) const", or are empty if not known. */
    struct span tag;
    unsigned tag_kind : 3;
    bool is_region : 1;         /* A region is outlined code, as for OpenMP, or a vector variant. */
    bool is_unnamed_region : 1; /* The region's name does not say which function it is from. */
    bool is_mangled : 1;        /* The parameters of a name that was mangled are exact. */
    bool is_unresolved : 1;
    bool is_spinning : 1; /* Some profilers list a function's spin time as a symbol of its own. */
    bool is_module_procedure : 1;
    bool is_libc_variant : 1; /* A variant is an implementation such as __memset_avx2. */
};

#define ANONYMOUS_NAME "(anonymous)"
#define SPINNING_SUFFIX " [spinning]"

/* Parses a symbol's name. The spans of the result point into `raw` or into the pool. */
struct spelling spelling_parse(struct pool *pool, struct span raw, bool in_libc);
bool libc_is_math(struct span name);
/* Returns "solve" for Fortran's "solve_", or an empty span for a name with no such underscore. */
struct span fortran_without_underscore(struct span name);

/* Spells C++ types as a demangler does, for example "const int *" as "int const*". */
struct span respell_types(struct pool *pool, struct span name);
/* Returns "get" for "ns::Grid<int>::get<2>[abi:cxx11]". */
struct span unqualified_name(struct span stem);
/* Reduces a template instance's name to words that GCC's debug info and a demangler agree on. */
struct span template_instance_key(struct pool *pool, struct span name);
/* Tells whether a stem names the call operator of a lambda. */
bool is_lambda_body(struct span stem);
/* Appends a name to `pattern` with "{}" for each lambda, and the lambdas' numbers to `numbers`. */
void blank_lambdas(struct span name, struct text *pattern, struct text *numbers);
