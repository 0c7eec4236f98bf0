# The decoder and formatter of Zydis, without its encoder.
project('zydis', 'c', version: '4.0.0')

sources = []
foreach name : 'Decoder DecoderData Formatter FormatterATT FormatterBase FormatterBuffer FormatterIntel Mnemonic Register SharedData String Utils'.split()
  sources += 'src' / name + '.c'
endforeach

headers = declare_dependency(
  compile_args: '-DZYDIS_STATIC_BUILD',
  include_directories: include_directories('include', is_system: true),
  dependencies: subproject('zycore').get_variable('zycore_dep'),
)
zydis_dep = declare_dependency(
  link_with: static_library('Zydis', sources, include_directories: 'src', dependencies: headers),
  dependencies: headers,
)
