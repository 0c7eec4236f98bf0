/* An index page is read only beside a functions page, so this stands in for one with two runs. */
#include "fuzz.h"
#include "read/maqao/html.h"
#include "read/maqao/maqao.h"

static bool recognises(struct span head)
{
    return html_title(head).length;
}

static void read_index(struct reading *reading, struct input *input)
{
    if (span_find(input_peek(input, INPUT_HEAD), "total_time_panel")) {
        index_page_read_repeats(reading, input);
        return;
    }
    reading_add_run(reading, span_of("xp/gcc/"));
    reading_add_run(reading, span_of("xp/icx/"));
    index_page_describe(reading, input);
}

const struct reader index_reader = {.name = "index", .recognises = recognises, .read = read_index};
