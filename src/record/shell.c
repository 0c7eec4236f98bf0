#include "record/shell.h"

#include "base/text.h"

static bool is_operator(char c)
{
    return c && strchr("|&;()<>\n", c);
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_redirection(char c)
{
    return c == '<' || c == '>';
}

/* Takes a word off the front, and returns it without its quotes. */
static const char *take_word(struct pool *pool, struct span *rest)
{
    struct text word = {.pool = pool};
    for (char quote = 0; rest->length; *rest = span_from(*rest, 1)) {
        char c = span_first(*rest);
        if (!quote && (is_space(c) || is_operator(c)))
            break;
        if (quote ? c == quote : c == '\'' || c == '"') {
            quote = (char)(quote ? 0 : c);
            continue;
        }
        if (c == '\\' && quote != '\'')
            *rest = span_from(*rest, 1);
        text_append(&word, span_head(*rest, 1));
    }
    return pool_copy(pool, text_span(&word).at, word.bytes.count);
}

static bool starts_assignment(struct span text)
{
    return !is_digit(span_first(text)) && span_strip_leading(&text, is_word) &&
           span_first(text) == '=';
}

/* Passes over a redirection such as "2>&1" or "> log", if one comes next. */
static bool skip_redirection(struct pool *pool, struct span *rest)
{
    struct span after = *rest;
    span_strip_leading(&after, is_digit);
    if (!span_strip_leading(&after, is_redirection))
        return false;
    if (!span_strip_prefix(&after, "&"))
        span_strip_prefix(&after, "|");
    span_strip_leading(&after, is_space);
    take_word(pool, &after);
    *rest = after;
    return true;
}

struct shell_syntax shell_scan(struct pool *pool, const char *command)
{
    struct shell_syntax syntax = {0};
    /* The scan below skips quoted text, but the shell runs $(...) and `...` even in quotes. */
    bool substitutes = strstr(command, "$(") || strchr(command, '`');
    bool any_assigns = false, assigns = false, runs = false;
    for (struct span rest = span_of(command); span_strip_leading(&rest, is_space), rest.length;) {
        if (skip_redirection(pool, &rest))
            continue;
        if (is_operator(span_first(rest))) {
            bool is_or = span_starts(rest, "||"), is_pipe = !is_or && span_first(rest) == '|';
            syntax.has_pipeline |= is_pipe;
            syntax.only_assigns |= is_pipe && assigns && !runs;
            assigns = runs = false;
            rest = span_from(rest, is_or ? 2 : 1);
        } else if (!runs && starts_assignment(rest)) {
            any_assigns = assigns = true;
            take_word(pool, &rest);
        } else {
            runs = true;
            VEC_PUSH(pool, syntax.words, take_word(pool, &rest));
        }
    }
    syntax.only_assigns |= any_assigns && !syntax.words.count;
    syntax.only_assigns &= !substitutes;
    return syntax;
}

string_list shell_with_pipefail(struct pool *pool, struct watcher watcher)
{
    /* Older versions of dash lack pipefail. These options make the echo of bash act as theirs. */
    static const char *const shells[] = {SHELL_PATH " -o pipefail",
                                         "bash --posix -O xpg_echo -o pipefail"};
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        string_list shell = shell_scan(pool, shells[i]).words;
        struct child *child =
            child_run(pool, &(struct launch){.shell = shell, .command = ":", .watcher = watcher});
        int status = child->status;
        pool_free(child->pool);
        if (!status)
            return shell;
    }
    pool_fail(pool, OVDIFF_ERROR_INPUT,
              "--record: %s would hide a failure inside a pipeline; install bash, or put the "
              "pipeline in a script",
              SHELL_PATH);
}
