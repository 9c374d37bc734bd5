ibid_floor(base USES Threads::Threads nlohmann_json::nlohmann_json PkgConfig::curl PkgConfig::icu
                     PkgConfig::sqlite PkgConfig::xxhash)
target_compile_definitions(base PRIVATE IBID_VERSION="${PROJECT_VERSION}")
list(GET CMAKE_PREFIX_PATH 0 environment)
set_source_files_properties(process.cc PROPERTIES COMPILE_DEFINITIONS
                                                      IBID_PROGRAMS_DIR="${environment}/bin")
