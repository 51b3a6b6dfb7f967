find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(storm-tests ${sources})
unite_by_folder(storm-tests)
target_link_libraries(storm-tests PRIVATE storm_cli Catch2::Catch2 PkgConfig::libhwy PkgConfig::lua5.4
  PkgConfig::re2 simdjson::simdjson)
target_compile_definitions(storm-tests PRIVATE
  STORM_RUN_PATH="$<PATH:RELATIVE_PATH,$<TARGET_FILE:storm-run>,${PROJECT_SOURCE_DIR}>")
# Optimising the tests themselves would take longer than running them.
target_compile_options(storm-tests PRIVATE -O0 $<$<BOOL:${STORM_WERROR}>:-Werror>)
add_dependencies(storm-tests storm-run)

# Under a sanitizer each run is slow to start, and --vary makes four of every case.
if(NOT STORM_SANITIZE)
  set(vary --vary)
endif()

# The tests use modules from the system's packages, which a Python of the user's own does not see.
find_program(STORM_PYTHON python3 HINTS /usr/bin REQUIRED)
# Each file is a test of its own, so that they run side by side.
function(python_tests folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*_test.py)
  foreach(file ${files})
    cmake_path(GET file STEM module)
    add_test(NAME ${folder}/${module} COMMAND ${STORM_PYTHON} -B -m unittest ${module}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    set_tests_properties(${folder}/${module} PROPERTIES
      ENVIRONMENT "STORM_RUN=$<TARGET_FILE:storm-run>;STORM_SANITIZE=${STORM_SANITIZE}")
  endforeach()
endfunction()

add_test(NAME unit COMMAND storm-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME cases COMMAND storm-run test ${vary} tests/cases WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME samples COMMAND storm-run test ${vary} topologies WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# librdkafka starts C11 threads, in which TSan crashes.
if(NOT STORM_SANITIZE MATCHES thread)
  add_test(NAME librdkafka COMMAND storm-run test tests/librdkafka WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
python_tests(process)
# These test text and files, and would show a sanitizer nothing new.
if(NOT STORM_SANITIZE)
  python_tests(docs)
  python_tests(install)
  python_tests(source)
endif()

add_subdirectory(fuzz)
