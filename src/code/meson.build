sources += files(
  'binary_loops.c',
  'control_flow.c',
  'decoder.c',
  'features.c',
)
