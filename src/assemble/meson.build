sources += files(
  'arguments.c',
  'collection.c',
  'command_names.c',
  'read.c',
  'run_names.c',
  'timings.c',
  'trim.c',
)
