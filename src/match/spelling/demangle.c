/* Calls libiberty's demanglers with limits, as back-references let a short name expand hugely. */
#include "match/spelling/layers.h"

#include <errno.h>
#include <setjmp.h>

/* libiberty declares basename unless it is told that the system does. */
#define HAVE_DECL_BASENAME 1
#if HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

enum {
    /* A name stays mangled if it exceeds one of these two lengths, which the man page states. */
    LONGEST_MANGLED = 8192,
    LONGEST_DEMANGLED = 65536,
    /* A name whose parse tree cannot be measured may have this many back-references. */
    MOST_BACK_REFERENCES = 20,
    MOST_SCOPE_COPIES = 32768 /* libiberty takes 64 bytes of stack to copy a template scope. */
};

struct demangling {
    char mangled[LONGEST_MANGLED + 1], text[LONGEST_DEMANGLED];
    size_t length;
    bool is_too_long;
    jmp_buf escape;
};

static void start(struct demangling *state, struct span name)
{
    memcpy(state->mangled, name.at, name.length);
    state->mangled[name.length] = '\0';
    state->length = 0;
    state->is_too_long = false;
}

static bool append(struct demangling *state, const char *piece, size_t length)
{
    state->is_too_long |= length > sizeof state->text - state->length;
    if (!state->is_too_long && length) {
        memcpy(state->text + state->length, piece, length);
        state->length += length;
    }
    return !state->is_too_long;
}

/* The demangler for Rust reads the name while it prints, so wiping the name makes it stop. */
static void collect_rust(const char *piece, size_t length, void *context)
{
    struct demangling *state = context;
    if (!state->is_too_long && !append(state, piece, length))
        memset(state->mangled, 0, sizeof state->mangled);
}

/* The C++ demangler cannot be told to stop, but it allocates nothing, so jumping out is safe. */
static void collect_cxx(const char *piece, size_t length, void *context)
{
    struct demangling *state = context;
    if (!append(state, piece, length))
        longjmp(state->escape, 1);
}

static bool is_base_62(char c)
{
    return is_word(c) && c != '_';
}

/*
 * In Rust, FG or DG precedes a count of lifetimes, and libiberty loops that often even after an
 * error. Makes each long count a syntax error, and tells whether there was any. If the name still
 * demangles, those letters were only part of a hash or an identifier, and the original is safe.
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
        !rust_demangle_callback(state->mangled, 0, collect_rust, state))
        return false;
    start(state, name);
    return rust_demangle_callback(state->mangled, 0, collect_rust, state) && !state->is_too_long;
}

/* libiberty parses a mangled name into a tree, whose nodes all lie in one block. */
struct tree {
    void *block;
    size_t block_size, visited;
};

static bool is_node(const struct tree *tree, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)tree->block < tree->block_size;
}

/* Counts the tree's nodes, each as often as it is referred to, until there are too many. */
static void visit(struct tree *tree, const struct demangle_component *node)
{
    if (!node || ++tree->visited > LONGEST_DEMANGLED)
        return;
    switch (node->type) {
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        break;
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
    case DEMANGLE_COMPONENT_LAMBDA:
        visit(tree, node->u.s_unary_num.sub);
        break;
    default:
        /*
         * libiberty does not say which other node types have children. A leaf is recognised by its
         * first pointer, which leads out of the block of nodes, to a string or a static table.
         */
        if (!node->u.s_binary.left || is_node(tree, node->u.s_binary.left)) {
            visit(tree, node->u.s_binary.left);
            visit(tree, node->u.s_binary.right);
        }
    }
}

/*
 * Counts where a letter of `first` is followed by a letter of `second`, or by any character if
 * `second` is NULL. For example, "RO" and "TS" count RT, RS, OT and OS.
 */
static size_t count_pairs(const char *name, const char *first, const char *second)
{
    size_t count = 0;
    for (const char *at = name; (at = strpbrk(at, first)) && at[1]; at++)
        count += !second || strchr(second, at[1]);
    return count;
}

/*
 * To expand a parameter pack, libiberty searches the name's tree without printing anything, so no
 * limit on the output can stop it. The tree is therefore measured first.
 */
static bool is_quick_to_search(struct pool *pool, struct demangling *state, struct span name)
{
    start(state, name);
    if (!count_pairs(state->mangled, "D", "p") && !count_pairs(state->mangled, "s", "pPZ"))
        return true;
    /*
     * libiberty's cplus_demangle_v3_components reads an uninitialised field if it meets the mangled
     * operator "sr". Writing "s$" instead is harmless where the letters are part of an identifier,
     * and makes the real operator a syntax error.
     */
    for (char *at = state->mangled; (at = strstr(at, "sr")); at++)
        at[1] = '$';
    struct tree tree = {.block_size = 2 * name.length * sizeof(struct demangle_component)};
    errno = 0;
    const struct demangle_component *root =
        cplus_demangle_v3_components(state->mangled, DMGL_PARAMS | DMGL_ANSI, &tree.block);
    if (!root && errno == ENOMEM)
        pool_fail_memory(pool);
    /* Without a tree, all that is known is that each back-reference can double the name's size. */
    if (!root)
        return count_pairs(state->mangled, "S", "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") <=
               MOST_BACK_REFERENCES;
    visit(&tree, root);
    free(tree.block);
    return tree.visited <= LONGEST_DEMANGLED;
}

static bool print_cxx(struct demangling *state)
{
    if (setjmp(state->escape))
        return false;
    return cplus_demangle_v3_callback(
        state->mangled, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, collect_cxx, state);
}

static bool demangle_cxx(struct pool *pool, struct demangling *state, struct span name)
{
    bool is_quick = is_quick_to_search(pool, state, name);
    start(state, name);
    /*
     * For each reference to a template parameter (such as RT), libiberty may copy every template
     * (I) of the name onto the stack. Too many copies would overflow the stack.
     */
    size_t copies =
        count_pairs(state->mangled, "I", NULL) * count_pairs(state->mangled, "RO", "TS");
    return is_quick && copies <= MOST_SCOPE_COPIES && print_cxx(state);
}

const char *demangle(struct pool *pool, struct span name)
{
    if (name.length > LONGEST_MANGLED || (!span_starts(name, "_Z") && !span_starts(name, "_R")))
        return NULL;
    struct demangling state;
    bool is_done = demangle_rust(&state, name) || demangle_cxx(pool, &state, name);
    return is_done ? text_keep(pool, (struct span){state.text, state.length}) : NULL;
}
