#include "match/spelling/demangle.h"

#include "base/text.h"

#include <errno.h>

/* libiberty declares basename unless it is told that the system does. */
#define HAVE_DECL_BASENAME 1
#if HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

enum {
    CXX_OPTIONS = DMGL_PARAMS | DMGL_ANSI,
    MOST_SCOPE_COPIES = 65536 /* libiberty takes 16 bytes of stack for each */
};

struct demangling {
    char mangled[LONGEST_MANGLED + 1], text[LONGEST_DEMANGLED];
    size_t length;
    bool is_too_long;
    /* For C++: the parsed name, the block that its nodes lie in, and what a walk has counted. */
    struct demangle_component *tree;
    void *block;
    size_t nodes, templates, references;
};

static bool is_leaf(const struct demangle_component *node)
{
    switch (node->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        return true;
    default:
        return false;
    }
}

/* Some nodes keep a number where others have a branch, so only a pointer into the block counts. */
static bool is_node(const struct demangling *state, const struct demangle_component *pointer)
{
    return (uintptr_t)pointer >= (uintptr_t)state->block &&
           (uintptr_t)pointer <= (uintptr_t)state->tree;
}

/* Visits the nodes as printing would, but without expanding template parameters. */
static void walk(struct demangling *state, struct demangle_component *node)
{
    if (!is_node(state, node) || ++state->nodes > LONGEST_DEMANGLED)
        return;
    state->templates += node->type == DEMANGLE_COMPONENT_TEMPLATE;
    state->references += node->type == DEMANGLE_COMPONENT_REFERENCE ||
                         node->type == DEMANGLE_COMPONENT_RVALUE_REFERENCE;
    if (node->type == DEMANGLE_COMPONENT_TEMPLATE_PARAM && state->is_too_long)
        node->u.s_number.number = LONGEST_MANGLED;
    if (!is_leaf(node)) {
        walk(state, node->u.s_binary.left);
        walk(state, node->u.s_binary.right);
    }
}

/*
 * A callback cannot tell libiberty to stop, but both demanglers stop at an error. Rust's reads the
 * name as it prints, so the name is wiped. C++'s gets parameters that no template has.
 */
static void stop(struct demangling *state)
{
    state->is_too_long = true;
    state->nodes = 0;
    if (state->tree)
        walk(state, state->tree);
    else
        memset(state->mangled, 0, sizeof state->mangled);
}

static void collect(const char *piece, size_t length, void *context)
{
    struct demangling *state = context;
    if (state->is_too_long || !length)
        return;
    if (length > sizeof state->text - state->length) {
        stop(state);
        return;
    }
    memcpy(state->text + state->length, piece, length);
    state->length += length;
}

static void start(struct demangling *state, struct span name)
{
    memcpy(state->mangled, name.at, name.length);
    state->mangled[name.length] = '\0';
    state->length = state->nodes = state->templates = state->references = 0;
    state->is_too_long = false;
    state->tree = NULL;
}

static bool is_base_62(char c)
{
    return is_word(c) && c != '_';
}

/*
 * After FG or DG comes a number of lifetimes, which libiberty counts through even after an error.
 * This spoils each long one, and tells whether it found any. Most are parts of a hash or a name.
 */
static bool spoil_long_counts(char *name)
{
    bool found = false;
    for (char *at = name; (at = strchr(at + 1, 'G'));) {
        struct span rest = span_of(at + 1);
        if (strchr("FD", at[-1]) && span_strip_leading(&rest, is_base_62) > 2 &&
            span_first(rest) == '_') {
            *at = 'H';
            found = true;
        }
    }
    return found;
}

static bool demangle_rust(struct demangling *state, struct span name)
{
    start(state, name);
    if (span_starts(name, "_R") && spoil_long_counts(state->mangled) &&
        !rust_demangle_callback(state->mangled, 0, collect, state))
        return false;
    start(state, name);
    return rust_demangle_callback(state->mangled, 0, collect, state);
}

/*
 * cplus_demangle_v3_components forgets to set the field that chooses between the two manglings of
 * a name such as trait<T>::value, and takes what is on the stack. This puts the choice there.
 */
__attribute__((noinline, no_sanitize_address)) static void choose_mangling(int is_current)
{
    volatile int stack[256];
    for (size_t i = 0; i < COUNT_OF(stack); i++)
        stack[i] = is_current;
}

static bool demangle_cxx(struct pool *pool, struct demangling *state, struct span name)
{
    start(state, name);
    bool may_differ = span_find(name, "sr");
    errno = 0;
    for (int is_current = may_differ; is_current >= 0 && !state->tree; is_current--) {
        if (may_differ)
            choose_mangling(is_current);
        state->tree = cplus_demangle_v3_components(state->mangled, CXX_OPTIONS, &state->block);
    }
    if (!state->tree && errno == ENOMEM)
        pool_fail_memory(pool);
    if (!state->tree)
        return false;
    walk(state, state->tree);
    bool done = state->nodes <= LONGEST_DEMANGLED &&
                state->templates * state->references <= MOST_SCOPE_COPIES &&
                cplus_demangle_print_callback(CXX_OPTIONS, state->tree, collect, state);
    free(state->block);
    return done;
}

const char *demangle(struct pool *pool, struct span name)
{
    if (name.length > LONGEST_MANGLED || (!span_starts(name, "_Z") && !span_starts(name, "_R")))
        return NULL;
    struct demangling state;
    bool done = demangle_rust(&state, name) || demangle_cxx(pool, &state, name);
    return done && !state.is_too_long ? text_keep(pool, (struct span){state.text, state.length})
                                      : NULL;
}
