ibid_floor(connectors ON base USES PkgConfig::sodium)
