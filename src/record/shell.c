/* Finds out what a shell command will run. Compound commands, such as loops, are not understood. */
#include "base/text.h"
#include "record/session.h"

#include <sys/stat.h>

struct shell_syntax {
    /* The command's words are unquoted, and leave out operators, assignments and redirections. */
    string_list words;
    bool has_pipeline, only_assigns;
};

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
    return text_string(&word);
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

static struct shell_syntax scan(struct pool *pool, const char *command)
{
    struct shell_syntax syntax = {0};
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
    return syntax;
}

bool command_only_assigns(struct pool *pool, const char *command)
{
    /* An assignment with a command substitution, such as X=$(./app), does run a command. */
    return !strstr(command, "$(") && !strchr(command, '`') && scan(pool, command).only_assigns;
}

void command_add_programs(struct pool *pool, const char *command, string_list *programs)
{
    string_list words = scan(pool, command).words;
    struct stat status;
    VEC_EACH (word, words)
        if (!stat(*word, &status) && S_ISREG(status.st_mode) && status.st_mode & S_IXUSR)
            VEC_PUSH(pool, *programs, *word);
}

const char *shell_for(struct session *session, const char *command)
{
    /*
     * /bin/sh may be an old dash that lacks pipefail, so bash is the fallback. xpg_echo makes its
     * echo expand backslashes, as dash's does.
     */
    static const char *const shells[] = {PLAIN_SHELL " -o pipefail",
                                         "bash --posix -O xpg_echo -o pipefail"};
    if (!scan(session->pool, command).has_pipeline)
        return NULL;
    for (size_t i = 0; !session->pipefail_shell; i++) {
        if (i == COUNT_OF(shells))
            pool_fail(session->pool, OVDIFF_ERROR_INPUT,
                      "--record: " PLAIN_SHELL " would hide a failure inside a pipeline; install "
                      "bash, or put the pipeline in a script");
        struct launch trial = {.ticker = session->ticker, .shell = shells[i], .command = ":"};
        struct child *child = child_run(session->pool, &trial);
        session->pipefail_shell = child->status ? NULL : shells[i];
        pool_free(child->pool);
    }
    return session->pipefail_shell;
}

bool drop_pipefail(const char **shell, const struct child *child)
{
    if (!*shell || child->status != 128 + SIGPIPE)
        return false;
    *shell = NULL;
    return true;
}
