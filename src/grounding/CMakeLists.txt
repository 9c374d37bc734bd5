ibid_floor(grounding ON retrieval USES PkgConfig::cmark)
