file(GLOB targets CONFIGURE_DEPENDS *.cpp)
list(FILTER targets EXCLUDE REGEX "(/main|_test)\\.cpp$")

# The ordinary tests replay the corpus.
target_sources(storm-tests PRIVATE ${targets})

# Only clang has libFuzzer: see the script `run`. Naming the fuzzed files spares it most of the tree.
if(STORM_SANITIZE MATCHES fuzzer)
  set(fuzzed
    operators/readers/csv_layout.cpp operators/io/csv_splitter.cpp
    operators/parse/conversion.cpp operators/parse/find_bytes_simd.cpp operators/parse/numbers.cpp
    operators/parse/times.cpp
    operators/process/multilang_reader.cpp operators/process/multilang_writer.cpp
    operators/text/fold.cpp operators/text/scan_simd.cpp operators/text/tokenizer.cpp operators/text/words.cpp
    tests/support/temp_folder.cpp)
  list(TRANSFORM fuzzed PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(storm-fuzz ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp ${targets} ${fuzzed})
  unite_by_folder(storm-fuzz)
  target_link_libraries(storm-fuzz PRIVATE storm_topology PkgConfig::libhwy PkgConfig::libutf8proc
    PkgConfig::libxxhash PkgConfig::libzstd nlohmann_json::nlohmann_json ${CCTZ_LIBRARY})
  target_link_options(storm-fuzz PRIVATE -fsanitize=fuzzer)
endif()
