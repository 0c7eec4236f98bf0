sources += files(
  'arguments.c',
  'read.c',
  'run_names.c',
  'timings.c',
)
