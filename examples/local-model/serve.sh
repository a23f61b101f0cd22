#!/bin/sh
# Serve SmolLM2-135M-Instruct on 127.0.0.1 with one thread: serve.sh FOLDER [PORT]
# The first time, this installs llama.cpp and the model in FOLDER (about 1.5 GB).
# It needs micromamba and python3.
set -eu
folder=${1:?Name a folder for llama.cpp and the model}
here=$(dirname "$0")

if [ ! -x "$folder/env/bin/llama-server" ]; then
    micromamba create -y -p "$folder/env" -c conda-forge 'llama.cpp=*=cpu*'
fi
if [ ! -f "$folder/q8.gguf" ]; then
    python3 -m venv "$folder/py"
    "$folder/py/bin/pip" install --quiet gguf huggingface_hub ml_dtypes safetensors
    "$folder/py/bin/hf" download HuggingFaceTB/SmolLM2-135M-Instruct \
        config.json tokenizer.json model.safetensors --local-dir "$folder/smol"
    "$folder/py/bin/python" "$here/convert.py" "$folder/smol" "$folder/f32.gguf"
    "$folder/env/bin/llama-quantize" "$folder/f32.gguf" "$folder/q8.part" Q8_0 1
    mv "$folder/q8.part" "$folder/q8.gguf"
    rm "$folder/f32.gguf"
fi

export OMP_NUM_THREADS=1 MKL_NUM_THREADS=1
exec "$folder/env/bin/llama-server" -m "$folder/q8.gguf" --alias SmolLM2-135M-Instruct \
    --host 127.0.0.1 --port "${2:-8080}" -t 1 -tb 1 -c 8192 --parallel 1 \
    --jinja --chat-template-file "$here/tools.jinja"
