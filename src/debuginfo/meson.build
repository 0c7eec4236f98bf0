sources += files('binary.c', 'ranges.c', 'symbol_list.c')
if elfutils.found()
  sources += files('debug_info.c', 'elf_file.c', 'elf_symbols.c', 'line_table.c', 'unwind.c')
else
  sources += files('without_elfutils.c')
endif
