ibid_floor(connectors ON base)
