find_package(tsl-robin-map REQUIRED)
ibid_floor(index ON vault inference USES tsl::robin_map PkgConfig::hwy PkgConfig::zstd)
