file(GLOB targets CONFIGURE_DEPENDS *.cpp)
list(FILTER targets EXCLUDE REGEX "(/main|_test)\\.cpp$")

# The ordinary tests replay the corpus.
target_sources(storm-tests PRIVATE ${targets})

# Only clang has libFuzzer: see the script `run`.
if(STORM_SANITIZE MATCHES fuzzer)
  add_executable(storm-fuzz ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp ${targets}
    ${PROJECT_SOURCE_DIR}/tests/support/temp_folder.cpp)
  unite_by_folder(storm-fuzz)
  target_link_libraries(storm-fuzz PRIVATE storm_operators storm_production PkgConfig::libhwy PkgConfig::lua5.4)
  target_link_options(storm-fuzz PRIVATE -fsanitize=fuzzer)
endif()
