find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(storm-tests ${sources})
target_link_libraries(storm-tests PRIVATE storm_cli Catch2::Catch2 PkgConfig::libhwy)
target_compile_definitions(storm-tests PRIVATE
  STORM_RUN_PATH="$<PATH:RELATIVE_PATH,$<TARGET_FILE:storm-run>,${PROJECT_SOURCE_DIR}>")
# Optimising the tests themselves would take longer than running them.
target_compile_options(storm-tests PRIVATE -O0 $<$<BOOL:${STORM_WERROR}>:-Werror>)
add_dependencies(storm-tests storm-run)

add_test(NAME unit COMMAND storm-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME cases COMMAND storm-run test --vary tests/cases WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME samples COMMAND storm-run test --vary topologies WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME process COMMAND python3 -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/process -p *_test.py)
set_tests_properties(process PROPERTIES ENVIRONMENT STORM_RUN=$<TARGET_FILE:storm-run>)

add_subdirectory(fuzz)
