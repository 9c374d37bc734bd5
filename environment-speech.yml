# Dictation. It has an environment of its own, since Ollama's kernels would load its ggml library in
# place of their own. `./dev` installs it into build/env/speech.
name: ibid-speech
channels:
  - conda-forge
  - nodefaults
dependencies:
  - whisper.cpp 1.8.*
