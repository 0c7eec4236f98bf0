#include "read/maqao/html.h"

#include "base/limits.h"
#include "base/number.h"

#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>

struct walker {
    struct input *input;
    html_row_handler *handler;
    void *context;
    htmlParserCtxtPtr parser;
    struct span unread;
    VEC(struct span) tooltips;

    char table[64];
    size_t depth, table_depth;
    bool in_field, in_code, in_span, is_loop, is_leaf;
    /* `tooltip` is the index in `tooltips` for the current field, or NaN if that has no tooltip. */
    double tooltip;
    struct text text;
    /*
     * The fields' texts lie end to end in `text`, which moves as it grows. So `fields` has only
     * their lengths until end_row sets the pointers.
     */
    VEC(struct span) fields;
    VEC(struct span) field_tooltips;
    size_t field_start;

    /*
     * handle() passes libxml2's current tag or text on in `data`, and a tag's attributes are in
     * `attributes`. The later members record failures, to be raised once libxml2 has returned.
     */
    struct span data;
    const xmlChar **attributes;
    bool failed, out_of_memory;
    size_t problems;
    ovdiff_error error;
};

static void walk(struct walker *walker, struct span page);

struct span html_title(struct span head)
{
    struct span rest = span_after(head, "<title>");
    return span_trim(span_take(&rest, '<'));
}

struct span html_load(struct input *input)
{
    struct span page = input_peek(input, LIMIT_PAGE_MIB * MEBIBYTE + 1);
    if (page.length > LIMIT_PAGE_MIB * MEBIBYTE)
        input_fail(input, "the page is larger than the limit of %d MiB", LIMIT_PAGE_MIB);
    if (!span_find(page, "</html>"))
        input_fail(input, "the page is cut short: it does not end with </html>");
    if (span_find_char(page, '\0'))
        input_fail(input, "the page holds a NUL byte, so it is damaged");
    return page;
}

/* A script lists the tooltips: var tooltips_texts = ['one', 'two']; */
static void find_tooltips(struct walker *walker, struct span page)
{
    struct span rest = span_after(span_after(page, "var tooltips_texts"), "[");
    while (rest = span_trim(rest), span_strip_prefix(&rest, "'")) {
        size_t length = 0;
        while (length < rest.length && rest.at[length] != '\'')
            length += rest.at[length] == '\\' ? 2 : 1;
        VEC_PUSH(walker->input->pool, walker->tooltips, span_head(rest, length));
        rest = span_trim(span_from(rest, length + 1));
        span_strip_prefix(&rest, ",");
    }
}

static void append_first_field(const struct html_row *row, void *text)
{
    text_append(text, field_at(row->fields, 0));
}

/* Removes a tooltip's backslashes, and has a second parser decode its entities. */
static void append_tooltip(struct walker *walker, struct span tooltip)
{
    struct input input = {.pool = pool_child(walker->input->pool), .path = walker->input->path};
    struct text markup = {.pool = input.pool};
    text_append(&markup, span_of("<h3>"));
    while (tooltip.length) {
        text_append(&markup, span_take(&tooltip, '\\'));
        text_append(&markup, span_head(tooltip, 1));
        tooltip = span_from(tooltip, 1);
    }
    text_append(&markup, span_of("</h3>"));
    struct walker *decoder = POOL_NEW(input.pool, struct walker);
    *decoder =
        (struct walker){.input = &input, .handler = append_first_field, .context = &walker->text};
    walk(decoder, text_span(&markup));
    pool_free(input.pool);
}

static void end_field(struct walker *walker)
{
    if (!walker->in_field)
        return;
    walker->in_field = false;
    struct span text = span_trim(span_from(text_span(&walker->text), walker->field_start));
    struct span tooltip = walker->tooltip < (double)walker->tooltips.count
                              ? walker->tooltips.at[(size_t)walker->tooltip]
                              : NO_SPAN;
    VEC_PUSH(walker->input->pool, walker->field_tooltips, tooltip);
    /* MAQAO truncates a long name in the first field of a row, and has it whole in the tooltip. */
    if (!walker->fields.count && span_ends(text, "...") && tooltip.length) {
        walker->text.bytes.count = walker->field_start;
        append_tooltip(walker, tooltip);
    }
    if (walker->fields.count == LIMIT_COLUMNS)
        input_fail(walker->input, "the row has more cells than the limit of %d", LIMIT_COLUMNS);
    VEC_PUSH(walker->input->pool, walker->fields,
             (struct span){NULL, walker->text.bytes.count - walker->field_start});
}

