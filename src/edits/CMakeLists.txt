ibid_floor(edits ON grounding)
