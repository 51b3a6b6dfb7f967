# Runs within cpack, and finds the package's dependencies. CPack's own search would miss those of the HTTP
# module, which is carried inside the program.

# dpkg-shlibdeps works only in the folder of a source package.
set(folder "${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages/depends")
file(WRITE "${folder}/debian/control" "")
execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ${CPACK_STORM_BINARIES} WORKING_DIRECTORY "${folder}"
  OUTPUT_VARIABLE linked OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" linked "${linked}")

# The Kafka operators load their library only when they are used.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${linked}, librdkafka1")
