ibid_floor(tools ON edits connectors llm store)
