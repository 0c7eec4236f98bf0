sources += files(
  'options.c',
  'rules_file.c',
  'run_choice.c',
)
