cmake_minimum_required(VERSION 3.25)
project(storm-run VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Runs a YAML topology with Apache Storm's semantics")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(STORM_TESTS "Build the tests too" OFF)
option(STORM_WERROR "Treat compiler warnings as errors" OFF)
set(STORM_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

# Structs are filled by naming only the members that matter.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies inside std::string where there are none.
  add_compile_options(-Wno-restrict)
endif()
if(STORM_SANITIZE)
  add_compile_options(-fsanitize=${STORM_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # The instrumentation misleads this analysis; the plain build keeps it.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_link_options(-fsanitize=${STORM_SANITIZE})
endif()

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG REQUIRED COMPONENTS filesystem)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
foreach(module cpp-httplib libhwy libutf8proc libxxhash libzstd lua5.4 re2 yaml-cpp zlib)
  pkg_check_modules(${module} REQUIRED IMPORTED_TARGET ${module})
endforeach()
# Only its header is used: see operators/kit/kafka/library.h.
pkg_check_modules(rdkafka REQUIRED rdkafka>=2)
find_package(simdjson REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)

# With CMAKE_UNITY_BUILD, each folder is compiled as one file, which takes a third of the time. Highway's
# files include themselves, and so stay apart.
function(unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  if(CMAKE_UNITY_BUILD)
    # GCC takes an included source file for a header, whose classes may not use an anonymous namespace.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  get_target_property(files ${target} SOURCES)
  list(FILTER files EXCLUDE REGEX "(_simd|/main)\\.cpp$")
  foreach(file ${files})
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the target storm_<last part of the folder>. It may include and link only the folders that it USES.
function(storm_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  add_library(storm_${name} STATIC ${files})
  unite_by_folder(storm_${name})
  target_include_directories(storm_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(storm_${name} PUBLIC fmt::fmt PRIVATE ${arg_LIBRARIES})
  target_compile_options(storm_${name} PRIVATE $<$<BOOL:${STORM_WERROR}>:-Werror>)
  foreach(used ${arg_USES})
    target_link_libraries(storm_${name} PUBLIC storm_${used})
  endforeach()

  string(JOIN "|" allowed ${name} ${arg_USES})
  foreach(file ${files})
    file(STRINGS ${file} includes REGEX "^#include \"")
    list(FILTER includes EXCLUDE REGEX "\"(engine/)?(${allowed})/")
    if(includes)
      message(SEND_ERROR "${file} may not use ${includes}")
    endif()
  endforeach()
endfunction()

storm_folder(engine/data LIBRARIES Boost::filesystem PkgConfig::libutf8proc simdjson::simdjson)
storm_folder(engine/api USES data)
storm_folder(engine/topology USES data LIBRARIES PkgConfig::yaml-cpp)
storm_folder(engine/routing USES api data LIBRARIES PkgConfig::libhwy)
storm_folder(engine/plan USES topology api data)
storm_folder(engine/stats USES plan data LIBRARIES nlohmann_json::nlohmann_json)
storm_folder(engine/runtime USES plan routing stats api data
  LIBRARIES Threads::Threads PkgConfig::libxxhash PkgConfig::libzstd PkgConfig::zlib)
storm_folder(engine/advice USES runtime routing stats plan topology api data
  LIBRARIES nlohmann_json::nlohmann_json)
storm_folder(engine/cluster USES runtime stats plan topology api data LIBRARIES nlohmann_json::nlohmann_json)
storm_folder(operators USES api data
  LIBRARIES PkgConfig::libhwy PkgConfig::libutf8proc PkgConfig::libxxhash PkgConfig::libzstd PkgConfig::lua5.4
    PkgConfig::re2 PkgConfig::zlib simdjson::simdjson ${CCTZ_LIBRARY}
    nlohmann_json::nlohmann_json)
storm_folder(cli USES operators cluster advice runtime stats plan topology api data
  LIBRARIES CLI11::CLI11 PkgConfig::cpp-httplib PkgConfig::re2 nlohmann_json::nlohmann_json)
set_source_files_properties(cli/generate/version.cpp PROPERTIES COMPILE_DEFINITIONS STORM_VERSION="${PROJECT_VERSION}")

add_executable(storm-run cli/main.cpp)
target_link_libraries(storm-run PRIVATE storm_cli)
target_compile_options(storm-run PRIVATE $<$<BOOL:${STORM_WERROR}>:-Werror>)

# Only on request, since it takes Java and Maven.
add_custom_target(storm-run-adapter VERBATIM
  COMMAND mvn --quiet --batch-mode --file ${PROJECT_SOURCE_DIR}/engine/cluster/jvm/pom.xml
    -Dbuild.folder=${PROJECT_BINARY_DIR} package)

include(cli/install/install.cmake)

if(STORM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
