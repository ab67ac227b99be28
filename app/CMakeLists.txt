find_package(CLI11 REQUIRED)

# The two executables share all but main() and what `serve` does.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp commands/*.cpp completion/*.cpp output/*.cpp)
add_library(idemcat_commands STATIC ${sources})
target_include_directories(idemcat_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(idemcat_commands PRIVATE IDEMCAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(idemcat_commands PUBLIC idemcat idemcat_internal PRIVATE CLI11::CLI11)
if(IDEMCAT_STATIC_RUNTIME)
  target_link_options(idemcat_commands INTERFACE -static-libstdc++ -static-libgcc
    LINKER:--gc-sections,-z,pack-relative-relocs)
endif()

add_executable(idemcat_tool main.cpp serve/hand_over.cpp)
set_target_properties(idemcat_tool PROPERTIES OUTPUT_NAME idemcat)
target_link_libraries(idemcat_tool PRIVATE idemcat_commands)

add_executable(idemcat_serve serve/main.cpp serve/server.cpp)
set_target_properties(idemcat_serve PROPERTIES OUTPUT_NAME idemcat-serve)
target_link_libraries(idemcat_serve PRIVATE idemcat_commands idemcat_rest)
add_dependencies(idemcat_tool idemcat_serve)

if(IDEMCAT_INSTALL)
  set(programs idemcat_tool idemcat_serve)
  include(install.cmake)
endif()
