find_package(CLI11 REQUIRED)

    file(GLOB sources CONFIGURE_DEPENDS*.cpp) add_executable(idemcat_tool ${sources})
        set_target_properties(idemcat_tool PROPERTIES OUTPUT_NAME idemcat)
            target_compile_definitions(idemcat_tool PRIVATE IDEMCAT_VERSION = "${PROJECT_VERSION}")
                target_link_libraries(idemcat_tool PRIVATE idemcat idemcat_internal
                                          CLI11::CLI11) if (IDEMCAT_STATIC_RUNTIME)
                    target_link_options(idemcat_tool PRIVATE - static - libstdc++ - static - libgcc)
                        endif()
