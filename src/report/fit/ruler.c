#include "report/fit/ruler.h"

#include "base/utf8.h"

#include <locale.h>
#include <wchar.h>

struct ruler {
    locale_t utf8; /* wcwidth needs this locale, which is loaded only for text beyond ASCII. */
};

static void release(void *resource)
{
    const struct ruler *ruler = resource;
    if (ruler->utf8)
        freelocale(ruler->utf8);
}

struct ruler *ruler_new(struct pool *pool)
{
    struct ruler *ruler = POOL_NEW(pool, struct ruler);
    pool_defer(pool, release, ruler);
    return ruler;
}

/* Takes one character off the text, and returns how many columns it fills. */
static size_t take_character(struct ruler *ruler, struct span *text)
{
    uint32_t code;
    *text = span_from(*text, utf8_decode(*text, &code));
    if (code < 128 ||
        (!ruler->utf8 && !(ruler->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0))))
        return 1;
    locale_t previous = uselocale(ruler->utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

size_t ruler_width(struct ruler *ruler, struct span text)
{
    size_t width = 0;
    while (text.length)
        width += take_character(ruler, &text);
    return width;
}

struct span ruler_head(struct ruler *ruler, struct span text, size_t width)
{
    struct span rest = text;
    for (size_t used = 0; rest.length;) {
        const char *start = rest.at;
        if ((used += take_character(ruler, &rest)) > width)
            return span_between(text.at, start);
    }
    return text;
}