static void end_row(struct walker *walker)
{
    end_field(walker);
    struct span rest = text_span(&walker->text);
    VEC_EACH (field, walker->fields) {
        size_t length = field->length;
        *field = span_trim(with_plain_spaces(walker->input->pool, span_head(rest, length)));
        rest = span_from(rest, length);
    }
    struct html_row row = {{walker->fields.at, walker->fields.count},
                           walker->field_tooltips.at,
                           span_of(walker->table),
                           walker->is_loop,
                           walker->is_leaf};
    if (row.fields.count)
        walker->handler(&row, walker->context);
    walker->fields.count = walker->field_tooltips.count = walker->text.bytes.count = 0;
    walker->is_loop = walker->is_leaf = false;
}

static void start_field(struct walker *walker)
{
    end_field(walker);
    walker->input->line = (size_t)xmlSAX2GetLineNumber(walker->parser);
    walker->in_field = true;
    walker->field_start = walker->text.bytes.count;
    walker->tooltip = ABSENT;
}

static struct span attribute(const struct walker *walker, const char *name)
{
    for (const xmlChar **pair = walker->attributes; pair && pair[0]; pair += 2)
        if (!strcmp((const char *)pair[0], name))
            return span_of((const char *)pair[1]);
    return NO_SPAN;
}

static void start_table(struct walker *walker, struct span id)
{
    end_row(walker);
    snprintf(walker->table, sizeof walker->table, "%.*s", SPAN_BRIEF(id));
}

static void open_element(struct pool *pool, void *context)
{
    (void)pool;
    struct walker *walker = context;
    struct span tag = walker->data;
    if (++walker->depth > LIMIT_NESTING)
        input_fail(walker->input, "elements nest deeper than the limit of %d", LIMIT_NESTING);
    for (size_t count = 0; walker->attributes && walker->attributes[2 * count]; count++)
        if (count == LIMIT_ATTRIBUTES)
            input_fail(walker->input, "an element has more attributes than the limit of %d",
                       LIMIT_ATTRIBUTES);
    if ((span_is(tag, "td") || span_is(tag, "th")) && walker->table_depth == 1) {
        start_field(walker);
    } else if (span_is(tag, "tr") && walker->table_depth == 1) {
        end_row(walker);
        walker->is_loop = span_is(attribute(walker, "data-__row_type"), "loop") ||
                          span_find(attribute(walker, "class"), "_tree_hidden") ||
                          span_find(attribute(walker, "class"), "_treed_hidden");
    } else if (span_is(tag, "table") && !walker->table_depth++) {
        start_table(walker, attribute(walker, "id"));
    } else if (span_in(tag, "h3 li") && !walker->table_depth) {
        start_table(walker, tag);
        start_field(walker);
    } else if (span_in(tag, "br li") && walker->in_field) {
        text_append(&walker->text, span_of("\n"));
    }
    walker->in_code = span_is(tag, "script") || span_is(tag, "style");
    walker->in_span = span_is(tag, "span");
    if (walker->in_field && !is_known(walker->tooltip))
        walker->tooltip = number_parse(attribute(walker, "tooltip_id"));
}

static void close_rows(struct pool *pool, void *walker)
{
    (void)pool;
    end_row(walker);
}

static void add_text(struct pool *pool, void *context)
{
    (void)pool;
    struct walker *walker = context;
    /* In a tree of functions and loops, a <span> before each name has a symbol; ○ marks a leaf. */
    if (!walker->in_span || !span_in(span_trim(walker->data), "○ ► +"))
        text_append(&walker->text, walker->data);
    else
        walker->is_leaf |= span_is(span_trim(walker->data), "○");
    walker->in_span = false;
}

static bool is_past_a_limit(const struct walker *walker)
{
    /*
     * libxml2 allocates its dictionary of tag and attribute names in large steps, so the dictionary
     * is allowed twice the limit on the names themselves.
     */
    const size_t dictionary_limit = 2 * KIBIBYTE * LIMIT_MARKUP_NAMES_KIB;
    return walker->problems > LIMIT_MARKUP_ERRORS ||
           xmlDictGetUsage(walker->parser->dict) > dictionary_limit;
}

static bool must_stop(const struct walker *walker)
{
    return walker->failed || walker->out_of_memory || is_past_a_limit(walker);
}

/*
 * Calls `step` on a tag or text from libxml2. A failure must not jump through libxml2, so it is
 * caught here, and walk raises it once parsing has stopped.
 */
