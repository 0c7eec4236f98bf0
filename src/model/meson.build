sources += files(
  'call_tree.c',
  'finding.c',
  'metrics.c',
  'places.c',
  'profile.c',
  'runs.c',
  'symbols.c',
  'trim.c',
)
