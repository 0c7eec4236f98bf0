sources += files(
  'control_flow.c',
  'decoder.c',
  'features.c',
)
