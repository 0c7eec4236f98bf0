sources += files('build_id.c', 'ranges.c', 'symbol_list.c')
if elfutils.found()
  sources += files(
    'binary.c',
    'debug_info.c',
    'elf_file.c',
    'elf_symbols.c',
    'search.c',
    'unit.c',
    'unwind_rule.c',
  )
else
  sources += files('without_elfutils.c')
endif
