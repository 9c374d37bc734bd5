ibid_floor(chat ON grounding tools)
