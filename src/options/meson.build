sources += files(
  'options.c',
  'run_choice.c',
)
