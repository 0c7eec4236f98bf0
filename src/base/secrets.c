#include "base/secrets.h"

#include "base/text.h"

static bool is_not_letter(char c)
{
    return !is_letter(c);
}

static bool is_in_name(char c)
{
    return is_word(c) || c == '-' || c == '.';
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

/* Takes the next word off a name, so that API_KEY, api-key and apiKey all split in two. */
static struct span take_name_word(struct span *name)
{
    span_strip_leading(name, is_not_letter);
    const char *start = name->at;
    span_strip_leading(name, is_upper);
    span_strip_leading(name, is_lower);
    return span_between(start, name->at);
}

static bool ends_like_any(struct span word, const char *endings)
{
    for (struct span rest = span_of(endings), ending; (ending = span_take_word(&rest)).length;)
        if (word.length >= ending.length &&
            !strncasecmp(span_end(word) - ending.length, ending.at, ending.length))
            return true;
    return false;
}

bool name_suggests_secret(struct span name)
{
    struct span word, last = NO_SPAN;
    for (; (word = take_name_word(&name)).length; last = word)
        if (ends_like_any(word, "password passwd passphrase dbpass secret secrets token bearer "
                                "credential credentials authorization cookie apikey accesskey "
                                "privatekey secretkey") ||
            (span_is_like(word, "key") && ends_like_any(last, "api access private")))
            return true;
    /* Short words count only at the end of a name, so --ssh-key is masked and --key-size is not. */
    static const char *const last_words[] = {"key", "pass", "pwd", "pw", "auth", "pat", "sig"};
    for (size_t i = 0; i < COUNT_OF(last_words); i++)
        if (span_is_like(last, last_words[i]))
            return true;
    return false;
}

/*
 * Returns the first shell word, including any spaces that it quotes or escapes. If the word is part
 * of a quoted command, as in sh -c '...', then `outer` is that quote character, and otherwise 0.
 */
static struct span first_shell_word(struct span text, char outer)
{
    size_t length = 0;
    for (char inner = 0; length < text.length; length++) {
        char c = text.at[length];
        /* In sh -c "a \"b c\"", the escaped quotes are real quotes to the inner shell. */
        if (outer && span_starts(span_from(text, length), "\\\"")) {
            inner = (char)(inner == '"' ? 0 : '"');
            length++;
        } else if (c == '\\' && inner != '\'')
            length++;
        else if (inner)
            inner = (char)(c == inner ? 0 : inner);
        else if (c == outer || is_blank(c) || (!outer && strchr(";|&)", c)))
            break;
        else if (is_quote(c))
            inner = c;
    }
    return span_head(text, length);
}

/* Skips the blanks between two shell words, and any backslash that continues the line. */
static bool strip_gap(struct span *rest)
{
    size_t length = rest->length;
    while (span_strip_leading(rest, is_blank) || span_strip_prefix(rest, "\\\n"))
        continue;
    return rest->length < length;
}

/*
 * Finds the value that follows a name in NAME=VALUE, --name VALUE, "Name: VALUE" or {"name":VALUE}.
 * `quote` is the quote that is open around the name, or 0. A missing value gives an empty span.
 */
static struct span value_after(struct span name, struct span rest, char quote)
{
    bool is_option = span_first(name) == '-', opens_quote = quote && name.at[-1] == quote;
    /* In 'TOKEN=a b' the value may be both words, and it is safer to mask too much. */
    bool fills_quote = opens_quote;
    if (span_strip_prefix(&rest, "\":") || span_strip_prefix(&rest, "\\\":")) {
        span_strip_leading(&rest, is_blank);
        fills_quote = false;
        quote = '}';
    } else if (!span_starts(rest, "::") && span_strip_prefix(&rest, ":")) {
        span_strip_leading(&rest, is_blank);
    } else if (!span_strip_prefix(&rest, "=")) {
        /* An option and its value may be quoted separately, as in "--token" "VALUE". */
        if (opens_quote && span_first(rest) == quote) {
            rest = span_from(rest, 1);
            fills_quote = false;
            quote = 0;
        }
        if (!is_option || !strip_gap(&rest) || span_first(rest) == '-')
            return NO_SPAN;
    }
    return fills_quote ? span_take(&rest, quote) : first_shell_word(rest, quote);
}

/* Finds the password after a URL's "://". Over HTTP, a lone user name is usually a token. */
static struct span password_in_url(struct span scheme, struct span rest)
{
    struct span url = span_take_word(&rest), path = url, authority = span_take(&path, '/');
    const char *at = span_find_last(authority, '@');
    struct span port = authority;
    span_take(&port, ':');
    span_strip_leading(&port, is_digit);
    /* In user:a/b@host the colon is followed by no port number, but by a password with a slash. */
    if (!at && port.length)
        at = span_find_char(url, '@');
    if (!at)
        return NO_SPAN;
    struct span user = span_between(authority.at, at);
    const char *colon = span_find_char(user, ':');
    if (colon)
        return span_between(colon + 1, at);
    return span_starts_like(scheme, "http") ? user : NO_SPAN;
}

/* Returns the secret that follows a word of a command, or an empty span if none does. */
static struct span secret_after(struct span name, struct span rest, char quote)
{
    if (span_strip_prefix(&rest, "://"))
        return password_in_url(name, rest);
    if (name_suggests_secret(name))
        return value_after(name, rest, quote);
    if (!span_in(name, "-u --user"))
        return NO_SPAN;
    /* The option -u or --user of programs such as curl takes USER:PASSWORD. */
    struct span login = value_after(name, rest, quote);
    span_take(&login, ':');
    return login;
}

const char *secrets_mask(struct pool *pool, struct span command)
{
    struct text masked = {.pool = pool};
    const char *copied = command.at;
    char quote = 0;
    for (struct span rest = command; rest.length;) {
        struct span name = span_take_while(&rest, is_in_name);
        if (!name.length) {
            char c = rest.at[0];
            if (is_quote(c) && (!quote || c == quote))
                quote = (char)(quote ? 0 : c);
            rest = span_from(rest, 1);
            continue;
        }
        struct span secret = secret_after(name, rest, quote);
        if (!secret.length)
            continue;
        text_append(&masked, span_between(copied, secret.at));
        text_append(&masked, span_of(SECRET_MASK));
        /*
         * In "--token" VALUE, skipping to the end of the secret also skips the quote that closes
         * the name, so that quote is counted as closed here.
         */
        if (quote && span_first(rest) == quote && !span_starts(rest, "\":"))
            quote = 0;
        copied = span_end(secret);
        rest = span_between(copied, span_end(command));
    }
    text_append(&masked, span_between(copied, span_end(command)));
    return text_string(&masked);
}

bool occurs_only_in_secrets(struct pool *pool, struct span command, const char *text)
{
    return span_find(command, text) && !strstr(secrets_mask(pool, command), text);
}
