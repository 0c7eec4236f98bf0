sources += files(
  'compare.c',
  'file.c',
  'inputs.c',
  'page_extras.c',
  'record.c',
  'walk.c',
  'walk_findings.c',
  'walk_history.c',
  'walk_plan.c',
  'write_file.c',
)
