/* Lays out paragraphs and tables within a width, with colour if it is wanted. */
#pragma once

#include "report/tables/grid.h"
#include "write/output.h"

struct terminal;

struct terminal *terminal_new(struct output *out);
/* Puts an empty line before whatever is written next, unless that is the first thing. */
void terminal_break(struct terminal *terminal);
/* `bullet` starts the first line, and the others are indented to match. */
void terminal_paragraph(struct terminal *terminal, const char *bullet, const char *text,
                        enum tone tone);
void terminal_grid(struct terminal *terminal, const struct grid *grid);
