find_package(Catch2 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
# The one file that calls Catch2 stays apart, so that the benchmarks can link the rest.
set_source_files_properties(support/tool.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Optimising the tests themselves would cost more time than it saves.
target_compile_options(test_support PRIVATE -O0)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PRIVATE
  IDEMCAT_TOOL="$<TARGET_FILE:idemcat_tool>" IDEMCAT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC
  idemcat idemcat_internal Catch2::Catch2WithMain SQLiteCpp SQLite::SQLite3 PostgreSQL::PostgreSQL)

# One program per folder. With BOTH_STORES it runs a second time, on PostgreSQL, without the
# cases tagged [sqlite]. With S3 the cases tagged [s3], which need MinIO, are a test of their own.
# The tests' own code is built the quickest way.
function(add_suite folder)
  cmake_parse_arguments(PARSE_ARGV 1 suite "BOTH_STORES;S3" "" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_compile_options(test_${folder} PRIVATE -O0 -fno-sanitize=undefined)
  target_link_libraries(test_${folder} PRIVATE test_support)
  if(NOT IDEMCAT_SANITIZE STREQUAL thread) # The tests of threads do not run the command.
    add_dependencies(test_${folder} idemcat_tool)
  endif()
  add_test(NAME ${folder} COMMAND test_${folder} "~[s3]")
  if(suite_S3)
    add_test(NAME ${folder}-on-s3 COMMAND test_${folder} "[s3]")
    set_tests_properties(${folder}-on-s3 PROPERTIES SKIP_RETURN_CODE 77)
  endif()
  if(suite_BOTH_STORES)
    add_test(NAME ${folder}-on-postgres COMMAND test_${folder} "~[sqlite]~[s3]")
    set_tests_properties(${folder}-on-postgres PROPERTIES ENVIRONMENT IDEMCAT_TEST_STORE=postgres)
  endif()
endfunction()

add_suite(window)
add_suite(jackson)
add_suite(iceberg)
set_tests_properties(jackson iceberg PROPERTIES SKIP_RETURN_CODE 77)

add_suite(model)
add_suite(sql)

add_suite(store BOTH_STORES)
add_suite(warehouse S3)

add_suite(catalog BOTH_STORES)
if(IDEMCAT_SANITIZE STREQUAL thread)
  add_test(NAME threads COMMAND test_catalog --warn NoTests "[threads]")
  add_test(NAME threads-on-postgres COMMAND test_catalog --warn NoTests "[threads]~[sqlite]")
  set_tests_properties(threads-on-postgres PROPERTIES ENVIRONMENT IDEMCAT_TEST_STORE=postgres)
endif()

add_suite(app BOTH_STORES)
set_tests_properties(app PROPERTIES COST 1) # The longest start first.

add_suite(postgres)

add_suite(rest BOTH_STORES)
target_link_libraries(test_rest PRIVATE idemcat_rest)
foreach(test pyiceberg pyiceberg-on-postgres)
  add_test(NAME ${test} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rest/python/run $<TARGET_FILE:idemcat_tool>)
  set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(pyiceberg-on-postgres PROPERTIES ENVIRONMENT IDEMCAT_TEST_STORE=postgres)
add_test(NAME java-client COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rest/java/run $<TARGET_FILE:idemcat_tool>)
set_tests_properties(java-client PROPERTIES SKIP_RETURN_CODE 77)

add_suite(faults BOTH_STORES S3)
set_tests_properties(faults PROPERTIES COST 1)
target_link_options(test_faults PRIVATE LINKER:--wrap=fsync)

add_subdirectory(upgrade)

# The part of scripts/bench that calls the library.
file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(bench_library EXCLUDE_FROM_ALL ${sources})
target_link_libraries(bench_library PRIVATE test_support)

add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/examples.sh ${PROJECT_BINARY_DIR})
add_test(NAME docs-cited-tests
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/cited_tests.sh ${PROJECT_BINARY_DIR})
add_test(NAME docs-links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/links.sh)

# A sanitizer would add nothing to these, and its library does not link into a plain program.
if(NOT IDEMCAT_SANITIZE)
  add_test(NAME install-from-git COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/git.sh)
  set_tests_properties(install-from-git PROPERTIES COST 1)
  if(IDEMCAT_INSTALL)
    add_test(NAME install-from-deb
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/deb.sh ${PROJECT_BINARY_DIR})
  endif()
endif()
