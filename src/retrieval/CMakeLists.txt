ibid_floor(retrieval ON index)
