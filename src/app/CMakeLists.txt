ibid_floor(app ON chat)
