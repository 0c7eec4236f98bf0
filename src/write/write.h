/* An output format, as api/write_file.c uses it. */
#pragma once

#include "write/output.h"

struct ovdiff_format {
    const char *name, *extensions;
    writer *write;
    bool is_page; /* It needs the comparison's table of lines, and its extras. */
};
