#include "read/readers.h"

#include "read/maqao/maqao.h"
#include "read/paths.h"
#include "read/perf/perf.h"
#include "read/saved.h"

#include <unistd.h>

/* From the most to the least distinctive. */
static const struct reader *const readers[] = {
    &perf_data_reader,    &saved_reader,       &maqao_page_reader,  &lprof_reader,  &qaas_reader,
    &compare_text_reader, &perf_report_reader, &perf_script_reader, &folded_reader,
};

static void read_file(struct reading *reading, struct input *input)
{
    struct span head = input_head(input);
    if (!span_trim(head).length)
        input_fail(input, "it is empty");
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->recognises(head)) {
            readers[i]->read(reading, reading_watch(reading, input));
            input_close(input);
            return;
        }
    }
    input_fail(input, "no profile found; expected a MAQAO Compare Functions table (a header row of "
                      "Name, Module and metrics), a MAQAO page or CSV, a QaaS CSV, perf.data, perf "
                      "script or perf report output, folded stacks, or ovdiff's JSON");
}

void read_input(struct reading *reading)
{
    const char *path = reading->path;
    if (!strcmp(path, "-")) {
        reading->path = STANDARD_INPUT;
        read_file(reading, input_open_descriptor(reading->scratch, STDIN_FILENO, reading->path));
    } else if (path_is_directory(path)) {
        maqao_read_directory(reading, path);
    } else {
        read_file(reading, input_open(reading->scratch, path));
    }
}
