sources += files(
  'call_tree.c',
  'finding.c',
  'metrics.c',
  'places.c',
  'profile.c',
  'runs.c',
  'source.c',
  'symbols.c',
  'trim.c',
)
