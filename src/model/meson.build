sources += files(
  'busiest.c',
  'call_tree.c',
  'finding.c',
  'flags.c',
  'merged_tree.c',
  'metrics.c',
  'places.c',
  'profile.c',
  'runs.c',
  'source.c',
  'sum.c',
  'symbols.c',
)
