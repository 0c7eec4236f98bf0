features = configuration_data({
  'VERSION': meson.project_version(),
  'LIBXML_VERSION_NUMBER': 20914,
  'LIBXML_VERSION_EXTRA': '',
  'MODULE_EXTENSION': '.so',
})
foreach name : 'HTML OUTPUT PUSH SAX1 THREADS TREE'.split()
  features.set('WITH_' + name, 1)
endforeach
foreach name : '''C14N CATALOG DEBUG DOCB FTP HTTP ICONV ICU ISO8859X LEGACY LZMA MEM_DEBUG MODULES PATTERN READER
    REGEXPS RUN_DEBUG SCHEMAS SCHEMATRON THREAD_ALLOC TRIO VALID WRITER XINCLUDE XPATH XPTR ZLIB'''.split()
  features.set('WITH_' + name, 0)
endforeach
configure_file(
  input: '../../include/libxml/xmlversion.h.in',
  output: 'xmlversion.h',
  configuration: features,
)
