ibid_floor(vault ON document USES PkgConfig::zstd)