static void handle(struct walker *walker, pool_work *step, struct span data)
{
    walker->data = data;
    if (!must_stop(walker))
        walker->failed = !pool_try(walker->input->pool, step, walker, &walker->error);
}

static void on_open(void *context, const xmlChar *tag, const xmlChar **attributes)
{
    ((struct walker *)context)->attributes = attributes;
    handle(context, open_element, span_of((const char *)tag));
}

static void on_close(void *context, const xmlChar *tag)
{
    struct walker *walker = context;
    struct span name = span_of((const char *)tag);
    walker->depth -= walker->depth > 0;
    walker->in_code = walker->in_span = false;
    if (walker->table_depth ? span_is(name, "table") && !--walker->table_depth
                            : span_in(name, "h3 li"))
        handle(walker, close_rows, name);
}

static void on_text(void *context, const xmlChar *text, int length)
{
    const struct walker *walker = context;
    if (walker->in_field && !walker->in_code)
        handle(context, add_text, (struct span){(const char *)text, (size_t)length});
}

static void note_problem(void *context, xmlErrorPtr problem)
{
    struct walker *walker = context;
    walker->problems++;
    if (problem->code != XML_ERR_NO_MEMORY)
        return;
    walker->out_of_memory = true;
#if LIBXML_VERSION < 21100
    /* After running out of memory, old libxml2 loops forever unless its state is reset. */
    if (walker->parser && walker->parser->instate == XML_PARSER_EOF)
        walker->parser->instate = XML_PARSER_CONTENT;
#endif
}

/*
 * Hands libxml2 the next few kilobytes of the page, or nothing once parsing must stop. Ending the
 * input is the only safe way to stop libxml2 inside a tag, where it takes quadratic time if there
 * are very many attributes.
 */
static int feed(void *context, char *buffer, int room)
{
    struct walker *walker = context;
    struct span piece = span_head(walker->unread, must_stop(walker) ? 0 : (size_t)room);
    memcpy(buffer, piece.at, piece.length);
    walker->unread = span_from(walker->unread, piece.length);
    return (int)piece.length;
}

static void parse(struct walker *walker)
{
    *walker->parser->sax = (htmlSAXHandler){.startElement = on_open,
                                            .endElement = on_close,
                                            .characters = on_text,
                                            .ignorableWhitespace = on_text};
    walker->parser->userData = walker;
    htmlCtxtReadIO(walker->parser, feed, NULL, walker, NULL, "UTF-8",
                   HTML_PARSE_NONET | HTML_PARSE_RECOVER | HTML_PARSE_IGNORE_ENC);
}

static void walk(struct walker *walker, struct span page)
{
    struct pool *pool = walker->text.pool = walker->input->pool;
    walker->unread = text_escape(pool, page, ESCAPE_INVALID);
#if LIBXML_VERSION < 21200
    /* libxml2 allocates state for each thread, and would crash later if that allocation failed. */
    if (!xmlIsMainThread() && !xmlGetGlobalState())
#else
    if (xmlCheckThreadLocalStorage())
#endif
        pool_fail_memory(pool);
    /* libxml2 prints its problems unless the thread has a handler. */
    xmlStructuredErrorFunc callers_handler = xmlStructuredError;
    void *callers_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(walker, (xmlStructuredErrorFunc)note_problem);
    bool past_a_limit = false;
    if ((walker->parser = htmlNewParserCtxt())) {
        parse(walker);
        past_a_limit = is_past_a_limit(walker);
        htmlFreeParserCtxt(walker->parser);
    }
    xmlSetStructuredErrorFunc(callers_context, callers_handler);
    if (walker->failed)
        pool_raise(pool, &walker->error);
    if (walker->problems > LIMIT_MARKUP_ERRORS)
        input_fail(walker->input, "the markup has more errors than the limit of %d",
                   LIMIT_MARKUP_ERRORS);
    if (past_a_limit)
        input_fail(walker->input, "the names of its tags and attributes pass the limit of %d KiB",
                   LIMIT_MARKUP_NAMES_KIB);
    if (walker->out_of_memory || !walker->parser)
        pool_fail_memory(pool);
    if (walker->table_depth)
        input_fail(walker->input, "the page is damaged: a table does not end");
}

void html_rows(struct input *input, html_row_handler *handler, void *context)
{
    struct span page = html_load(input);
    struct walker walker = {.input = input, .handler = handler, .context = context};
    find_tooltips(&walker, page);
    walk(&walker, page);
}
