/* Finds the rows that --filter and --function name. */
#include "report/fit/labels.h"
#include "report/selection.h"

/* A query has either a name or a pattern, which may match a row's label or one of its symbols. */
struct query {
    const char *name;
    const regex_t *pattern;
    bool ignores_symbols;
};

static bool matches(const char *text, struct query query)
{
    struct span rest = span_of(text);
    if (!query.name)
        return pattern_matches(query.pattern, text);
    /* A name without a parameter list matches all of its overloads. */
    return span_strip_prefix(&rest, query.name) && (!rest.length || rest.at[0] == '(');
}

static bool row_matches(const struct diff *d, const struct row *row, struct query query)
{
    const struct evidence *e = d->evidence;
    if (matches(row->label, query) || (row->within && matches(row->within->name, query)) ||
        matches(row->about->name, query))
        return true;
    const struct symbol *previous = NULL;
    for (size_t i = 0; row->is_listed && !query.ignores_symbols && i < row->count; i++) {
        const struct symbol *symbol = reference_symbol(e, &row->references[i]);
        if (symbol != previous && matches(symbol->name, query))
            return true;
        previous = symbol;
    }
    return false;
}

static row_list run_query(struct pool *pool, const struct diff *d, const row_list *rows,
                          struct query query)
{
    row_list matching = {0};
    VEC_EACH (row, *rows)
        if (row_matches(d, *row, query))
            VEC_PUSH(pool, matching, *row);
    return matching;
}

/*
 * Symbols are tried only if no row has the name, since the rows of all functions that were inlined
 * in a symbol would match that symbol's name too.
 */
static row_list rows_called(struct pool *pool, const struct diff *d, const row_list *rows,
                            const char *name)
{
    row_list called =
        run_query(pool, d, rows, (struct query){.name = name, .ignores_symbols = true});
    return called.count ? called : run_query(pool, d, rows, (struct query){.name = name});
}

/* Leaves out template arguments and parameters, so "f(int)::g<...>" becomes "f::g". */
static struct span without_arguments(struct pool *pool, const char *name)
{
    struct text text = {.pool = pool};
    size_t depth = 0;
    for (const char *at = name; *at; at++) {
        depth += *at == '<' || *at == '(';
        text_append(&text, (struct span){at, !depth});
        depth -= depth && (*at == '>' || *at == ')');
    }
    return text_span(&text);
}

/* Returns whether the label names a lambda in the function, or a template instantiated for one. */
static bool has_lambda_of(struct pool *pool, const char *label, const char *function)
{
    for (const char *at = label; *function && (at = strstr(at, function)); at++) {
        if (at > label && is_word(at[-1]))
            continue;
        struct span rest = without_arguments(pool, at + strlen(function));
        span_strip_prefix(&rest, " const");
        if (span_starts(rest, "::{lambda") || span_starts(rest, "::$_"))
            return true;
    }
    return false;
}

/*
 * Matches a C++ name as a programmer would type it, such as "get" for "Grid<int>::get(int)". The
 * function's lambdas match too.
 */
static row_list rows_with_short_name(struct pool *pool, const row_list *rows, const char *name)
{
    row_list called = {0};
    struct span wanted = without_arguments(pool, name);
    VEC_EACH (row, *rows) {
        struct pool *scratch = pool_child(pool);
        const char *label = ((*row)->within ? (*row)->within : (*row)->about)->name;
        struct span scope = without_arguments(scratch, label);
        bool is_named = !strchr(name, '(') && wanted.length && span_strip_tail(&scope, wanted) &&
                        (!scope.length || span_ends(scope, "::"));
        if (is_named || has_lambda_of(scratch, label, name))
            VEC_PUSH(pool, called, *row);
        pool_free(scratch);
    }
    return called;
}

/* Returns the rows that --function NAME means, or fails with a list of similar names. */
static row_list find_function(struct pool *pool, const struct diff *d, const char *name)
{
    const struct table *table = explained_table(d);
    row_list detailed = rows_called(pool, d, &table->rows, name);
    if (!detailed.count)
        detailed = rows_called(pool, d, &table->contributors, name);
    bool has_function = false;
    VEC_EACH (row, detailed)
        has_function |= !has_lambda_of(pool, (*row)->label, name);
    if (!has_function)
        detailed = rows_with_short_name(pool, &table->rows, name);
    if (detailed.count)
        return detailed;
    string_list alike = {0};
    VEC_EACH (row, d->table->rows)
        if (strcasestr((*row)->label, name))
            VEC_PUSH(pool, alike, brief_name(pool, (*row)->label));
    pool_fail(pool, OVDIFF_ERROR_OPTION, "--function: no function is called '%s'%s%s", name,
              alike.count
                  ? "; names that hold it are "
                  : "; --all lists them. One that every build inlined is part of its caller",
              text_list(pool, &alike, 8));
}

void select_by_name(struct pool *pool, const struct diff *d, const ovdiff_options *options,
                    struct selection *shown)
{
    if (options->function) {
        shown->detailed = find_function(pool, d, options->function);
        shown->chosen = rows_called(pool, d, &shown->chosen, options->function);
    }
    if (options->filter)
        shown->chosen =
            run_query(pool, d, &shown->chosen, (struct query){.pattern = options->filter});
}
