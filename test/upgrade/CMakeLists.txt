# Release 1's tests, once scripts/test-upgrade has unpacked them. They get today's test/support.
set(old ${PROJECT_BINARY_DIR}/release-1-tests/test)
if(NOT EXISTS ${old})
  return()
endif()

foreach(suite cli rest library)
  file(GLOB sources ${old}/${suite}/*.cpp)
  # These two test private code alone.
  list(FILTER sources EXCLUDE REGEX "/(migration|transport)_test.cpp$")
  add_executable(old_${suite} EXCLUDE_FROM_ALL ${sources})
  target_compile_options(old_${suite} PRIVATE -O0 -w)
  target_include_directories(old_${suite} PRIVATE ${old})
  target_link_libraries(old_${suite} PRIVATE test_support)
  add_dependencies(old_${suite} idemcat_tool)
endforeach()
