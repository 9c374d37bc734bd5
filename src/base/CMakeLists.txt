ibid_floor(base USES Threads::Threads nlohmann_json::nlohmann_json PkgConfig::curl PkgConfig::icu
                     PkgConfig::sqlite PkgConfig::xxhash)
target_compile_definitions(base PRIVATE IBID_VERSION="${PROJECT_VERSION}")
