add_executable(keel_importer main.c)
target_link_libraries(keel_importer PRIVATE keel_asset)
# platform_helper_path looks here, from the executable or the library.
set_target_properties(keel_importer PROPERTIES OUTPUT_NAME keel-importer
                                               RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/keel)
