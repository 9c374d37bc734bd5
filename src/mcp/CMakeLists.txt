ibid_floor(mcp ON app)
