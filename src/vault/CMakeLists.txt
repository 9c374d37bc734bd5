ibid_floor(vault ON document)
