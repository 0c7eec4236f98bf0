/* The readers of what Linux perf writes. */
#pragma once

#include "read/reading.h"

extern const struct reader perf_data_reader, perf_script_reader, perf_report_reader, folded_reader;
