# What `cmake --install` installs, and the Debian packages that `cpack` makes of it.

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
set(shared ${CMAKE_INSTALL_DATADIR}/storm-run)

install(TARGETS storm-run)
# Laid out as in the repository, so that the manual's commands and the links between its pages hold.
install(FILES README.md CHANGELOG.md DESTINATION ${shared})
install(DIRECTORY docs topologies DESTINATION ${shared} USE_SOURCE_PERMISSIONS
  DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE
  PATTERN ".*" EXCLUDE PATTERN __pycache__ EXCLUDE)

install(DIRECTORY ${PROJECT_BINARY_DIR}/adapter DESTINATION ${shared} COMPONENT java OPTIONAL)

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
set(CPACK_DEB_COMPONENT_INSTALL ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME storm-run)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "Counts, ranks, windows and joins files, pipes and Kafka topics in one process,
with Storm's spouts, bolts, tasks and groupings.")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS storm-run-java)
set(CPACK_DEBIAN_MAIN_PACKAGE_SHLIBDEPS ON)
# The Kafka operators load their library only when they are used.
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "librdkafka1, tzdata")

set(CPACK_DEBIAN_JAVA_PACKAGE_NAME storm-run-java)
set(CPACK_DEBIAN_JAVA_DESCRIPTION "The Java parts, with which storm-run submits topologies to a Storm cluster
and runs your own spouts and bolts.")
set(CPACK_DEBIAN_JAVA_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_JAVA_PACKAGE_DEPENDS
  "storm-run (= ${PROJECT_VERSION}), default-jre-headless | java17-runtime-headless")

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
