#!/bin/sh
# Install llama.cpp and SmolLM2-135M-Instruct in a folder (about 1.1 GB): install.sh FOLDER
# It needs micromamba and python3, and does nothing twice.
set -eu
folder=${1:?Name a folder for llama.cpp and the model}
here=$(dirname "$0")

if [ ! -x "$folder/env/bin/llama-server" ]; then
    micromamba create --quiet --yes --prefix "$folder/env" \
        --override-channels --channel conda-forge 'llama.cpp=9222=cpu*'
fi
if [ ! -f "$folder/q8.gguf" ]; then
    python3 -m venv "$folder/py"
    "$folder/py/bin/pip" install --quiet --disable-pip-version-check \
        gguf==0.19.0 huggingface_hub==2.8.0 ml_dtypes==0.7.0 safetensors==0.8.0
    "$folder/py/bin/hf" download --quiet HuggingFaceTB/SmolLM2-135M-Instruct \
        config.json tokenizer.json model.safetensors --local-dir "$folder/smol"
    "$folder/py/bin/python" "$here/convert.py" "$folder/smol" "$folder/f32.gguf"
    "$folder/env/bin/llama-quantize" "$folder/f32.gguf" "$folder/q8.part" Q8_0 1 \
        > "$folder/quantize.log" 2>&1
    mv "$folder/q8.part" "$folder/q8.gguf"
    rm -r "$folder/f32.gguf" "$folder/smol" "$folder/py"
fi
