cmake_minimum_required(VERSION 3.25)
project(idemcat
  VERSION 2.0.0
  DESCRIPTION "A table catalog whose every write is safe to retry and safe to race"
  LANGUAGES CXX C)

option(IDEMCAT_BUILD_TOOL "Build the idemcat command" ${PROJECT_IS_TOP_LEVEL})
option(IDEMCAT_BUILD_TESTS "Build the tests" OFF)
option(IDEMCAT_INSTALL "Add the rules that install and pack it" ${PROJECT_IS_TOP_LEVEL})
option(IDEMCAT_WERROR "Treat warnings as errors" OFF)
option(IDEMCAT_STATIC_RUNTIME "Link the C++ runtime and the small libraries into the command, for a quicker start" ON)
set(IDEMCAT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

# Whoever asks for nothing gets an optimised program, built the quick way.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  # Most layers wait for the disk or the network; lib/ asks for more where the time is spent.
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG" CACHE STRING "" FORCE)
  option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
  -Wno-missing-field-initializers)
# Optimising, g++ 12 raises this in error inside std::optional and std::function.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# Code for errors goes to pages of its own, which a command that succeeds never loads.
add_compile_options("$<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:-freorder-blocks-and-partition;-freorder-functions>")
if(IDEMCAT_WERROR)
  add_compile_options(-Werror)
endif()
if(IDEMCAT_SANITIZE)
  add_compile_options(-fsanitize=${IDEMCAT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${IDEMCAT_SANITIZE})
endif()

include(GNUInstallDirs)

find_package(Threads REQUIRED)
if(IDEMCAT_STATIC_RUNTIME AND IDEMCAT_BUILD_TOOL)
  find_library(SQLite3_LIBRARY NAMES libsqlite3.a sqlite3)
  set(ZLIB_USE_STATIC_LIBS ON)
  find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml)
  find_library(UUID_LIBRARY NAMES libuuid.a uuid)
endif()
find_library(UUID_LIBRARY uuid REQUIRED)
find_library(PUGIXML_LIBRARY pugixml REQUIRED)
find_path(PUGIXML_INCLUDE_DIR pugixml.hpp REQUIRED)
find_package(CURL 7.88 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(date REQUIRED)
find_package(utf8cpp REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(PkgConfig REQUIRED)

# What the project's own sources share: the private headers, fmt and JSON. The shared fmt would
# load the shared C++ runtime.
add_library(idemcat_internal INTERFACE)
target_include_directories(idemcat_internal INTERFACE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(idemcat_internal INTERFACE
  nlohmann_json::nlohmann_json
  $<IF:$<BOOL:${IDEMCAT_STATIC_RUNTIME}>,fmt::fmt-header-only,fmt::fmt>)

add_subdirectory(lib)
if(IDEMCAT_BUILD_TOOL)
  add_subdirectory(lib/rest)
  add_subdirectory(app)
endif()
if(IDEMCAT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

if(PROJECT_IS_TOP_LEVEL AND IDEMCAT_INSTALL AND IDEMCAT_BUILD_TOOL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The idemcat project")
  set(CPACK_PACKAGE_DESCRIPTION
    "The idemcat command, its Iceberg REST server, and the C++ library with its headers.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION database)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # These are loaded on first use, so the search for shared libraries does not see them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4, libpq5")
  # What a program needs to link the static library.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libpugixml-dev, libsqlite3-dev, libsqlitecpp-dev, uuid-dev, zlib1g-dev")
  include(CPack)
endif()
