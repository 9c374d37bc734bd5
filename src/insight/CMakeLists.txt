ibid_floor(insight ON edits llm store)
