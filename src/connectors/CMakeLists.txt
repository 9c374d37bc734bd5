ibid_floor(connectors ON llm USES PkgConfig::sodium)
