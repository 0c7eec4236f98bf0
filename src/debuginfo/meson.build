sources += files('build_id.c', 'ranges.c', 'symbol_list.c')
if elfutils.found()
  sources += files('binary.c', 'debug_info.c', 'elf_file.c', 'elf_symbols.c', 'line_table.c', 'search.c')
else
  sources += files('without_elfutils.c')
endif
