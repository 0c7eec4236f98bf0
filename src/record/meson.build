sources += files(
  'child.c',
  'perf.c',
  'record.c',
  'runs.c',
  'store.c',
)
