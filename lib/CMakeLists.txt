foreach(folder sqlite postgres postgres/functions)
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schema/${folder}/*.sql)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
  string(MAKE_C_IDENTIFIER ${folder}_files embedded)
  foreach(script IN LISTS scripts)
    file(READ ${script} sql)
    string(APPEND ${embedded} "R\"sql(${sql})sql\",")
  endforeach()
endforeach()
configure_file(store/migrations.cpp.in migrations.cpp @ONLY)

# add_unit(TARGET NAME FOLDER...): in a unity build, the folders are compiled as one unit. Each unit
# pays some seconds for fmt and JSON, so small layers share one.
function(add_unit target name)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
endfunction()

# The pure layers, where nearly all of the processor's time goes.
add_library(idemcat_pure OBJECT)
target_compile_options(idemcat_pure PRIVATE $<$<CONFIG:Release>:-O2>)
add_unit(idemcat_pure model model)
add_unit(idemcat_pure window base window)

add_library(idemcat STATIC ${CMAKE_CURRENT_BINARY_DIR}/migrations.cpp $<TARGET_OBJECTS:idemcat_pure>)
add_library(idemcat::idemcat ALIAS idemcat)
add_unit(idemcat catalog catalog)
add_unit(idemcat sql sql)
add_unit(idemcat store store)
add_unit(idemcat warehouse warehouse)
add_unit(idemcat postgres store/postgres)

foreach(target idemcat_pure idemcat)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_MODE GROUP)
  # Otherwise position-independent code may inline none of its own functions.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:idemcat_internal> $<BUILD_INTERFACE:date::date> $<BUILD_INTERFACE:utf8cpp>
    ZLIB::ZLIB)
endforeach()

target_compile_features(idemcat PUBLIC cxx_std_20)
# libpq and libcurl are loaded on first use, so only their headers are needed here.
target_include_directories(idemcat SYSTEM PRIVATE
  ${PostgreSQL_INCLUDE_DIRS} ${CURL_INCLUDE_DIRS} ${PUGIXML_INCLUDE_DIR})
target_link_libraries(idemcat PRIVATE
  $<BUILD_INTERFACE:${UUID_LIBRARY}> $<INSTALL_INTERFACE:uuid>
  $<BUILD_INTERFACE:${PUGIXML_LIBRARY}> $<INSTALL_INTERFACE:pugixml>
  SQLiteCpp SQLite::SQLite3 Threads::Threads ${CMAKE_DL_LIBS})
if(NOT IDEMCAT_STATIC_RUNTIME)
  target_link_libraries(idemcat PRIVATE fmt::fmt)
endif()

if(IDEMCAT_INSTALL)
  include(CMakePackageConfigHelpers)
  # A program written against one release works with every later one.
  write_basic_package_version_file(idemcat-config-version.cmake COMPATIBILITY AnyNewerVersion)
  configure_file(idemcat-config.cmake.in idemcat-config.cmake @ONLY)

  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/idemcat)
  install(TARGETS idemcat EXPORT idemcat-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY include/idemcat TYPE INCLUDE)
  install(EXPORT idemcat-targets NAMESPACE idemcat:: DESTINATION ${package_dir})
  install(FILES
    ${CMAKE_CURRENT_BINARY_DIR}/idemcat-config.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/idemcat-config-version.cmake
    DESTINATION ${package_dir})
endif()
