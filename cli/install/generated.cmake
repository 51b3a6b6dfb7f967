# Runs at installation, and writes the files that `storm-run generate` prints.

function(install_generated what path)
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  set(file "$ENV{DESTDIR}${path}")
  message(STATUS "Installing: ${file}")
  cmake_path(GET path PARENT_PATH folder)
  file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY FILES "" MESSAGE_NEVER)
  execute_process(COMMAND "${program}" generate ${what} ${ARGN} OUTPUT_FILE "${file}" COMMAND_ERROR_IS_FATAL ANY)
  file(CHMOD "${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${path}" PARENT_SCOPE)
endfunction()

install_generated(schema "${data}/storm-run/topology.schema.json")
install_generated(man "${manuals}/man1/storm-run.1.gz" COMMAND gzip -9n)
install_generated(bash "${data}/bash-completion/completions/storm-run")
# Debian's zsh keeps site-functions for /usr/local.
if(CMAKE_INSTALL_PREFIX MATCHES "^/usr/?$" AND EXISTS /etc/debian_version)
  install_generated(zsh "${data}/zsh/vendor-completions/_storm-run")
else()
  install_generated(zsh "${data}/zsh/site-functions/_storm-run")
endif()
