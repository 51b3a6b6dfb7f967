# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

include(GNUInstallDirs)
set(shared ${CMAKE_INSTALL_DATADIR}/storm-run)

install(TARGETS storm-run)
# Laid out as in the repository, so that the manual's commands and the links between its pages hold.
install(FILES README.md CHANGELOG.md DESTINATION ${shared})
install(DIRECTORY docs topologies DESTINATION ${shared} USE_SOURCE_PERMISSIONS
  DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE
  PATTERN ".*" EXCLUDE PATTERN __pycache__ EXCLUDE)

install(DIRECTORY ${PROJECT_BINARY_DIR}/adapter DESTINATION ${shared} OPTIONAL)

install(CODE "
  set(program [[$<TARGET_FILE:storm-run>]])
  set(data [[${CMAKE_INSTALL_DATADIR}]])
  set(manuals [[${CMAKE_INSTALL_MANDIR}]])")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/generated.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_PACKAGE_CONTACT "storm-run <storm-run@example.invalid>" CACHE STRING "The package's maintainer")
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_PACKAGE_DESCRIPTION "Counts, ranks, windows and joins files, pipes and Kafka topics in one process,
with Storm's spouts, bolts, tasks and groupings. Only submitting a topology
to a Storm cluster needs Java.")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jre-headless | java17-runtime-headless")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The Kafka operators load their library only when they are used.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "librdkafka1, tzdata")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
