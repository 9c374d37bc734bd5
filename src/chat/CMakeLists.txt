ibid_floor(chat ON grounding llm)
