/* The report for a terminal: the verdict, the ranking, where the time went, and the notes. */
#include "report/tables/detail.h"
#include "write/terminal.h"

enum {
    MOST_RUN_COLUMNS = 10
};

static void put_grid(struct terminal *terminal, struct grid grid)
{
    terminal_grid(terminal, &grid);
}

static void put_paragraphs(struct terminal *terminal, const char *bullet,
                           const string_list *paragraphs)
{
    terminal_break(terminal);
    VEC_EACH (paragraph, *paragraphs)
        terminal_paragraph(terminal, bullet, *paragraph, TONE_PLAIN);
}

static void put_explanations(struct terminal *terminal, const explanation_list *changes)
{
    terminal_break(terminal);
    VEC_EACH (explanation, *changes) {
        terminal_paragraph(terminal, "", explanation->sentence, TONE_PLAIN);
        VEC_EACH (reason, explanation->reasons)
            terminal_paragraph(terminal, "  ", *reason, TONE_PLAIN);
    }
}

static void put_detail(struct terminal *terminal, struct detail detail)
{
    terminal_break(terminal);
    terminal_paragraph(terminal, "", detail.heading, TONE_STRONG);
    VEC_EACH (grid, detail.grids)
        terminal_grid(terminal, grid);
    put_paragraphs(terminal, "", &detail.sentences);
}

void write_text(struct output *out, const comparison *c)
{
    struct terminal *terminal = terminal_new(out);
    terminal_paragraph(terminal, "", c->story.summary, TONE_STRONG);
    VEC_EACH (row, c->shown.detailed)
        put_detail(terminal, detail_of(out->pool, c, *row));
    if (!c->shown.detailed.count) {
        id_list runs = runs_to_show(out->pool, c, MOST_RUN_COLUMNS);
        put_grid(terminal, ranking_grid(out->pool, c));
        put_grid(terminal, lines_grid(out->pool, c, &runs));
        put_explanations(terminal, &c->story.changes);
    }
    put_paragraphs(terminal, "- ", &c->story.notes);
}
