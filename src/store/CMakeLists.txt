ibid_floor(store ON base)
