sources += files(
  'arguments.c',
  'collection.c',
  'read.c',
  'run_names.c',
  'sum.c',
  'timings.c',
)
